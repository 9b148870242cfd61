// Each world has its own seed. EARSHOT_STRESS_SEED is the first, and worlds are added until there
// have been EARSHOT_STRESS_WORLDS of them and EARSHOT_STRESS_OPERATIONS operations. Each seed is
// EARSHOT_STRESS_STRIDE more than the last.
#include <array>
#include <cmath>
#include <limits>
#include <random>

#include <gtest/gtest.h>

#include "stress/operations.h"
#include "stress/recording.h"
#include "stress/speakers.h"
#include "stress/twin.h"

namespace {

class SeededDice : public Dice {
public:
    explicit SeededDice(long seed) : random_(static_cast<std::uint32_t>(seed)) {}

    std::uint32_t below(std::uint32_t count) override {
        return static_cast<std::uint32_t>(random_() % count);
    }
    double about(double least, double greatest) override {
        if (oneIn(500)) {
            return oneIn(2) ? std::nan("") : std::numeric_limits<double>::infinity();
        }
        return least + (greatest - least) * below(1U << 30U) / (1U << 30U);
    }

private:
    std::mt19937 random_;
};

// The first two give the same run every time. The others depend on timing.
enum class Background : std::uint8_t { awaited, queued, sliced, threaded };

earshot::WorldDef worldDefFor(Background background, Host& host, Dice& dice) {
    earshot::WorldDef def;
    host.lendAllocator(def);
    def.threads = 1 + dice.below(3);
    def.handedness = dice.choice(2);
    def.deterministic = background == Background::awaited ? 1 : 0;
    def.background_slice = background == Background::sliced ? 0.001F : 0;
    if (background == Background::queued || (background == Background::awaited && !dice.oneIn(3))) {
        def = host.serving(def);
    }
    return def;
}

// Each feature recurs with its own period of seeds, so a dozen seeds use every one. The periods
// share no factor, so a long run has every combination.
Workload workloadFor(long seed, Dice& dice) {
    constexpr std::array<std::uint32_t, 8> busyness{1, 1, 1, 1, 4, 16, 64, 256};
    return {.reflections = seed % 7 == 1,
            .solidsMove = seed % 7 != 1 || seed % 3 == 2,
            .vehicle = seed % 3 == 2,
            .journeys = seed % 11 == 3 || seed % 11 == 8,
            .failingAllocations = seed % 5 == 0 || seed % 5 == 4,
            .busyness = busyness[dice.below(busyness.size())]};
}

struct Totals {
    void add(const OperationCounts& more) {
        ++worlds;
        counts.all += more.all;
        counts.updates += more.updates;
        counts.levelEdits += more.levelEdits;
        counts.queries += more.queries;
        counts.refused += more.refused;
        counts.outOfMemory += more.outOfMemory;
    }
    void print() const {
        std::printf("%ld operations on %ld worlds: %ld updates, %ld edits of the level, %ld "
                    "queries, %ld refusals (%ld for memory), %ld recordings reopened, %zu results "
                    "compared with a fresh world's\n",
                    counts.all, worlds, counts.updates, counts.levelEdits, counts.queries,
                    counts.refused, counts.outOfMemory, recordings, compared);
    }

    long worlds = 0;
    OperationCounts counts;
    long recordings = 0;
    std::size_t compared = 0;
};

void stressWorld(long seed, Host& host, Speakers& speakers, Totals& totals,
                 bool alwaysCompares = false) {
    constexpr long updatesPerWorld = 200;
    SeededDice dice(seed);
    const auto background = static_cast<Background>(seed % 4);
    const earshot::WorldDef def = worldDefFor(background, host, dice);
    const Workload workload = workloadFor(seed, dice);
    Operations operations(dice, host, def, workload);
    Recording recording(operations.world.get());
    const bool records = seed % 13 % 4 == 2;
    for (long update = 1; update <= updatesPerWorld && operations.fault.empty(); ++update) {
        if (records) {
            recording.step(dice);
        }
        while (operations.counts.updates < update) {
            operations.step();
        }
        speakers.play(operations.results);
    }
    host.failAllocations(0, 0);
    EXPECT_EQ(operations.fault, "");
    totals.add(operations.counts);
    totals.recordings += recording.saveAndOpen() ? 1 : 0;
    // The others are destroyed in the middle of whatever they were doing.
    if (alwaysCompares || !dice.oneIn(4)) {
        std::uint32_t listeners = 0;
        earshot_listener_list(operations.world.get(), nullptr, 0, &listeners);
        if (listeners == 0) {
            operations.world.addListener({0, 0, 0});
        }
        totals.compared += compareWithFresh(
            operations.world, {operations.origin, workload.solidsMove, [&] { host.runJobs(); }});
    }
}

TEST(Stress, RandomOperationsKeepEveryPromiseAndLeaveNothingStale) {
    const long worlds = numberFromEnvironment("EARSHOT_STRESS_WORLDS", 12);
    const long operations = numberFromEnvironment("EARSHOT_STRESS_OPERATIONS", 0);
    const long stride = numberFromEnvironment("EARSHOT_STRESS_STRIDE", 1);
    Speakers speakers;
    Totals totals;
    for (long seed = numberFromEnvironment("EARSHOT_STRESS_SEED", 1);
         totals.worlds < worlds || totals.counts.all < operations; seed += stride) {
        SCOPED_TRACE("EARSHOT_STRESS_SEED=" + std::to_string(seed));
        Host host;
        stressWorld(seed, host, speakers, totals);
        EXPECT_EQ(host.liveBlocks(), 0);
    }
    totals.print();
    EXPECT_TRUE(totals.compared > 0 || totals.worlds < 12);
}

// Worlds that the first dozen seeds lack.
TEST(Stress, RareWorldsLeaveNothingStale) {
    constexpr std::array seeds{
        155L,    // reflections with threads and failing allocations
        50L,     // reflections with time slices
        5601L,   // an ambience's loudest part moves after the last pass of the reverb
        6632L,   // a vehicle stops far from a source, and brings it new edges
        22607L,  // a vehicle carries a bend out of the volume
        45436L,  // a line passes furniture and an almost silent post
        101111L, // an ambience measures an edge of a door whose mesh was replaced
    };
    Speakers speakers;
    for (const long seed : seeds) {
        SCOPED_TRACE(seed);
        Host host;
        Totals totals;
        stressWorld(seed, host, speakers, totals, true);
        EXPECT_GT(totals.compared, 0U);
    }
}

} // namespace
