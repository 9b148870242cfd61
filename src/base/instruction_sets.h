// Detects which SIMD instructions this processor has, and picks the matching version of a function.
#pragma once

#include <cstdint>
#include <type_traits>

#if defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)
#define EARSHOT_X86 1
#else
#define EARSHOT_X86 0
#endif

namespace earshot::detail {

// `baseline` is what the compiler was told that it may assume, such as NEON on ARM64.
enum class InstructionSet : std::uint8_t { baseline, sse4, avx2 };

InstructionSet bestInstructionSet();
// For tests: objects that are created after this call use no better set than `most`.
void limitInstructionSet(InstructionSet most);

// Returns the fastest version that this processor can run. Pass null for one that was not compiled.
template <class Pointer>
Pointer fastestOf(Pointer baseline, std::type_identity_t<Pointer> sse4,
                  std::type_identity_t<Pointer> avx2) {
    const InstructionSet best = bestInstructionSet();
    if (best >= InstructionSet::avx2 && avx2 != nullptr) {
        return avx2;
    }
    return best >= InstructionSet::sse4 && sse4 != nullptr ? sse4 : baseline;
}

} // namespace earshot::detail
