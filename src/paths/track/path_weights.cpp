#include "paths/track/path_weights.h"

namespace earshot::detail {
namespace {

float detourOf(const Path& path, double distance) {
    return path.direct() ? 0 : std::max(0.F, path.length() - static_cast<float>(distance));
}

// A path behind a shut door does not silence an open way.
float authority(float passed, float overPassed) {
    return passed < overPassed ? passed / overPassed : 1;
}

} // namespace

std::optional<std::size_t> weigh(std::span<Path> paths, double distance) {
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
                const float allowed = lengthMarginOf(detourOf(other, distance)) *
                                      glm::distance(own.arrival, other.arrival());
                const float beaten =
                    std::min(1.F, (own.length - other.length()) / (allowed + 1e-9F));
                path.weight = std::min(
                    path.weight, 1 - beaten * authority(other.passed()[kilohertzBand], own.passed));
            }
        }
        // Roughly its energy at 1 kHz. Among paths behind the same doors, the shortest wins.
        const float loudness = (own.passed + 1e-20F) /
                               (1 + 117 * std::min(8.F, detourOf(path, distance))) /
                               (own.length * own.length + 1e-6F);
        if (!main || loudness > loudest) {
            main = j;
            loudest = loudness;
        }
    }
    return main;
}

bool dominated(const PathSummary& summary, std::span<const Path> paths, double distance,
               bool sourceMoves) {
    return std::ranges::any_of(paths, [&](const Path& other) {
        if (!other.live() || authority(other.passed()[kilohertzBand], summary.passed) < 0.9F) {
            return false;
        }
        // A step by the listener changes the difference in length by at most `apart` times itself.
        constexpr float step = 0.3F;
        const float apart = glm::distance(summary.arrival, other.arrival());
        const float margin = 0.004F + step * apart + (sourceMoves ? step : 0);
        return summary.length - other.length() >
               lengthMarginOf(detourOf(other, distance)) * apart + margin;
    });
}

} // namespace earshot::detail
