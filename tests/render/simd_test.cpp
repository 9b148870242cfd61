#include "render/rig.h"

#include <cmath>

#include "base/instruction_sets.h"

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
    using earshot::detail::InstructionSet;
    for (const InstructionSet most : {InstructionSet::sse4, InstructionSet::baseline}) {
        earshot::detail::limitInstructionSet(most);
        EXPECT_GT(correlation(best, flyPast()), 0.999999) << static_cast<int>(most);
    }
    earshot::detail::limitInstructionSet(InstructionSet::avx2);
}

} // namespace
