// The cost of a world, beside raw Embree rays. docs/performance.md explains the tables.
#include "clock.h"
#include "measures.h"
#include "office.h"
#include "steam_audio/steam_audio.h"
#include "table.h"

namespace bench {
namespace {

// Made only if its row is picked.
struct Case {
    std::string name;
    std::function<Workload()> make;
    std::string target; // rays a source and update
};
using Cases = std::vector<Case>;

std::string milliseconds(double seconds) { return figure(seconds * 1e3, " ms"); }
std::string microseconds(double seconds) { return figure(seconds * 1e6, " µs"); }
std::string megabytes(double bytes) { return figure(bytes / 1e6, " MB"); }
std::string percent(double share) { return std::to_string(std::lround(100 * share)) + "%"; }
std::string withRatio(const std::string& text, double ratio) {
    return text + " (" + figure(ratio, "×") + ")";
}

void printUpdates(Filter& filter, const Cases& cases) {
    Table table(filter, "update",
                {"CPU", "one ray", "rays a source", "target", "reading, in rays", "with a route"});
    for (const Case& each : cases) {
        table.add(each.name, [&]() -> Cells {
            const Steady steady = measureSteady(each.make());
            return {milliseconds(steady.updateCpu),
                    microseconds(steady.ray),
                    figure(steady.raysPerSource(steady.updateCpu)),
                    each.target,
                    figure(steady.raysPerSource(steady.readCpu)),
                    percent(steady.routedShare)};
        });
    }
}

void printLoading(Filter& filter, const Cases& cases) {
    Table table(filter, "loading",
                {"triangles", "first route (target 0.2 s)", "its CPU", "CPU to refine (target 3 s)",
                 "memory (target 80 MB)", "resident growth"});
    for (const Case& each : cases) {
        table.add(each.name, [&]() -> Cells {
            const Loading loading = measureLoading(each.make());
            const bool routed = loading.firstRouteWall > 0;
            return {std::to_string(loading.triangles),
                    routed ? figure(loading.firstRouteWall, " s") : "none",
                    routed ? figure(loading.firstRouteCpu, " s") : "",
                    figure(loading.refinedCpu, " s"),
                    megabytes(loading.memory),
                    megabytes(loading.residentGrowth)};
        });
    }
}

void printReflections(Filter& filter, const Cases& cases) {
    Table table(filter, "reflections",
                {"more CPU", "one ray", "more rays a source (target 14)",
                 "more memory (target 15 MB)", "near reverb (target 0.5 s)", "more CPU to load"});
    for (const Case& each : cases) {
        table.add(each.name, [&]() -> Cells {
            const Workload workload = each.make();
            const Steady without = measureSteady(workload);
            const Steady with = measureSteady(withReflections(workload));
            return {milliseconds(with.updateCpu - without.updateCpu),
                    microseconds(with.ray),
                    figure(with.raysPerSource(with.updateCpu) -
                           without.raysPerSource(without.updateCpu)),
                    megabytes(with.memory - without.memory),
                    figure(measureFirstReverb(withReflections(workload)), " s"),
                    figure(with.loadCpu - without.loadCpu, " s")};
        });
    }
}

void printPacing(Filter& filter, const Cases& cases) {
    Table table(filter, "caller's thread",
                {"median CPU", "worst CPU (target 3×)", "median elapsed", "worst elapsed"});
    for (const Case& each : cases) {
        table.add(each.name, [&] {
            const Paced paced = measurePaced(each.make());
            Cells cells;
            for (const std::vector<double>& times : {paced.cpu, paced.wall}) {
                const double worst = quantile(times, 1);
                cells.push_back(milliseconds(median(times)));
                cells.push_back(withRatio(milliseconds(worst), worst / median(times)));
            }
            return cells;
        });
    }
}

void printQueries(Filter& filter, const Cases& cases) {
    Table table(filter, "queries",
                {"one A*", "in rays", "hearing, " + std::to_string(earCount) + " ears",
                 "rays an ear", "with a range of " + std::to_string(noiseRange) + " m"});
    for (const Case& each : cases) {
        table.add(each.name, [&]() -> Cells {
            const Queries queries = measureQueries(each.make());
            return {microseconds(queries.pathFind), figure(queries.pathFind / queries.ray),
                    milliseconds(queries.hear), figure(queries.hear / earCount / queries.ray),
                    milliseconds(queries.hearNearby)};
        });
    }
}

void printGrowth(Filter& filter) {
    const auto measure = [](const OfficeOptions& options, float longestRoute, bool reflections) {
        Workload workload =
            reflections ? withReflections(makeOffice(options)) : makeOffice(options);
        workload.scene.duration = 2;
        workload.scene.settings.path_max_length = longestRoute;
        return measureSteady(workload);
    };
    Table table(filter, "growth", {"CPU an update", "CPU to load", "memory", "target"});
    const auto add = [&](const char* name, const OfficeOptions& grown, float longestRoute,
                         const char* target, bool reflections = false) {
        table.add(name, [&]() -> Cells {
            const Steady base = measure({}, longestRoute, reflections);
            const Steady large = measure(grown, longestRoute, reflections);
            return {withRatio(milliseconds(large.updateCpu), large.updateCpu / base.updateCpu),
                    withRatio(figure(large.loadCpu, " s"), large.loadCpu / base.loadCpu),
                    withRatio(megabytes(large.memory), large.memory / base.memory), target};
        });
    };
    add("10,240 sources", {.sources = 10240}, 500, "10× each");
    add("25 rooms a side", {.rooms = 25}, 500, "10× each");
    add("25 rooms, routes up to 60 m", {.rooms = 25}, 60, "1× an update");
    add("reflections, 10,240 sources", {.sources = 10240}, 500, "10× each", true);
    add("reflections, 25 rooms a side", {.rooms = 25}, 500, "10× each", true);
}

void printThreads(Filter& filter, const Case& each) {
    Table table(filter, "threads", {"elapsed, one", "elapsed, two", "speed-up (target 1.6×)"});
    table.add(each.name, [&]() -> Cells {
        const Workload workload = each.make();
        const double one = measureSteady(workload, 1).updateWall;
        const double two = measureSteady(workload, 2).updateWall;
        return {milliseconds(one), milliseconds(two), figure(one / two, "×")};
    });
}

#ifdef EARSHOT_WITH_STEAM_AUDIO
void printSteamAudio(Filter& filter) {
    Table table(filter, "Steam Audio",
                {"probes", "CPU to bake", "resident growth", "one ray", "ray, 4 walls",
                 "8 samples, 2 walls", "pathing", "with doors", "with a route",
                 "reflections, 4 bounces", "16 bounces"});
    for (const bool turned : {false, true}) {
        table.add(turned ? "turned" : "aligned", [&]() -> Cells {
            const SteamAudioCost cost =
                measureSteamAudio(makeOffice({.turned = turned, .doors = true}));
            const auto rays = [&](double seconds) { return figure(seconds / cost.ray, " rays"); };
            return {std::to_string(cost.probes),
                    figure(cost.bake, " s"),
                    megabytes(cost.residentGrowth),
                    microseconds(cost.ray),
                    rays(cost.oneRay),
                    rays(cost.volumetric),
                    rays(cost.pathing),
                    rays(cost.pathingWithDoors),
                    percent(cost.routedShare),
                    rays(cost.reflections),
                    rays(cost.longReflections)};
        });
    }
}
#endif

void printOffice(Filter& filter) {
    Cases walks;
    Cases all;
    for (const bool turned : {false, true}) {
        const std::string lie = turned ? ", turned" : ", aligned";
        const auto office = [=] { return makeOffice({.turned = turned}); };
        walks.push_back({"walk" + lie, office, "14"});
        all.push_back(walks.back());
        all.push_back(
            {"doors" + lie, [=] { return makeOffice({.turned = turned, .doors = true}); }, "20"});
        all.push_back({"rays" + lie, [=] { return withRaysOnly(office()); }, "36"});
        all.push_back({"nothing moves" + lie, [=] { return withNothingMoving(office()); }, "1"});
    }
    printUpdates(filter, all);
    printLoading(filter, walks);
    printReflections(filter, walks);
    printPacing(filter, {all[0], all[1]});
    printQueries(filter, walks);
    printGrowth(filter);
    printThreads(filter, walks.front());
#ifdef EARSHOT_WITH_STEAM_AUDIO
    printSteamAudio(filter);
#endif
}

void printFiles(Filter& filter, const std::vector<std::string>& paths) {
    Cases cases;
    for (const std::string& path : paths) {
        // Read now, so that a wrong file is refused before the long work.
        cases.push_back({path.substr(path.find_last_of('/') + 1),
                         [workload = loadWorkload(path)] { return workload; }, ""});
    }
    printUpdates(filter, cases);
    printLoading(filter, cases);
    printReflections(filter, cases);
    printPacing(filter, cases);
    printQueries(filter, cases);
}

void printWorld(Filter& filter, const std::vector<std::string>& paths) {
    if (paths.empty()) {
        printOffice(filter);
    } else {
        printFiles(filter, paths);
    }
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
    return bench::runTables(argc, argv, "bench_world [--only WORD]... [SCENE_OR_MESH]...",
                            bench::printWorld);
}
