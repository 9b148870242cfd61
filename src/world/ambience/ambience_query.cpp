#include "world/ambience/ambience_query.h"

namespace earshot::detail {

void AmbienceQuery::settle(const Ambience::Scene& scene) {
    ambience_.resettle();
    ambience_.update(scene, {}, scratch_);
}

Steps AmbienceQuery::searchGraph() {
    const PathContext& context = attempt_.context;
    // No path longer than the fade distance is heard, but the path to an area node a little further
    // off may pass an edge within it.
    SearchScope scope;
    scope.reach = traits_.area->fadeDistance + 2 * NodeCell::size;
    const std::shared_ptr<SearchSnapshot> snapshot =
        makeShared<SearchSnapshot>(context, origin_.endpoint.carried(), scope);
    co_yield snapshot->run(scope.reach);
    origin_.snapshot = snapshot;
    ++origin_.searches;
}

Steps AmbienceQuery::searchAir() {
    const PathContext& context = attempt_.context;
    Vector<Vec3> goals;
    for (const Ambience::Part& part : ambience_.parts()) {
        if (part.live) {
            goals.push_back(part.place.world);
        }
    }
    const std::shared_ptr<Flood> flood =
        makeShared<Flood>(context.nav.air, *context.level, origin_.endpoint.place());
    co_yield flood->run(*context.level, context.floodReach(), goals);
    if (context.nav.air->hasUnmapped()) {
        co_yield flood->findUnmapped(*context.level, goals, attempt_.unmapped);
    }
    origin_.flood = flood;
    ++origin_.floods;
    ++origin_.searches;
}

Steps AmbienceQuery::answer(const Placement& at, Blockage& rays, FarEnd& ear) {
    const PathContext& context = attempt_.context;
    origin_ = {};
    origin_.searchedHere = origin_.upToDate = true;
    origin_.endpoint.update(context, ear.position, {.holdsInSolid = true});
    const Ambience::Scene scene{context, traits_.pathing ? &origin_ : nullptr, traits_, at,
                                ear.position};
    settle(scene);
    if (traits_.pathing && context.nav.air &&
        !(ambience_.isNearestInSight() && ambience_.status() == EARSHOT_PATH_DIRECT)) {
        co_yield searchGraph();
        settle(scene);
        if (ambience_.status() == EARSHOT_PATH_PENDING) {
            co_yield searchAir();
            settle(scene);
        }
    }
    ear.status = ambience_.status();
    ear.hearing = ambience_.hear(scene, ear.straight, rays);
    ambience_.raiseToHeard(scene, rays);
}

} // namespace earshot::detail
