#include "render/rig.h"

#include <cmath>
#include <hwy/targets.h>

using namespace rig;

namespace {

// Doppler both slow and fast, a turning head, spread and reverb: every kernel takes part.
Signal flyPast() {
    Studio studio(EARSHOT_OUTPUT_BINAURAL, 48000, true);
    const auto move = [&](double seconds) {
        const auto time = static_cast<float>(seconds);
        EarshotResult result = wetSound(0.4F + time);
        addArrival(result, 2, {1, 0.1F, 1, 0.3F, 0.1F, 1, time, 1}, {std::sin(9 * time), 0, -1},
                   1 + 200 * time * time);
        result.spread = 0.5F;
        studio.set(result);
    };
    return studio.play(noise(0.4), 441, move).left;
}

TEST(InstructionSets, AllSoundTheSame) {
    const Signal best = flyPast();
    ASSERT_GT(level(best), -20);
    // Without the best set, and then without any.
    const int64_t supported = hwy::SupportedTargets();
    const int64_t portable = supported & (HWY_SCALAR | HWY_EMU128);
    const int64_t sse4 = supported & HWY_SSE4;
    for (const int64_t allowed : {sse4 | portable, portable}) {
        hwy::SetSupportedTargetsForTest(allowed);
        EXPECT_GT(correlation(best, flyPast()), 0.999999) << allowed;
    }
    hwy::SetSupportedTargetsForTest(0);
}

} // namespace
