// Mixes an Ambience's parts into what is heard. Each band is as loud as its loudest part, and parts
// that are nearly as loud share the direction.
#include "paths/track/path_weights.h"
#include "world/ambience/ambience.h"
#include "world/ambience/rivals.h"

namespace earshot::detail {
namespace {

// Metres within which a part's sound spreads to surround the listener, so that stepping into the
// area causes no jump.
constexpr float partEmbrace = 1;
// Seconds. A change in the sound this soon after a change to the level is taken to be caused by it.
constexpr double stepsWithin = 0.5;
// An arrival's id keeps this many low bits, and the part's serial number goes above them.
constexpr unsigned arrivalIdBits = 20;

// A point's gains in the open, relative to those of the nearest point.
struct OpenGains {
    Bands dry = 1;
    Bands wet = 1;
    float distance = 0;

    OpenGains(const Ambience::Scene& scene, const Vec3& point)
        : distance(static_cast<float>(glm::distance(point, scene.ear))) {
        if (distance <= scene.at.distance) {
            return;
        }
        const PathSettings& settings = scene.context.settings;
        const float fade =
            std::min(1.F, scene.traits.attenuation.gain(distance) / scene.at.distanceGain);
        const Bands air = gainsFromLoss(settings.airLossPerMetre * (distance - scene.at.distance));
        dry = air * fade;
        wet = air * wetGain(fade, settings.wetRolloff);
    }
};

Bands energiesOf(const Bands& gains) { return withoutInaudible(gains * gains, leastEnergy); }

} // namespace

// The sound that comes along a straight line.
struct Ambience::Straight {
    Bands dry = 0; // energy
    Bands wet = 0;
    float distance = 0;
    Vec3f heading{0};
    float blockage = 1;
    bool crossesSolid = true; // if not, a path may carry the same sound
};

Ambience::Straight Ambience::straightOf(const Scene& scene, const StraightLine& centre,
                                        const Blockage& rays) const {
    Straight best{.distance = scene.at.distance, .heading = scene.at.direction};
    if (nearestSounds_) {
        const bool byPaths = answered(status());
        const Bands past =
            max(energiesOf(max(centre.gains, centre.pastSmallThings)), centre.shareInSight);
        best.dry = (byPaths ? past : energiesOf(rays.dry)) * nearestKept_;
        best.wet = (byPaths ? past : energiesOf(rays.wet)) * nearestKept_;
        best.blockage = centre.blockage;
        best.crossesSolid = centre.crossesSolid;
    }
    const std::optional<StraightPart::Line>& line = straight_.line();
    // Without pathing, an area whose nearest point sounds is heard by its rays, like any other
    // source.
    if (!line || (nearestSounds_ && !routed_)) {
        return best;
    }
    const OpenGains open(scene, line->point);
    const Bands dry = energiesOf(open.dry * line->through.gains);
    const float blockage = nearestSounds_ ? centre.blockage : line->through.value;
    if (sum(dry) > sum(best.dry)) {
        best = {dry,           energiesOf(open.wet * line->through.gains),
                open.distance, straight_.heading(),
                blockage,      line->through.crossesSolid};
    }
    return best;
}

// Sets part.unpaid. A path that bends sharply at an opening already includes the opening's loss,
// but a path that runs straight through does not.
void Ambience::measureOpenings(const Scene& scene, AreaView& view, Part& part,
                               Vector<Vec3>& route) {
    part.tracker.points(0, route);
    float due = view.keptAlong(route);
    if (due == 1) {
        part.unpaid = {};
        return;
    }
    double length = 0;
    for (std::size_t end = 1; end < route.size(); ++end) {
        length += glm::distance(route[end - 1], route[end]);
        due *= view.passed(route[end - 1], route[end]);
    }
    PathEnds ends;
    ends.distance = glm::distance(route.front(), route.back());
    ends.attenuation = &scene.traits.attenuation;
    const float allowed = loudnessOf(static_cast<float>(length), due, ends) /
                          loudnessOf(static_cast<float>(ends.distance), 1, ends);
    const float gain = part.tracker.gain(routedFrom(scene.traits, part));
    const float open = view.loudness(route.front(), 0);
    part.unpaid = {gain * gain > allowed ? allowed / (gain * gain) : 1,
                   open > 0 ? due * view.loudness(route.front(), length) / open : 0};
}

// Adds the parts' paths to `mix`. Each entry's `share` is left as an energy, which hear()
// normalises.
void Ambience::mixParts(const Scene& scene, float blockage, AmbienceMix& mix) {
    struct Heard {
        const Hearing* hearing = nullptr;
        Bands perEnergy = 0;
        float loudness = 0;
        float kept = 1; // the share of energy that narrow openings leave
    };
    std::array<Heard, 2> heard;
    for (std::size_t index = 0; index < parts_.size(); ++index) {
        Part& part = parts_[index];
        part.heard = {};
        if (!part.live || !answered(part.tracker.status())) {
            continue;
        }
        // Pass gains of 0 for the straight line, because the StraightPart accounts for what passes
        // through walls.
        const Hearing& own =
            part.tracker.hear(scene.context, *scene.origin, routedFrom(scene.traits, part),
                              {.gains = 0, .blockage = blockage});
        const OpenGains open(scene, part.place.world);
        const float kept = part.unpaid.keptOf(own.dry[kilohertzBand] * own.dry[kilohertzBand]);
        const Bands dry = energiesOf(own.dry * open.dry) * kept;
        mix.dry = max(mix.dry, dry);
        mix.wet = max(mix.wet, energiesOf(own.wet * open.wet) * kept);
        heard[index] = {&own, open.dry * open.dry * kept, dry[kilohertzBand], kept};
        const float gain = own.dry[kilohertzBand] * scene.traits.attenuation.gain(open.distance);
        part.heard = {part.place.world, gain * gain * kept, unitOr(own.heading, Vec3(0))};
    }
    const std::size_t other = 1 - loudest_;
    if (heard[other].hearing != nullptr &&
        (heard[loudest_].hearing == nullptr || heard[other].loudness > heard[loudest_].loudness)) {
        loudest_ = other;
    }
    const Heard& main = heard[loudest_];
    hearing_.pathLength = main.hearing != nullptr ? main.hearing->pathLength : 0;
    hearing_.pathObstruction = main.hearing != nullptr ? main.hearing->pathObstruction
                               : routed_               ? 1.F
                                                       : 0.F;
    if (main.hearing == nullptr) {
        return;
    }
    // As on any path, the loss to an opening counts as occlusion.
    const float passes = std::sqrt(main.kept);
    mix.occlusion = std::lerp(1.F, main.hearing->occlusion, passes);
    mix.obstruction = main.hearing->obstruction * passes;

    const auto directionOf = [](const Heard& of) { return unitOr(of.hearing->heading, Vec3(0)); };
    for (std::size_t index = 0; index < parts_.size(); ++index) {
        const Heard& part = heard[index];
        if (part.hearing == nullptr) {
            continue;
        }
        const float weight = index == loudest_
                                 ? 1
                                 : rivalWeight(part.loudness, main.loudness, 1) *
                                       apartWeight(directionOf(part), directionOf(main));
        for (std::size_t way = 0; weight > 0 && way < part.hearing->arrivalCount; ++way) {
            const Arrival& arrival = part.hearing->arrivals[way];
            mix.ways[mix.wayCount++] = {arrival.id + (parts_[index].serial << arrivalIdBits),
                                        arrival.distance, arrival.direction,
                                        energiesOf(arrival.gains) * part.perEnergy * weight};
        }
    }
}

const Hearing& Ambience::hear(const Scene& scene, const StraightLine& centre,
                              const Blockage& rays) {
    const Straight straight = straightOf(scene, centre, rays);
    AmbienceMix mix;
    mix.occlusion = nearestSounds_ ? rays.occlusion : straight.blockage;
    mix.obstruction = nearestSounds_ ? rays.obstruction : 0;
    mixParts(scene, straight.blockage, mix);

    // As for a point source, the paths carry only the share of the sound that the walls stop.
    const auto total = [&](const Bands& walls, const Bands& around) {
        return straight.crossesSolid ? walls + (1.F - walls) * around : max(walls, around);
    };
    const Bands around = straight.crossesSolid ? (1.F - straight.dry) * mix.dry : mix.dry;
    const Bands walls = straight.crossesSolid ? straight.dry : max(straight.dry - mix.dry, 0);
    mix.dry = min(total(straight.dry, mix.dry), 1);
    mix.wet = min(max(total(straight.wet, mix.wet), mix.dry), 1);

    Bands routed = 1e-30F;
    for (const AmbienceMix::Way& way : mix.held()) {
        routed = routed + way.share;
    }
    const Bands perEnergy = 1.F / (mix.dry + 1e-30F);
    const auto pull = [](const Bands& energy, float distance) {
        return sum(energy) * std::min(1.F, distance / partEmbrace);
    };
    for (AmbienceMix::Way& way : mix.held()) {
        const Bands energy = way.share / routed * around;
        mix.heading += way.direction * pull(energy, way.distance);
        way.share = energy * perEnergy;
    }
    // Rounding leaves a trace of the straight line where a path carries all of it.
    constexpr float traceShare = 1e-5F;
    if (sum(walls) > traceShare * sum(mix.dry)) {
        mix.heading += straight.heading * pull(walls, straight.distance);
        mix.ways[mix.wayCount++] = {straightArrivalId, straight.distance,
                                    unitOr(straight.heading, scene.at.direction),
                                    walls * perEnergy};
    }
    mix.heading = mix.dry != Bands(0) ? mix.heading / sum(mix.dry) : scene.at.direction;

    smoother_.follow(scene.context, mix, std::exchange(moved_, 0),
                     scene.context.time - changedAt_ < stepsWithin);
    hearing_.travelled = scene.at.distance;
    smoother_.describe(hearing_);

    const float blocked = hearing_.occlusion + hearing_.obstruction;
    if (const float found = rays.occlusion + rays.obstruction;
        blocked > found && !scene.traits.outdoors) {
        hearing_.occlusion *= found / blocked;
        hearing_.obstruction *= found / blocked;
    }
    return hearing_;
}

void Ambience::raiseToHeard(const Scene& scene, Blockage& rays) const {
    if (scene.traits.outdoors) {
        rays.occlusion =
            std::max(rays.occlusion, hearing_.occlusion + hearing_.obstruction - rays.obstruction);
    }
}

float Ambience::gain(const Scene& scene) const {
    const Part* part = loudestPart();
    return part != nullptr ? part->tracker.gain(routedFrom(scene.traits, *part)) *
                                 std::sqrt(part->unpaid.kept) *
                                 OpenGains(scene, part->place.world).dry[kilohertzBand]
                           : 0;
}

} // namespace earshot::detail
