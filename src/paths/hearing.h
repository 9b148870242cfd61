// The inputs and results of pathing for one source and listener, as exchanged with the world.
#pragma once

#include <earshot/results.h>

#include "acoustics/attenuation.h"
#include "geometry/level.h"

namespace earshot::detail {

struct PathSettings {
    std::uint32_t layers = ~0U;
    std::optional<Bounds> volume;
    double voxelSize = 0.2;
    std::size_t memoryBudget = std::size_t{256} << 20U;
    double interval = 0.25;
    double maxLength = 500;
    float smoothingTime = 0.1F;
    float diffractionStrength = 1;
    float wetRolloff = 0.5F;
    double surfaceDepth = 0.05; // metres inside a solid that still count as on its surface

    Bands airLossPerMetre = 0; // dB; 0 with air absorption off

    bool operator==(const PathSettings&) const = default;
};

struct RoutedSource {
    Vec3 position{0};
    const Attenuation* attenuation = nullptr; // null: paths lose nothing more to distance
    std::span<const ObjectId> ignored;
    const Cone* cone = nullptr; // null: the source is equally loud in every direction
    Vec3f forward{0, 0, -1};    // the cone's axis
    float diffractionScale = 1; // multiplies PathSettings::diffractionStrength
};

// The straight line, as the occlusion rays last found it.
struct StraightLine {
    Bands gains = 1;           // of the centre ray, not smoothed
    bool crossesSolid = false; // the line hits something that is not a door or passable
    float blockage = 0;        // the rays' occlusion plus obstruction, smoothed
    bool current = true;       // nothing has moved since the rays were cast

    // ofWalls is the gain through everything on the line except small objects, such as pillars or
    // bars. pastSmallThings is that gain after passing them too. Both are 0 with no small objects.
    Bands ofWalls = 0;
    Bands pastSmallThings = 0;
    // For a source with a size, these are the visible share of its probes or sphere, and the mean
    // direction of that part from the listener. Both are 0 for a point source.
    float shareInSight = 0;
    Vec3f directionInSight{0};
};

struct Arrival {
    std::uint32_t id = 0;
    float distance = 0;
    Vec3f direction{0, 0, -1};
    Bands gains;
};

// Gains are relative to the same source in the open and facing the listener, air included, and are
// at most 1.
struct Hearing {
    Bands dry = 1;
    Bands wet = 1;
    float cone = 1; // the cone's mean gain over the arrivals, already included in `dry`

    float occlusion = 0;
    float obstruction = 0;
    float pathObstruction = 0;
    float pathLength = 0;
    float travelled = 0;     // the arrivals' mean distance
    Vec3f heading{0, 0, -1}; // their mean direction, not normalised
    std::uint32_t arrivalCount = 0;
    std::array<Arrival, EARSHOT_MAX_ARRIVALS> arrivals;
};

// The id of the arrival along the straight line, which is the only arrival without pathing.
inline constexpr std::uint32_t straightArrivalId = 1;

// Whether the paths decide the sound for this status. If not, the occlusion rays' values are used.
inline bool answered(std::int32_t pathStatus) {
    return pathStatus >= EARSHOT_PATH_DIRECT && pathStatus <= EARSHOT_PATH_TOO_LONG;
}

} // namespace earshot::detail
