// What games do to a world and a renderer, beside the targets for each, with default settings.
#include "loads.h"
#include "measure.h"
#include "town.h"
#include "world/office.h"
#include "world/raw_rays.h"

#include <charconv>
#include <stdexcept>

namespace bench {
namespace {

constexpr int usualFrames = 300;
constexpr Target destroyTarget{Figure::Destroy, 150}; // for every world

struct Case {
    const char* name;
    SetUp setUp;
    Targets targets;
};

// Limits are in ms, MiB or percent, but for FirstRoute and LongestWait, which are in seconds.
std::vector<Case> worldCases() {
    using enum Figure;
    using namespace loads;
    return {
        {"base",
         [](Stage& s) { buildTown(s); },
         {{UpdateMean, 0.5}, {UpdateP99, 1.5}, {ProcessMean, 1.5}, {PeakMemory, 40}, {Off, 2}}},
        {"terrain, 1 km²",
         [](Stage& s) { terrain(s, 8); },
         {{FirstRoute, 0.3}, {ProcessMean, 4}, {PeakMemory, 160}, {Routed, 99}, {Off, 5}}},
        {"terrain, 4 km²",
         [](Stage& s) { terrain(s, 16); },
         {{FirstRoute, 0.3}, {ProcessMean, 4}, {PeakMemory, 400}, {Routed, 99}, {Off, 5}}},
        {"city, 169 buildings",
         [](Stage& s) { buildTown(s, {.blocksX = 13, .blocksZ = 13}); },
         {{FirstRoute, 0.3}, {ProcessMean, 4}, {PeakMemory, 160}, {Routed, 97}}},
        {"forest, 10,000 objects",
         [](Stage& s) { forest(s, 10'000); },
         {{FirstRoute, 0.3}, {UpdateMean, 2}, {ProcessMean, 6}, {PeakMemory, 160}, {Answered, 99}}},
        {"forest, 100,000 objects",
         [](Stage& s) { forest(s, 100'000); },
         {{FirstRoute, 0.8}, {UpdateMean, 2}, {ProcessMean, 6}, {PeakMemory, 400}, {Answered, 99}}},
        {"stream, 81 chunks",
         [](Stage& s) { streaming(s, 9); },
         {{FirstRoute, 0.3}, {UpdateP99, 3}, {ProcessMean, 6}, {PeakMemory, 200}, {Routed, 99}}},
        {"highpoly, 2 million triangles",
         carvedHall,
         {{FirstRoute, 0.6}, {UpdateMean, 2}, {Routed, 99}}},
        {"car, 40 m/s", car, {{UpdateMean, 1.5}, {ProcessMean, 6}, {Routed, 99}, {Off, 15}}},
        {"ship, 10 m/s", ship, {{UpdateMean, 0.5}, {Routed, 99}, {Off, 2}}},
        {"doors, 100",
         [](Stage& s) { doors(s, 100, 2); },
         {{UpdateMean, 1.5}, {UpdateP99, 3}, {ProcessMean, 4}, {Routed, 99}, {Off, 15}}},
        {"doors, 1,000",
         [](Stage& s) { doors(s, 1000, 4); },
         {{UpdateMean, 4}, {ProcessMean, 8}, {Routed, 99}}},
        {"props, 200",
         [](Stage& s) { props(s, 200); },
         {{UpdateMean, 1.5}, {UpdateP99, 3}, {ProcessMean, 4}, {Routed, 99}, {Off, 5}}},
        {"crowd, 200",
         [](Stage& s) { crowd(s, 200); },
         {{UpdateMean, 1.5}, {UpdateP99, 3}, {ProcessMean, 4}, {Routed, 99}, {Off, 5}}},
        {"crowd, 2,000",
         [](Stage& s) { crowd(s, 2000); },
         {{UpdateMean, 6}, {ProcessMean, 10}, {Routed, 97}}},
        {"destruction",
         destruction,
         {{UpdateMean, 1.5}, {UpdateP99, 3}, {ProcessMean, 8}, {Routed, 99}, {Off, 10}}},
        {"bursts, 200 a frame",
         [](Stage& s) { bursts(s, 200); },
         {{UpdateMean, 6}, {UpdateP99, 8}, {Answered, 99}, {Off, 5}}},
        {"teleports", teleports, {{UpdateP99, 6}, {LongestWait, 0.05}, {Answered, 97}}},
        {"sources, 10,000",
         [](Stage& s) { buildTown(s, {.sources = 10'000}); },
         {{UpdateMean, 8}, {Answered, 99}, {Off, 5}}},
        {"movers, 1,000",
         [](Stage& s) { movers(s, 1000); },
         {{UpdateMean, 4}, {Answered, 99}, {Off, 5}}},
        {"listeners, 4",
         [](Stage& s) { listeners(s, 4); },
         {{UpdateMean, 2}, {ProcessMean, 6}, {Answered, 99}}},
        {"hear, 50 guards", [](Stage& s) { hearing(s, 50); }, {{CallsMean, 3}}},
    };
}

// The yardstick, in seconds: one raw ray in the office.
double measureRay() {
    constexpr int sampleCount = 101;
    const Workload office = makeOffice({});
    RawRays rays(office.walls);
    for (int i = 0; i < sampleCount; ++i) {
        rays.sample(office.scene, 0);
    }
    return rays.seconds();
}

void addRow(Table& table, const char* name, const Targets& targets,
            const std::function<Figures()>& measure) {
    table.add(name, [&] {
        const Figures figures = measure();
        // Only now, or the office would count towards the load's peak memory.
        const double ray = measureRay();
        Cells cells = judge(figures, targets, ray);
        cells.push_back(figure(ray * 1e6, " µs"));
        return cells;
    });
}

int readFrames(const std::vector<std::string>& arguments) {
    if (arguments.empty()) {
        return usualFrames;
    }
    const std::string& text = arguments.front();
    const char* end = text.data() + text.size();
    int frames = 0;
    if (arguments.size() > 1 || std::from_chars(text.data(), end, frames).ptr != end ||
        frames < 1) {
        throw std::invalid_argument("FRAMES must be one whole number above 0");
    }
    return frames;
}

void printLoads(Filter& filter, const std::vector<std::string>& arguments) {
    const int frames = readFrames(arguments);
    const Cells heading{"figures (targets), scaled to a ray of " +
                            figure(usualRaySeconds * 1e6, " µs"),
                        "met", "one ray"};
    std::vector<Case> cases = worldCases();
    {
        Table table(filter, "loads", heading);
        for (Case& each : cases) {
            each.targets.push_back(destroyTarget);
            addRow(table, each.name, each.targets, [&] { return measureLoad(each.setUp, frames); });
        }
        addRow(
            table, "voices, 1,024",
            {{Figure::Block64P99, 0.65}, {Figure::Block128P99, 1.1}, {Figure::Block512Mean, 2.5}},
            [] { return measureVoices(1024); });
    }
    Table table(filter, "with reflections", heading);
    for (const Case& each : cases) {
        const SetUp setUp = [&](Stage& stage) {
            stage.reflections = true;
            each.setUp(stage);
        };
        addRow(table, each.name, doubled(each.targets), [&] { return measureLoad(setUp, frames); });
    }
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
    return bench::runTables(argc, argv, "bench_loads [--only WORD]... [FRAMES]", bench::printLoads);
}
