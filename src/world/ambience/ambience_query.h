// Answers a hearing query for an area, with the settled result at each ear. Each ear needs a search
// of its own, unless the area's nearest point is in plain sight.
#pragma once

#include "paths/query/query_search.h"
#include "world/ambience/ambience.h"

namespace earshot::detail {

class AmbienceQuery {
public:
    AmbienceQuery(Query::Attempt& attempt, const SourceTraits& traits)
        : attempt_(attempt), traits_(traits) {}

    // `ear` holds its position and its straight line, and takes the answer. `rays` is what the rays
    // from `at` found. All three must outlast the steps.
    Steps answer(const Placement& at, Blockage& rays, FarEnd& ear);

private:
    void settle(const Ambience::Scene& scene);
    Steps searchGraph();
    Steps searchAir();

    Query::Attempt& attempt_;
    const SourceTraits& traits_;
    SearchOrigin origin_;
    Ambience ambience_; // keeps its area nodes from ear to ear
    PairScratch scratch_;
};

} // namespace earshot::detail
