// Highway includes this file once for each instruction set, so it stays out of unity builds.
#include "reflections/field/link_sums.h"

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reflections/field/link_sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h> // NOLINT(readability-duplicate-include)

HWY_BEFORE_NAMESPACE();
namespace earshot::detail::HWY_NAMESPACE { // NOLINT(readability-identifier-naming)
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, bandCount> bandTag;
constexpr hn::CappedTag<float, 4> headingTag;
constexpr std::size_t bandWidth = hn::MaxLanes(bandTag);
constexpr std::size_t headingWidth = hn::MaxLanes(headingTag);

HWY_INLINE auto bandShares(float share, std::size_t) { return hn::Set(bandTag, share); }
HWY_INLINE auto bandShares(const Bands& share, std::size_t band) {
    return hn::LoadU(bandTag, &share.values[band]);
}
HWY_INLINE float headingShare(float share) { return share; }
HWY_INLINE float headingShare(const Bands& share) { return share[kilohertzBand]; }

template <class Link>
void addLinks(std::span<const Link> links, const Moments* zones, Moments& sum) {
    hn::Vec<decltype(bandTag)> bands[Moments::headingAt / bandWidth];
    hn::Vec<decltype(headingTag)> heading[4 / headingWidth];
    for (std::size_t i = 0; i < std::size(bands); ++i) {
        bands[i] = hn::LoadU(bandTag, &sum.values[i * bandWidth]);
    }
    for (std::size_t i = 0; i < std::size(heading); ++i) {
        heading[i] = hn::LoadU(headingTag, &sum.values[Moments::headingAt + i * headingWidth]);
    }
    for (const Link& link : links) {
        const float* from = zones[link.from].values.data();
        for (std::size_t i = 0; i < std::size(bands); ++i) {
            bands[i] = hn::MulAdd(hn::LoadU(bandTag, from + i * bandWidth),
                                  bandShares(link.share, i * bandWidth % bandCount), bands[i]);
        }
        for (std::size_t i = 0; i < std::size(heading); ++i) {
            heading[i] =
                hn::MulAdd(hn::LoadU(headingTag, from + Moments::headingAt + i * headingWidth),
                           hn::Set(headingTag, headingShare(link.share)), heading[i]);
        }
    }
    for (std::size_t i = 0; i < std::size(bands); ++i) {
        hn::StoreU(bands[i], bandTag, &sum.values[i * bandWidth]);
    }
    for (std::size_t i = 0; i < std::size(heading); ++i) {
        hn::StoreU(heading[i], headingTag, &sum.values[Moments::headingAt + i * headingWidth]);
    }
}

LinkSums linkSums() { return {addLinks<ZoneGraph::Air>, addLinks<ZoneGraph::Wall>}; }

} // namespace
} // namespace earshot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace earshot::detail {

LinkSums fastestLinkSums() { return EARSHOT_FASTEST(linkSums)(); }

} // namespace earshot::detail
#endif
