#include "paths/track/path_smoother.h"

#include "acoustics/diffraction.h"

namespace earshot::detail {
namespace {

constexpr float silentEnergy = 1e-10F;
constexpr float unlimited = 1e15F;

// The rate limits are 0.9 dB, 2.6 degrees and 0.03 of blockage per stride. A stride is 2 cm of
// movement or a sixtieth of a second, whichever gives more strides.
constexpr float logEnergyPerStride = 0.207F;
constexpr float radiansPerStride = 0.045F;
constexpr float blockagePerStride = 0.03F;
constexpr float sharePerStride = 0.08F;

float stridesOf(const PathContext& context, float moved) {
    return std::max(moved / 0.02F, static_cast<float>(context.seconds) * 60);
}

// Returns a gain that is 1 for most lengths, and fades to 0 as a path nears the maximum length.
float fadeNearLimit(float length, float apart, float limit) {
    const float x = (limit - length) / std::max(1e-6F, std::min(0.15F * limit, limit - apart));
    return x >= 1 ? 1 : std::max(0.F, x) * x * (3 - 2 * x);
}

float wetShare(float ratio, float rolloff) {
    if (rolloff == 0.5F || ratio == 0) {
        return ratio;
    }
    return rolloff == 1 ? ratio * ratio : std::pow(ratio, 2 * rolloff);
}

// Returns the gain along the straight line, without counting twice the energy that the paths
// already carry around a small object.
Bands throughWalls(const StraightLine& straight, const Bands& around) {
    if (straight.pastSmallThings == Bands(0)) {
        return straight.gains;
    }
    return sqrt(
        max(straight.gains * straight.gains, straight.pastSmallThings * straight.pastSmallThings -
                                                 straight.ofWalls * straight.ofWalls * around));
}

// Turns a unit vector towards `to` by at most about `most` radians. The turn follows a great
// circle, so it works for opposite vectors too.
Vec3f turnedTowards(const Vec3f& from, const Vec3f& to, float most) {
    if (from == Vec3f(0) || glm::distance(from, to) <= most) {
        return to;
    }
    const Vec3 aside(to - from * glm::dot(from, to));
    return glm::normalize(from + Vec3f(unitOr(aside, perpendicular(Vec3(from)))) * most);
}

Bands slewed(const Bands& value, const Bands& target, float factor) {
    const Bands from = max(value, target * 1e-3F);
    const Bands next = min(max(target, from * (1 / factor)), from * factor);
    return eachBand(next, target, [](float x, float goal) { return x < silentEnergy ? goal : x; });
}

} // namespace

PathSmoother::Target PathSmoother::model(const PathSettings& settings, std::span<Path> paths,
                                         const Ends& ends) {
    Target target;
    const Attenuation* attenuation = ends.source.attenuation;
    const float open = attenuation != nullptr ? attenuation->gain(ends.distance) : 1;
    const float strength = settings.diffractionStrength * ends.source.diffractionScale;
    float total = 0;
    Vec3f blockage(0);
    for (Path& path : paths) {
        path.heard.target = 0;
        if (path.weight == 0) {
            continue;
        }
        const float detour = path.detour(ends.apart);
        const float fade = path.direct() ? 1
                                         : fadeNearLimit(path.length(), ends.apart,
                                                         static_cast<float>(settings.maxLength));
        const float p = 1 - fade * (1 - pathObstructionOf(detour, ends.apart, path.turning()));
        Bands dry = path.passed() * (path.keptByOpenings() * path.share * fade * fade);
        Bands wet = dry;
        if (detour > 0) {
            const float ratio =
                attenuation != nullptr && open > 0
                    ? std::min(1.F, attenuation->gain(ends.distance + detour) / open)
                    : 1;
            if (settings.airLossPerMetre[bandCount - 1] > 0) {
                dry = dry * gainsFromLoss(settings.airLossPerMetre * (2 * detour));
            }
            // Reverb fills a shallow shadow, so its detour is scaled by the path's obstruction.
            wet =
                dry * diffractedEnergy(detour * p, strength) * wetShare(ratio, settings.wetRolloff);
            dry = dry * diffractedEnergy(detour, strength) * (ratio * ratio);
        }
        path.heard.target = dry;
        target.dry = target.dry + dry;
        target.wet = target.wet + wet;

        const float energy = dry[kilohertzBand] + 1e-20F * path.share;
        const float passes = std::sqrt(path.passedAtKilohertz());
        blockage += Vec3f(1 - passes * (1 - p * p), passes * p * (1 - p), p) * energy;
        total += energy;
    }
    if (total > 0) {
        target.occluded = blockage.x / total;
        target.obstructed = blockage.y / total;
        target.pathObstruction = std::min(1.F, blockage.z / total);
    }
    return target;
}

void PathSmoother::followWalls(const PathContext& context, std::span<Path> paths,
                               const StraightLine& straight, const Target& target) {
    // When the straight line is itself a path, hand its energy to that path so it is heard once.
    const auto direct =
        std::ranges::find_if(paths, [](const Path& r) { return r.live() && r.direct(); });
    if (direct != paths.end() && !straight.crossesSolid &&
        (direct->doors() == 0 || straight.gains != Bands(1))) {
        if (start_ == Start::fromRays) {
            through_ = straight.gains;
        }
        if (start_ != Start::settled && through_ != Bands(0)) {
            const Bands energy = through_ * through_;
            const Bands total = energy + (1.F - energy) * dry_;
            const Bands handed = energy / (total + 1e-30F);
            for (Path& path : paths) {
                path.heard.share = path.heard.share * (1.F - handed);
            }
            direct->heard.share = direct->heard.share + handed;
            dry_ = total;
            wet_ = energy + (1.F - energy) * wet_;
        }
        through_ = 0;
        return;
    }
    const Bands goals = throughWalls(straight, target.dry);
    const Bands next =
        through_ + (goals - through_) * (start_ == Start::running ? context.smoothing : 1);
    through_ = eachBand(next, goals,
                        [](float x, float goal) { return std::abs(x - goal) < 1e-6F ? goal : x; });
    steady_ = through_ == goals;
}

void PathSmoother::followLevel(const PathContext& context, const Target& target, const Ends& ends) {
    const bool smoothed = context.smoothedStep > 0;
    const float strides = stridesOf(context, ends.moved);
    const float x = logEnergyPerStride * strides;
    const bool steps = stepping_ || dry_ == Bands(0);
    float factor = steps ? unlimited : std::min(unlimited, 1 + x * (1 + x * (0.5F + x / 6)));
    factor = smoothed ? std::min(factor, context.smoothedStep) : factor;
    const Bands dry = min(target.dry, 1);
    const Bands wet = min(max(target.wet, dry), 1);
    const bool atOnce = start_ == Start::settled || (steps && !smoothed);
    stepping_ = steps;
    dry_ = atOnce ? dry : slewed(dry_, dry, factor);
    wet_ = atOnce ? wet : max(dry_, slewed(wet_, wet, factor));

    const float apart =
        std::max(std::abs(target.occluded - occluded_), std::abs(target.obstructed - obstructed_));
    const float most = std::max(blockagePerStride * strides, steps ? context.smoothing : 0);
    const bool there = atOnce || start_ != Start::running || apart <= most;
    occluded_ = there ? target.occluded : occluded_ + (target.occluded - occluded_) * most / apart;
    obstructed_ =
        there ? target.obstructed : obstructed_ + (target.obstructed - obstructed_) * most / apart;
    steady_ = steady_ && there && dry_ == dry && wet_ == wet;
}

void PathSmoother::followDirections(const PathContext& context, std::span<Path> paths,
                                    const Target& target, const Ends& ends) {
    const float strides = stridesOf(context, ends.moved);
    const bool atOnce = start_ != Start::running || (stepping_ && context.smoothedStep == 0);
    float turn = radiansPerStride * strides;
    float turned = 0;
    float held = 0;
    for (Path& path : paths) {
        Vec3f& heard = path.heard.direction;
        const float share = path.heard.share[kilohertzBand];
        held += sum(path.heard.share);
        // A path that is fading out keeps its direction, so that it uses none of the allowed turn.
        if (path.weight == 0 && share > 0 && target.dry != Bands(0) && !atOnce) {
            continue;
        }
        const float apart = glm::distance(heard, path.arrival());
        const float most = turn + (path.direct() ? glm::distance(straight_, ends.direction) : 0);
        const bool free = atOnce || share == 0;
        heard = free ? path.arrival() : turnedTowards(heard, path.arrival(), most);
        Vec3f& departure = path.heard.departure;
        departure = free || path.direct() ? path.departure()
                                          : turnedTowards(departure, path.departure(), turn);
        steady_ = steady_ && heard == path.arrival() && departure == path.departure();
        turned += share * std::min(apart, turn);
    }
    straight_ = ends.direction;

    // With no new path to take over, lost paths keep their shares while the volume fades out.
    if (target.dry == Bands(0)) {
        for (Path& path : paths) {
            path.heard.share = dry_ == Bands(0) ? 0 : path.heard.share;
        }
        return;
    }
    const Bands perEnergy = 1.F / (target.dry + 1e-35F);
    Vec3f swing(0);
    float widest = 0;
    for (Path& path : paths) {
        path.heard.target = path.heard.target * perEnergy;
        const float change = sum(path.heard.target - path.heard.share) / bandCount;
        swing += path.heard.direction * change;
        widest = std::max(widest, std::abs(change));
    }
    turn = stepping_ ? 2 * context.smoothing + turn : std::max(turn - turned, turn / 4);
    const float pace = std::min(turn / (glm::length(swing) + 1e-20F),
                                sharePerStride * strides / (widest + 1e-20F));
    const bool there = atOnce || held < 1e-3F || pace >= 1;
    for (Path& path : paths) {
        Path::Heard& heard = path.heard;
        heard.share = there ? heard.target : heard.share + (heard.target - heard.share) * pace;
    }
    steady_ = steady_ && there;
}

// The visible part of a large source is heard directly, and the rest is heard like a point source.
void PathSmoother::describe(std::span<const Path> paths, const StraightLine& straight,
                            const Ends& ends) {
    const float seen = straight.shareInSight;
    const Bands walls = through_ * through_ * (1 - seen);
    HeardParts parts{seen + walls, ends.direction, max(1.F - seen - walls, 0) * dry_};
    if (seen > 0) {
        const Vec3f mean = straight.directionInSight * seen + ends.direction * walls[kilohertzBand];
        parts.straightDirection = Vec3f(unitOr(Vec3(mean), Vec3(ends.direction)));
    }
    describeArrivals(parts, paths, ends, hearing_);
    hearing_.wet = sqrt(parts.straight + max(1.F - seen - walls, 0) * wet_);
    const float blockage = std::min(straight.blockage, 1 - seen);
    hearing_.occlusion = blockage * occluded_;
    hearing_.obstruction = blockage * obstructed_;
}

Hearing& PathSmoother::update(const PathContext& context, std::span<Path> paths,
                              const StraightLine& straight, const Ends& ends) {
    if (start_ != Start::running) {
        dry_ = wet_ = 0;
    }
    steady_ = true;
    const Target target = model(context.settings, paths, ends);
    followWalls(context, paths, straight, target);
    followLevel(context, target, ends);
    followDirections(context, paths, target, ends);
    describe(paths, straight, ends);
    hearing_.pathObstruction = target.pathObstruction;
    stepping_ = stepping_ && !steady_;
    start_ = Start::running;
    return hearing_;
}

} // namespace earshot::detail
