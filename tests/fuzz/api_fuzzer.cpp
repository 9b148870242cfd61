// Reads its input as calls on the C API, with any number in any place.
#include <array>
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <span>

#include "stress/operations.h"

namespace {

class FuzzedDice : public Dice {
public:
    explicit FuzzedDice(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

    bool spent() const { return bytes_.empty(); }

    std::uint32_t below(std::uint32_t count) override {
        if (spent()) {
            return 0;
        }
        const std::uint8_t byte = bytes_.front();
        bytes_ = bytes_.subspan(1);
        return byte % count;
    }

    // Usual values fall on a coarse grid, so that things touch and line up.
    double about(double least, double greatest) override {
        constexpr std::array<double, 15> extremes{
            0, -1, 1e-44, 1e-20, 1e-6, 1, 300, 1e4, -1e6, 9.9e6, 1e6, 1e12, FLT_MAX, HUGE_VAL, NAN};
        constexpr std::uint32_t steps = 240;
        const std::uint32_t byte = below(256);
        return byte > steps ? extremes[byte - steps - 1]
                            : least + (greatest - least) * byte / steps;
    }

private:
    std::span<const std::uint8_t> bytes_;
};

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    FuzzedDice dice({data, size});
    earshot::WorldDef def;
    def.deterministic = 1;
    def.up_axis = dice.choice(2);
    def.handedness = dice.choice(2);
    def.units_per_metre = dice.oneIn(8) ? dice.number(0.5, 100) : 1;
    // On this thread, so that an input does the same every time.
    def.submit = [](void*, EarshotJobFn run, void* job, std::int32_t) { run(job); };
    Host host;
    host.lendAllocator(def);
    Operations operations(dice, host, def,
                          {.reflections = dice.oneIn(8),
                           .vehicle = dice.oneIn(4),
                           .journeys = dice.oneIn(4),
                           .failingAllocations = dice.oneIn(4)});
    if (operations.world.get() == nullptr) {
        return 0; // the units were refused
    }
    // Mapping the air is most of an input's cost, so start with little of it, in large voxels.
    earshot::Volume small;
    small.bounded = dice.oneIn(64) ? 0 : 1;
    small.min = {-8, -3, -8};
    small.max = {8, 3, 8};
    small.voxel_size = 0.5F * def.units_per_metre;
    small.memory_budget = 1;
    operations.world.set(small);
    operations.furnish();
    constexpr int mostSteps = 48;
    for (int step = 0; step < mostSteps && !dice.spent() && operations.fault.empty(); ++step) {
        operations.step();
    }
    if (!operations.fault.empty()) {
        std::fprintf(stderr, "broken promise: %s\n", operations.fault.c_str());
        std::abort();
    }
    return 0;
}
