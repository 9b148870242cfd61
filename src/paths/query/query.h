#pragma once

#include "paths/search/path_context.h"

namespace earshot::detail {

// A question that the host asks once, and that needs no source or listener.
class Query {
public:
    // What one try at it works with.
    struct Attempt {
        PathContext context;
        Jobs* helpers = nullptr;  // threads to share it with; null in the background
        Vector<Segment> unmapped; // it appends the ways that it needs to have mapped
    };

    virtual ~Query() = default;

    // If not, it needs only the level, and has no maps made.
    virtual bool needsMaps() const { return true; }
    // Where its search starts, so that the maps are made round that place.
    virtual Vec3 origin() const = 0;
    // Always leaves an answer. If it needed more of the air, it is tried again once that is mapped.
    virtual Steps run(Attempt& attempt) = 0;
};

} // namespace earshot::detail
