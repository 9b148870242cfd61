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

} // namespace earshot::detail
