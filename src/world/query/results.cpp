#include "world/query/results.h"

#include <glm/trigonometric.hpp>

#include "world/query/reflected_result.h"
#include "world/query/sends.h"
#include "world/update/echoing.h"

namespace earshot::detail {
namespace {

// Metres. A source nearer than this has no direction.
constexpr float onTheListener = 1e-5F;
// Metres within which an area's sound spreads to surround the listener, so that stepping in causes
// no jump.
constexpr float areaEmbrace = 1;

// The length of the mean unit vector to all points of a ball, seen from `radii` radii off its
// centre.
float focusOfBall(float radii) {
    return radii < 1 ? radii * (1 - radii * radii / 5) : 1 - 1 / (5 * radii * radii);
}

void describeBearing(const Conventions& host, const Viewpoint& viewpoint, const Placement& at,
                     const Vec3f& heading, float travelled, EarshotResult& result) {
    const float length = glm::length(heading);
    Vec3f direction = length > 1e-6F ? heading * (1 / length) : at.direction;
    // A unit vector's length is 1 only to within rounding.
    result.spread = length > 0.999999F ? 0 : 1 - length;
    if (std::max(at.distance, travelled) < onTheListener) {
        direction = -viewpoint.facing[2];
        result.spread = 1;
    }
    result.direction = host.hostDirection(direction);
    result.local = asFacing(viewpoint, direction, travelled);
    result.apparent_position = host.hostPoint(viewpoint.position + Vec3(direction * travelled));
}

void describePlace(const World& world, const Viewpoint& viewpoint, const Placement& at,
                   EarshotResult& result) {
    result.time = world.paths.context().time;
    result.listener_position = world.host.hostPoint(viewpoint.position);
    for (int axis = 0; axis < 3; ++axis) {
        result.listener_axes[axis] = world.host.hostDirection(viewpoint.facing[axis]);
    }
    result.units_per_metre = world.host.unitsPerMetre();
    result.wet_rolloff = world.seenSettings().paths.wetRolloff;
    result.position = world.host.hostPoint(at.position);
    result.distance = world.host.hostLength(at.distance);
    result.distance_gain = at.distanceGain;
    if (!world.seenEnvironments().empty()) {
        result.send_count =
            std::min<std::uint32_t>(findSends(world, at.position, result.sends), EARSHOT_MAX_SENDS);
    }
}

} // namespace

EarshotDirection asFacing(const Viewpoint& viewpoint, Vec3f direction, float distance) {
    if (viewpoint.fromCamera) {
        direction = unitOr(*viewpoint.fromCamera + direction * distance, -viewpoint.facing[2]);
    }
    const Vec3f local = direction * viewpoint.facing;
    return {local.x, local.y, local.z};
}

void describeSound(const World& world, const Viewpoint& viewpoint, const HeardSound& sound,
                   EarshotResult& result) {
    const Conventions& host = world.host;
    const PathSettings& settings = world.seenSettings().paths;
    const SourceTraits& traits = sound.traits;
    const Placement& at = sound.placement;
    const Hearing& heard = sound.hearing;

    describePlace(world, viewpoint, at, result);
    result.epoch = sound.epoch;
    // Each band weights the paths differently, so raise the cone gain until no band is louder than
    // open_dry.
    const float cone = heard.cone < 1 ? std::max(heard.cone, greatest(heard.dry)) : 1;
    result.open_dry = traits.gain * at.distanceGain * cone;
    result.open_wet = traits.gain * traits.wetScale * wetGain(at.distanceGain, settings.wetRolloff);
    const Bands air = sound.air;
    const Bands open = air * (traits.gain * at.distanceGain);
    store(air, result.air);
    store(open * heard.dry, result.dry);
    store(air * result.open_wet * heard.wet, result.wet);
    result.occlusion = heard.occlusion;
    result.obstruction = heard.obstruction;
    result.ray_occlusion = sound.blockage.occlusion;
    result.ray_obstruction = sound.blockage.obstruction;
    result.rays_cast = sound.raysCast;
    result.path_status = sound.pathStatus;
    result.path_length = host.hostLength(heard.pathLength);
    result.path_obstruction = heard.pathObstruction;

    describeBearing(host, viewpoint, at, heard.heading, heard.travelled, result);
    if (traits.area) {
        result.spread = std::max(result.spread, 1 - heard.travelled / areaEmbrace);
    } else if (traits.radius > 0) {
        result.spread = 1 - (1 - result.spread) * focusOfBall(heard.travelled / traits.radius);
    }
    result.arrival_count = heard.arrivalCount;
    for (std::uint32_t index = 0; index < heard.arrivalCount; ++index) {
        const Arrival& part = heard.arrivals[index];
        const Vec3f direction =
            part.distance < onTheListener ? -viewpoint.facing[2] : part.direction;
        EarshotArrival& out = result.arrivals[index];
        out.id = part.id;
        out.distance = host.hostLength(part.distance);
        out.direction = host.hostDirection(direction);
        out.local = asFacing(viewpoint, direction, part.distance);
        store(open * part.gains, out.gains);
    }
}

const Pair* livePair(const Listener& listener, std::uint64_t source) {
    const std::uint32_t slot = slotOf(source);
    return slot < listener.pairs.size() && listener.pairs[slot].playing ? &listener.pairs[slot]
                                                                        : nullptr;
}

void describeSilence(const World& world, const Viewpoint& viewpoint, const Placement& at,
                     EarshotResult& result) {
    describePlace(world, viewpoint, at, result);
    store(1, result.air);
    describeBearing(world.host, viewpoint, at, at.direction, at.distance, result);
}

void describeResult(const World& world, const Listener& listener, std::uint64_t source,
                    EarshotResult& result) {
    const SourceView& view = world.sources().get(source).seen;
    const Viewpoint& viewpoint = listener.viewpoint;
    if (!listener.seen || view.traits == nullptr) {
        result.units_per_metre = world.host.unitsPerMetre();
        result.wet_rolloff = world.seenSettings().paths.wetRolloff;
        store(1, result.air);
        describeBearing(world.host, viewpoint, {}, {}, 0, result);
        return;
    }
    const Pair* pair = livePair(listener, source);
    if (pair == nullptr) {
        describeSilence(world, viewpoint, place(view, viewpoint.position), result);
        return;
    }
    if (!pair->air) {
        pair->air =
            gainsFromLoss(world.seenSettings().paths.airLossPerMetre * pair->placement.distance);
    }
    const Bands& air = *pair->air;
    const auto describe = [&](const Hearing& hearing) {
        describeSound(world, viewpoint,
                      {*view.traits, pair->placement, air, pair->blockage, hearing,
                       pair->paths.status, pair->rays.castIn(world.updateCount()), pair->epoch},
                      result);
        if (view.traits->reflections) {
            // The reverberation and the echoing may be null after an update that failed part way.
            const bool ready = listener.echoing != nullptr;
            const Reverb reverb = ready ? listener.reverberation->of(slotOf(source)) : Reverb();
            const SourceEchoes* echoes = ready ? listener.echoing->of(slotOf(source)) : nullptr;
            describeReflections(world.host, viewpoint,
                                {*view.traits, pair->placement, air, hearing, reverb,
                                 echoes != nullptr ? echoes->echoes() : std::span<const Echo>()},
                                result);
        }
    };
    // In the usual case the Hearing need not be copied.
    if (pair->paths.hearing != nullptr && pair->crossfade == nullptr) {
        describe(*pair->paths.hearing);
    } else {
        describe(pair->heard());
    }
}

EarshotPath describePath(World& world, std::int32_t status, float obstruction,
                         std::span<const Vec3> points) {
    PathArrays& arrays = world.pathArrays;
    arrays.points.clear();
    arrays.directions.clear();
    arrays.angles.clear();
    double length = 0;
    Vec3 heading(0, 0, -1);
    for (std::size_t index = 0; index < points.size(); ++index) {
        arrays.points.push_back(world.host.hostPoint(points[index]));
        if (index == 0) {
            continue;
        }
        const Vec3 leg = points[index] - points[index - 1];
        const Vec3 before = std::exchange(heading, unitOr(leg, heading));
        length += glm::length(leg);
        arrays.directions.push_back(world.host.hostDirection(heading));
        if (index > 1) {
            const double sine = glm::length(glm::cross(before, heading));
            arrays.angles.push_back(
                static_cast<float>(glm::degrees(std::atan2(sine, glm::dot(before, heading)))));
        }
    }
    return {sizeof(EarshotPath),
            status,
            world.host.hostLength(length),
            obstruction,
            static_cast<std::uint32_t>(points.size()),
            0,
            arrays.points.data(),
            arrays.directions.data(),
            arrays.angles.data()};
}

EarshotPath describePath(World& world, const Listener& listener, std::uint64_t source) {
    const SourceView& view = world.sources().get(source).seen;
    const Pair* pair = livePair(listener, source);
    if (pair == nullptr) {
        return describePath(world, EARSHOT_PATH_OFF, 0, {});
    }
    Vector<Vec3>& points = world.pathArrays.path;
    points.clear();
    std::int32_t status = pair->paths.status;
    if (status == EARSHOT_PATH_DIRECT || status == EARSHOT_PATH_FOUND) {
        const PathTracker* tracker = pair->tracker();
        // A quiet source's path may be an estimate or out of date. Compute the exact path on a copy
        // of the tracker, so that asking for it changes no result.
        std::optional<PathTracker> copy;
        if (!tracker->exact()) {
            tracker = &copy.emplace(*tracker);
            copy->update(world.paths.context(), listener.search->origin(), pair->tracked(view),
                         {Service::full, copy->estimated(), true}, world.scratch());
            status = copy->status();
        }
        tracker->points(0, points);
    }
    return describePath(world, status, pair->heard().pathObstruction, points);
}

} // namespace earshot::detail
