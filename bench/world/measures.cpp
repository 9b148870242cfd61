#include "measures.h"

#include "clock.h"
#include "game.h"
#include "raw_rays.h"

#include <fstream>
#include <numeric>

#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace bench {
namespace {

earshot::scene::PlayerOptions neverWaiting() {
    earshot::scene::PlayerOptions options;
    options.deterministic = false;
    return options;
}

bool hasWay(const EarshotResult& result) {
    return result.path_status == EARSHOT_PATH_FOUND || result.path_status == EARSHOT_PATH_DIRECT;
}

bool hasBends(const EarshotResult& result) { return result.path_status == EARSHOT_PATH_FOUND; }

} // namespace

double residentBytes() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
    double mapped = 0;
    double resident = 0;
    std::ifstream("/proc/self/statm") >> mapped >> resident;
    return resident * static_cast<double>(sysconf(_SC_PAGESIZE));
}

Steady measureSteady(const Workload& workload, uint32_t threads) {
    earshot::scene::PlayerOptions options;
    options.threads = threads;
    Steady steady;
    const double loadStart = processCpu();
    Game game(workload, options);
    game.idle();
    steady.loadCpu = processCpu() - loadStart;
    game.settle();
    RawRays rays(game.triangles());

    const int frames = game.frameCount();
    double notUpdating = 0;
    const double start = processCpu();
    for (int frame = 1; frame <= frames; ++frame) {
        const double updateStart = wallClock();
        game.play(frame);
        steady.updateWall += (wallClock() - updateStart) / frames;
        const double readStart = threadCpu();
        game.readResults();
        steady.readCpu += (threadCpu() - readStart) / frames;
        steady.memory = std::max(steady.memory, static_cast<double>(game.stats().memory));
        if (frame % 20 == 1) {
            rays.sample(game.scene(), game.timeOf(frame));
        }
        notUpdating += threadCpu() - readStart;
        steady.cpuByFrame.push_back(processCpu() - start - notUpdating);
    }
    steady.updateCpu = (processCpu() - start - notUpdating) / frames;
    steady.ray = rays.seconds();
    const std::vector<EarshotResult>& results = game.readResults();
    steady.sources = static_cast<double>(results.size());
    steady.routedShare =
        static_cast<double>(std::count_if(results.begin(), results.end(), hasWay)) / steady.sources;
    return steady;
}

Loading measureLoading(const Workload& workload) {
    Loading loading;
    const double residentBefore = residentBytes();
    const double wallStart = wallClock();
    const double cpuStart = processCpu();
    Game game(workload, neverWaiting());
    double updating = 0;
    bool routed = false;
    // A level may have no route with a bend, so the wait for one ends a little after refinement.
    for (int framesRefined = 0; framesRefined < 30;) {
        const double frameStart = wallClock();
        const double updateStart = threadCpu();
        game.idle();
        const std::vector<EarshotResult>& results = game.readResults();
        updating += threadCpu() - updateStart;
        if (!routed && std::any_of(results.begin(), results.end(), hasBends)) {
            routed = true;
            loading.firstRouteWall = wallClock() - wallStart;
            loading.firstRouteCpu = processCpu() - cpuStart;
        }
        if (game.isRefined() && framesRefined++ == 0) {
            loading.refinedCpu = processCpu() - cpuStart - updating;
        }
        sleepUntil(frameStart + game.timeOf(1));
    }
    loading.memory = static_cast<double>(game.stats().memory);
    loading.residentGrowth = residentBytes() - residentBefore;
    loading.triangles = game.triangles().size() / 3;
    return loading;
}

double measureFirstReverb(const Workload& workload) {
    constexpr size_t band = 4; // 1 kHz
    const double start = wallClock();
    Game game(workload, neverWaiting());
    std::vector<std::pair<double, std::vector<float>>> frames;
    for (int framesRefined = 0; framesRefined < 60; framesRefined += game.isRefined() ? 1 : 0) {
        const double frameStart = wallClock();
        game.idle();
        std::vector<float>& wets = frames.emplace_back(wallClock() - start, 0).second;
        for (const EarshotResult& result : game.readResults()) {
            wets.push_back(result.wet[band]);
        }
        sleepUntil(frameStart + game.timeOf(1));
    }

    const std::vector<EarshotResult>& settled = game.readResults();
    std::vector<size_t> near(settled.size());
    std::iota(near.begin(), near.end(), 0);
    std::ranges::sort(near, {}, [&](size_t index) {
        return hasWay(settled[index]) ? settled[index].path_length : INFINITY;
    });
    near.resize(std::min(near.size(), nearSourceCount));
    const auto lastOff = std::find_if(frames.rbegin(), frames.rend(), [&](const auto& frame) {
        return std::ranges::any_of(near, [&](size_t index) {
            return std::abs(20 * std::log10(frame.second[index] / settled[index].wet[band])) > 2;
        });
    });
    return lastOff.base()->first;
}

Paced measurePaced(const Workload& workload) {
    Game game(workload, neverWaiting());
    game.settle();
    Paced paced;
    for (int frame = 1; frame <= game.frameCount(); ++frame) {
        const double wallStart = wallClock();
        const double cpuStart = threadCpu();
        game.play(frame);
        paced.cpu.push_back(threadCpu() - cpuStart);
        paced.wall.push_back(wallClock() - wallStart);
        sleepUntil(wallStart + game.timeOf(1));
    }
    return paced;
}

Queries measureQueries(const Workload& workload) {
    using earshot::scene::check;
    Game game(workload, {});
    game.settle();
    RawRays rays(game.triangles());
    const std::vector<EarshotResult> sources = game.readResults();
    const auto placeOf = [&](size_t i) { return sources[i % sources.size()].position; };

    constexpr size_t rounds = 20;
    constexpr size_t pathsPerRound = 10;
    std::vector<EarshotVec3> ears(earCount);
    std::vector<EarshotResult> heard(earCount);
    earshot::SourceDef sound;
    sound.occlusion_mode = EARSHOT_OCCLUSION_MULTI_RAY;
    sound.pathing = 1;
    earshot::Attenuation range;
    range.max_distance = noiseRange;
    range.beyond_max = EARSHOT_BEYOND_MAX_SILENCE;
    Queries queries;
    for (size_t round = 0; round < rounds; ++round) {
        const double pathStart = processCpu();
        for (size_t i = 0; i < pathsPerRound; ++i) {
            earshot::Path path;
            check(earshot_path_find(game.world(), placeOf(round * pathsPerRound + i),
                                    game.scene().listeners.front().position, &path));
        }
        queries.pathFind += (processCpu() - pathStart) / (rounds * pathsPerRound);

        sound.pose.position = placeOf(round * (earCount + 1));
        for (size_t i = 0; i < earCount; ++i) {
            ears[i] = placeOf(round * (earCount + 1) + 1 + i);
        }
        const auto timeHearing = [&](const EarshotAttenuation* attenuation) {
            sound.attenuation = attenuation;
            const double start = processCpu();
            check(earshot_hear(game.world(), &sound, ears.data(), earCount, 0, heard.data(),
                               sizeof(EarshotResult)));
            return processCpu() - start;
        };
        queries.hear += timeHearing(nullptr) / rounds;
        queries.hearNearby += timeHearing(&range) / rounds;
        rays.sample(game.scene(), 0);
    }
    queries.ray = rays.seconds();
    return queries;
}

} // namespace bench
