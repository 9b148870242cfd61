#include "render/layouts/layout.h"

namespace earshot::detail {
namespace {

class StereoLayout final : public PairLayout {
public:
    // The sine law, at constant power.
    void pan(const Vec3f& direction, float diffuse, Panning& panning) const override {
        const float right = std::clamp(0.5F + 0.5F * (1 - diffuse) * direction.x, 0.F, 1.F);
        panning.entries.add({0, 0, 1 - right});
        panning.entries.add({1, 0, right});
    }
};

} // namespace

PairLayout::PairLayout() {
    outputs.add({0, 1, std::sqrt(0.5F)});
    outputs.add({0, -1, std::sqrt(0.5F)});
}

// At full spread, half of the common energy goes to the side channel, which leaves left and right
// uncorrelated.
float PairLayout::commonToSide(float spread) const {
    constexpr float unnoticed = 1e-3F;
    const float wide = spread * spread * (3 - 2 * spread);
    return wide > unnoticed ? wide / 2 : 0;
}

std::shared_ptr<const Layout> stereoLayout() { return makeShared<StereoLayout>(); }

} // namespace earshot::detail
