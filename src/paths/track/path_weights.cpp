#include "paths/track/path_weights.h"

#include "acoustics/diffraction.h"

namespace earshot::detail {
namespace {

// A path with this share of the loudest one's energy, 25 dB less, adds nothing that can be heard.
constexpr float inaudibleShare = 0.003F;

// Each path costs work, so the margin for a separate path shrinks as the main path grows from
// nearWay to farWay. All four values are in metres.
constexpr float nearWay = 15;
constexpr float farWay = 40;
constexpr float nearSeparateMargin = 12;
constexpr float farSeparateMargin = 2 * widestLengthMargin;
// A separate path fades out over this last fraction of the margin.
constexpr float fadingShare = 0.4F;

// Returns the ratio of the energy that two paths' doors and openings pass, up to 1. It scales how
// much the first path suppresses the second, so a path through a shut door or a slit does not
// silence an open path.
float opennessRatio(float passed, float otherPassed) {
    return passed < otherPassed ? passed / otherPassed : 1;
}

// How a shorter path affects the weight of a longer path.
struct Rivalry {
    Rivalry(const Path& shorter, const Path& longer, float separation, const PathEnds& ends) {
        const float detour = shorter.detour(ends.distance);
        const float excess = longer.length() - shorter.length();
        const float allowed =
            lengthMarginOf(detour) * PathSummary::of(longer).apartFrom(PathSummary::of(shorter));
        const float asOpen = opennessRatio(shorter.passedAtKilohertz(), longer.passedAtKilohertz());
        left = 1 - asOpen * std::min(1.F, excess / (allowed + 1e-9F));
        if (separation > 0) {
            // A separate path fades in as the open line of sight is lost.
            const float hidden = std::max(std::min(1.F, detour / fullDetour), 1 - asOpen);
            const float spare = 1 - excess / separateMarginOf(shorter.length());
            separate = separation * hidden * std::clamp(spare / fadingShare, 0.F, 1.F);
        }
    }

    float left = 1;     // the weight left to the longer path, if the two count once
    float separate = 0; // from 0 to 1: how far their energies add instead
};

// Normalises a path's weight so that rivals are averaged. If their doors pass different amounts,
// the result is close to the louder path alone.
float shareOfWeight(const Path& path, std::span<const Path> paths, const Separations& separations,
                    const PathEnds& ends) {
    const float passed = path.passedAtKilohertz();
    float total = path.weight;
    for (const Path& other : paths) {
        if (&other == &path || other.weight == 0) {
            continue;
        }
        const bool longer = other.length() > path.length();
        const Rivalry rivalry(longer ? path : other, longer ? other : path,
                              separations.between(path, other), ends);
        const float theirs = other.passedAtKilohertz();
        total += std::min(other.weight, longer ? rivalry.left : 1) * (1 - rivalry.separate) *
                 opennessRatio(std::min(theirs, passed), std::max(theirs, passed));
    }
    return path.weight / std::max(1.F, total);
}

} // namespace

float Separations::between(const Path& a, const Path& b) const {
    const auto found = std::ranges::find_if(pairs_, [&](const Entry& entry) {
        return entry.first == std::min(a.id, b.id) && entry.second == std::max(a.id, b.id);
    });
    return found != pairs_.end() ? found->separation : 0;
}

float separateMarginOf(float length) {
    return std::lerp(nearSeparateMargin, farSeparateMargin,
                     std::clamp((length - nearWay) / (farWay - nearWay), 0.F, 1.F));
}

float loudnessOf(float length, float passed, const PathEnds& ends) {
    const float detour = std::max(0.F, length - static_cast<float>(ends.distance));
    const float gain = ends.attenuation != nullptr ? ends.attenuation->gain(length) : 1;
    // The small terms make the shortest path win when a door or the distance model gives silence.
    return (passed + 1e-18F) * diffractedEnergyAt(bandHertz[kilohertzBand], detour) *
           (gain * gain + 1e-9F) / (1 + 1e-3F * detour);
}

std::optional<std::size_t> weigh(std::span<Path> paths, const Separations& separations,
                                 const PathEnds& ends) {
    if (paths.size() == 1) {
        paths[0].share = paths[0].weight = paths[0].live() ? 1 : 0;
        return paths[0].live() ? std::optional<std::size_t>(0) : std::nullopt;
    }
    std::optional<std::size_t> main;
    float loudest = 0;
    for (std::size_t j = 0; j < paths.size(); ++j) {
        Path& path = paths[j];
        path.weight = path.live() ? 1 : 0;
        if (!path.live()) {
            continue;
        }
        for (const Path& other : paths) {
            if (other.live() && other.length() < path.length()) {
                const Rivalry rivalry(other, path, separations.between(other, path), ends);
                path.weight = std::min(path.weight, std::lerp(rivalry.left, 1.F, rivalry.separate));
            }
        }
        const float passed = path.passed()[kilohertzBand];
        const float loudness = loudnessOf(path.length(), passed, ends);
        const bool sameDoors = main && paths[*main].passed()[kilohertzBand] == passed;
        if (!main || (sameDoors ? path.length() < paths[*main].length() : loudness > loudest)) {
            main = j;
            loudest = loudness;
        }
    }
    for (Path& path : paths) {
        path.share = path.weight > 0 ? shareOfWeight(path, paths, separations, ends) : 0;
    }
    return main;
}

bool dominates(const Path& path, const PathSummary& summary, bool separate, const PathEnds& ends,
               bool sourceMoves) {
    const PathSummary own = PathSummary::of(path);
    // A cone may make a faint path the loudest.
    if ((summary.passed < own.passed || (separate && !ends.directional)) &&
        loudnessOf(summary.length, summary.passed, ends) <
            inaudibleShare * loudnessOf(own.length, own.passed, ends)) {
        return true;
    }
    // A step by the listener changes the difference in length by at most `apart` times the step.
    constexpr float step = 0.3F; // metres, between searches
    constexpr float rounding = 0.004F;
    constexpr float asOpen = 0.9F;
    const float apart = summary.apartFrom(own);
    const float margin = separate ? separateMarginOf(own.length)
                                  : lengthMarginOf(path.detour(ends.distance)) * apart;
    return opennessRatio(own.passed, summary.passed) >= asOpen &&
           summary.length - own.length >
               margin + rounding + step * apart + (sourceMoves ? step : 0);
}

} // namespace earshot::detail
