#include "paths/track/path_weights.h"

#include "acoustics/diffraction.h"

namespace earshot::detail {
namespace {

// A path with this share of the loudest one's energy, 25 dB less, adds nothing that can be heard.
constexpr float inaudibleShare = 0.003F;

// A path behind a shut door does not silence an open way.
float authority(float passed, float overPassed) {
    return passed < overPassed ? passed / overPassed : 1;
}

} // namespace

float loudnessOf(float length, float passed, const PathEnds& ends) {
    const float detour = std::max(0.F, length - static_cast<float>(ends.distance));
    const float gain = ends.attenuation != nullptr ? ends.attenuation->gain(length) : 1;
    // The small terms break ties where a door or the distance model leaves nothing: the shortest
    // wins.
    return (passed + 1e-18F) * diffractedEnergyAt(bandHertz[kilohertzBand], detour) *
           (gain * gain + 1e-9F) / (1 + 1e-3F * detour);
}

std::optional<std::size_t> weigh(std::span<Path> paths, const PathEnds& ends) {
    if (paths.size() == 1) {
        paths[0].weight = paths[0].live() ? 1 : 0;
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
        const PathSummary own = PathSummary::of(path);
        for (const Path& other : paths) {
            if (other.live() && other.length() < own.length) {
                const float allowed = lengthMarginOf(other.detour(ends.distance)) *
                                      glm::distance(own.arrival, other.arrival());
                const float beaten =
                    std::min(1.F, (own.length - other.length()) / (allowed + 1e-9F));
                path.weight = std::min(
                    path.weight, 1 - beaten * authority(other.passed()[kilohertzBand], own.passed));
            }
        }
        const float loudness = loudnessOf(own.length, own.passed, ends);
        const bool sameDoors = main && paths[*main].passed()[kilohertzBand] == own.passed;
        if (!main || (sameDoors ? own.length < paths[*main].length() : loudness > loudest)) {
            main = j;
            loudest = loudness;
        }
    }
    return main;
}

bool dominated(const PathSummary& summary, std::span<const Path> paths, const PathEnds& ends,
               bool sourceMoves) {
    return std::ranges::any_of(paths, [&](const Path& other) {
        if (!other.live()) {
            return false;
        }
        const float passed = other.passed()[kilohertzBand];
        if (summary.passed < passed &&
            loudnessOf(summary.length, summary.passed, ends) <
                inaudibleShare * loudnessOf(other.length(), passed, ends)) {
            return true;
        }
        // A step by the listener changes the difference in length by at most `apart` times itself.
        constexpr float step = 0.3F; // metres, between searches
        constexpr float rounding = 0.004F;
        constexpr float asOpen = 0.9F;
        const float apart = glm::distance(summary.arrival, other.arrival());
        const float margin = rounding + step * apart + (sourceMoves ? step : 0);
        return authority(passed, summary.passed) >= asOpen &&
               summary.length - other.length() >
                   lengthMarginOf(other.detour(ends.distance)) * apart + margin;
    });
}

} // namespace earshot::detail
