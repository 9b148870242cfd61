#include "world/update/pair.h"

namespace earshot::detail {

Hearing heardByRays(const Placement& at, const Blockage& blockage, std::int32_t pathStatus) {
    const Bands dry = blockage.dry * at.cone;
    return {.dry = dry,
            .wet = blockage.wet,
            .cone = at.cone,
            .occlusion = blockage.occlusion,
            .obstruction = blockage.obstruction,
            .pathObstruction = pathStatus == EARSHOT_PATH_OFF ? 0.F : 1.F,
            .pathLength = 0,
            .travelled = at.distance,
            .heading = at.direction,
            .arrivalCount = 1,
            .arrivals = {{{straightArrivalId, at.distance, at.direction, dry}}}};
}

void Pair::clear() {
    if (rays.on()) {
        rays.stop();
        paths.stop();
        ambience.reset();
        blockage = {};
    }
}

Hearing Pair::heard() const {
    Hearing now =
        paths.hearing != nullptr ? *paths.hearing : heardByRays(placement, blockage, paths.status);
    if (crossfade != nullptr) {
        crossfade->blendInto(now);
    }
    return now;
}

const PathTracker* Pair::tracker() const {
    if (ambience == nullptr) {
        return paths.on() ? paths.tracker.get() : nullptr;
    }
    const Ambience::Part* part = ambience->loudestPart();
    return part != nullptr ? &part->tracker : nullptr;
}

RoutedSource Pair::tracked(const SourceView& source) const {
    const Ambience::Part* part = ambience != nullptr ? ambience->loudestPart() : nullptr;
    return part != nullptr ? Ambience::routedFrom(*source.traits, *part)
                           : routedSource(source, placement);
}

} // namespace earshot::detail
