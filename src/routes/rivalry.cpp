#include "routes/rivalry.h"

namespace earshot::detail {
namespace {

float detourOf(const Route& route, double distance) {
    return route.direct() ? 0 : std::max(0.F, route.length() - static_cast<float>(distance));
}

// A route behind a shut door does not silence an open way.
float authority(float passed, float overPassed) {
    return passed < overPassed ? passed / overPassed : 1;
}

} // namespace

std::optional<std::size_t> weigh(std::span<Route> routes, double distance) {
    std::optional<std::size_t> main;
    float loudest = 0;
    for (std::size_t j = 0; j < routes.size(); ++j) {
        Route& route = routes[j];
        route.weight = route.live() ? 1 : 0;
        if (!route.live()) {
            continue;
        }
        const Contender own = Contender::of(route);
        for (const Route& other : routes) {
            if (other.live() && other.length() < own.length) {
                const float allowed = rivalryOf(detourOf(other, distance)) *
                                      glm::distance(own.arrival, other.arrival());
                const float beaten =
                    std::min(1.F, (own.length - other.length()) / (allowed + 1e-9F));
                route.weight =
                    std::min(route.weight,
                             1 - beaten * authority(other.passed()[kilohertzBand], own.passed));
            }
        }
        // Roughly its energy at 1 kHz. Among routes behind the same doors, the shortest wins.
        const float loudness = (own.passed + 1e-20F) /
                               (1 + 117 * std::min(8.F, detourOf(route, distance))) /
                               (own.length * own.length + 1e-6F);
        if (!main || loudness > loudest) {
            main = j;
            loudest = loudness;
        }
    }
    return main;
}

bool outclassed(const Contender& contender, std::span<const Route> routes, double distance,
                bool sourceMoves) {
    return std::ranges::any_of(routes, [&](const Route& other) {
        if (!other.live() || authority(other.passed()[kilohertzBand], contender.passed) < 0.9F) {
            return false;
        }
        // A step by the listener changes the difference in length by at most `apart` times itself.
        constexpr float step = 0.3F;
        const float apart = glm::distance(contender.arrival, other.arrival());
        const float margin = 0.004F + step * apart + (sourceMoves ? step : 0);
        return contender.length - other.length() >
               rivalryOf(detourOf(other, distance)) * apart + margin;
    });
}

} // namespace earshot::detail
