// The interface of a one-off query, which needs no source or listener. A query runs in attempts,
// and is retried when more of the air that it needs has been mapped.
#pragma once

#include "paths/search/path_context.h"

namespace earshot::detail {

class Query {
public:
    // The inputs and outputs of one attempt.
    struct Attempt {
        PathContext context;
        Jobs* helpers = nullptr;  // threads that can share the work; null in a background task
        Vector<Segment> unmapped; // the query appends the segments that it needs to have mapped
    };

    virtual ~Query() = default;

    // A query that returns false needs only the level, and causes no mapping.
    virtual bool needsMaps() const { return true; }
    // The point where the search starts. The maps are built around this point.
    virtual Vec3 origin() const = 0;
    // Always produces an answer. If the attempt lists unmapped air, the query runs again later.
    virtual Steps run(Attempt& attempt) = 0;
};

} // namespace earshot::detail
