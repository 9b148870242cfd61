// Shorthand for the kernels. Highway includes it once for each instruction set.
#if defined(EARSHOT_RENDER_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EARSHOT_RENDER_SIMD_INL_H
#undef EARSHOT_RENDER_SIMD_INL_H
#else
#define EARSHOT_RENDER_SIMD_INL_H
#endif

#include <hwy/highway.h>

#include "render/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace earshot::detail::HWY_NAMESPACE { // NOLINT(readability-identifier-naming)

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, laneCount>;
using Floats = hn::Vec<Tag>;
constexpr Tag tag;
constexpr std::size_t width = hn::MaxLanes(tag);

HWY_INLINE Floats all(float value) { return hn::Set(tag, value); }
HWY_INLINE Floats load(const float* from) { return hn::LoadU(tag, from); }
HWY_INLINE void store(Floats value, float* to) { hn::StoreU(value, tag, to); }
HWY_INLINE Floats counting() {
    static constexpr Lanes indices{{0, 1, 2, 3, 4, 5, 6, 7}};
    return load(indices.data());
}

} // namespace earshot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
