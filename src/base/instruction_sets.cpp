#include "base/instruction_sets.h"

#include <algorithm>
#include <array>
#include <atomic>

#if EARSHOT_X86 && defined(_MSC_VER)
#include <intrin.h>
#endif

namespace earshot::detail {
namespace {

std::atomic<InstructionSet> instructionSetLimit{InstructionSet::avx2};

// Highway's AVX2 code also uses FMA and BMI2.
InstructionSet detectInstructionSet() {
#if !EARSHOT_X86
    const bool sse4 = false;
    const bool avx2 = false;
#elif defined(_MSC_VER)
    std::array<int, 4> basic{}, extended{}; // EAX, EBX, ECX and EDX
    __cpuid(basic.data(), 1);
    __cpuidex(extended.data(), 7, 0);
    const auto has = [](int bits, int bit) { return (bits >> bit & 1) != 0; };
    const bool systemSavesAvx = has(basic[2], 27) && (_xgetbv(0) & 6) == 6;
    const bool sse4 = has(basic[2], 20);
    const bool avx2 =
        systemSavesAvx && has(basic[2], 12) && has(extended[1], 5) && has(extended[1], 8);
#else
    __builtin_cpu_init(); // needed if the host creates a world in a static constructor
    const bool sse4 = __builtin_cpu_supports("sse4.2");
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                      __builtin_cpu_supports("bmi2");
#endif
    return avx2 ? InstructionSet::avx2 : sse4 ? InstructionSet::sse4 : InstructionSet::baseline;
}

} // namespace

InstructionSet bestInstructionSet() {
    static const InstructionSet detected = detectInstructionSet();
    return std::min(detected, instructionSetLimit.load(std::memory_order_relaxed));
}

void limitInstructionSet(InstructionSet most) {
    instructionSetLimit.store(most, std::memory_order_relaxed);
}

} // namespace earshot::detail
