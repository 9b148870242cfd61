// What must be true of anything that the library hands back.
#include <algorithm>
#include <cmath>
#include <span>

#include "stress/operations.h"

namespace {

bool isShare(float value) { return value >= 0 && value <= 1.0001F; }

bool isUnit(const EarshotDirection& v) { return std::abs(std::hypot(v.x, v.y, v.z) - 1) < 1e-3F; }

bool isFinite(const EarshotVec3& v) { return std::isfinite(v.x + v.y + v.z); }

} // namespace

void Operations::expect(bool holds, const char* promise) {
    if (!holds && fault.empty()) {
        fault = promise;
    }
}

void Operations::check(const EarshotResult& result) {
    expect(std::isfinite(result.open_dry + result.open_wet), "open gains are finite");
    expect(result.arrival_count <= EARSHOT_MAX_ARRIVALS, "at most four arrivals");
    for (std::size_t band = 0; band < EARSHOT_BAND_COUNT; ++band) {
        expect(result.dry[band] >= 0 && result.dry[band] <= result.open_dry * 1.001F + 1e-30F,
               "dry is never louder than in the open");
        const float loudest = result.reflections != 0 ? std::numeric_limits<float>::max()
                                                      : result.open_wet * 1.001F + 1e-30F;
        expect(result.wet[band] >= 0 && result.wet[band] <= loudest,
               "wet is never louder than in the open, unless it is reflected");
        double energy = 0;
        for (const EarshotArrival& arrival : result.arrivals) {
            energy += double{arrival.gains[band]} * arrival.gains[band];
        }
        expect(std::abs(std::sqrt(energy) - result.dry[band]) <=
                   0.02 * result.dry[band] + 1e-4 * result.open_dry + 1e-30,
               "the arrivals add up to dry");
    }
    for (std::uint32_t index = 0; index < result.arrival_count; ++index) {
        const EarshotArrival& arrival = result.arrivals[index];
        expect(isUnit(arrival.direction) && isUnit(arrival.local) && arrival.distance >= 0,
               "an arrival has a direction and a distance");
    }
    expect(isShare(result.occlusion) && isShare(result.obstruction) &&
               isShare(result.occlusion + result.obstruction),
           "occlusion and obstruction are shares");
    expect(isShare(result.spread) && isShare(result.path_obstruction),
           "spread and path obstruction are shares");
    expect(isUnit(result.direction) && isUnit(result.local), "directions are unit vectors");
    expect(isFinite(result.position) && isFinite(result.apparent_position) &&
               std::isfinite(result.path_length),
           "positions and lengths are finite");
    checkReflections(result);
}

void Operations::checkReflections(const EarshotResult& result) {
    const EarshotReverb& reverb = result.reverb;
    if (result.reflections == 0) {
        expect(result.echo_count == 0 && reverb.gains[0] == 0 && reverb.decay_times[0] == 0,
               "no reverb or echo without reflections");
        return;
    }
    expect(result.echo_count <= EARSHOT_MAX_ECHOES, "at most six echoes");
    const std::span echoes(result.echoes,
                           std::min<std::size_t>(result.echo_count, EARSHOT_MAX_ECHOES));
    for (std::size_t band = 0; band < EARSHOT_BAND_COUNT; ++band) {
        double energy = double{reverb.gains[band]} * reverb.gains[band];
        for (const EarshotEcho& echo : echoes) {
            energy += double{echo.gains[band]} * echo.gains[band];
        }
        expect(std::abs(std::sqrt(energy) - result.wet[band]) <= 0.01 * result.wet[band] + 1e-15,
               "the reverb and the echoes add up to wet");
        expect(std::isfinite(reverb.decay_times[band]) && reverb.decay_times[band] >= 0,
               "a decay time is finite");
    }
    expect(std::isfinite(reverb.delay) && reverb.delay >= 0 && isShare(reverb.spread) &&
               isUnit(reverb.direction) && isUnit(reverb.local),
           "a reverb has a delay, a spread and a direction");
    for (const EarshotEcho& echo : echoes) {
        expect(isUnit(echo.direction) && isUnit(echo.local) && std::isfinite(echo.distance) &&
                   (echo.bounces == 1 || echo.bounces == 2),
               "an echo has a direction, a distance and one or two bounces");
        expect(std::ranges::count(echoes, echo.id, &EarshotEcho::id) == 1, "echoes' ids differ");
    }
}

void Operations::check(const EarshotPath& path) {
    const bool routed = path.status == EARSHOT_PATH_DIRECT || path.status == EARSHOT_PATH_FOUND;
    expect(routed == (path.point_count >= 2), "a route has points, and nothing else has");
    expect(std::isfinite(path.length) && isShare(path.obstruction), "a path's numbers are sane");
    for (std::uint32_t leg = 0; leg + 1 < path.point_count; ++leg) {
        expect(isUnit(path.directions[leg]), "a leg has a direction");
    }
}

void Operations::checkLists() {
    const auto countOf = [&](auto list) {
        std::uint32_t count = 0;
        list(world.get(), nullptr, 0, &count);
        return count;
    };
    expect(countOf(earshot_source_list) == sources_.size() &&
               countOf(earshot_listener_list) == listeners_.size() &&
               countOf(earshot_material_list) == materials_.size() &&
               countOf(earshot_environment_list) == environments_.size() &&
               countOf(earshot_object_list) == objects_.size() + (workload_.vehicle ? 1 : 0),
           "a call that fails makes nothing, and destroys nothing");
}
