// AmbiX: real spherical harmonics in ACN order, with SN3D normalisation.
#include "render/layouts/layout.h"

namespace earshot::detail {
namespace {

// x is ahead, y to the left and z up.
std::array<float, mostOutputs> harmonicsOf(float x, float y, float z) {
    const float flat = x * x - y * y;
    const float tall = 5 * z * z - 1;
    const float root3 = std::sqrt(3.F);
    const float root15 = std::sqrt(15.F);
    const float outer = std::sqrt(5 / 8.F);
    const float inner = std::sqrt(3 / 8.F);
    return {1,
            y,
            z,
            x,
            root3 * x * y,
            root3 * y * z,
            (3 * z * z - 1) / 2,
            root3 * x * z,
            root3 / 2 * flat,
            outer * y * (3 * x * x - y * y),
            root15 * x * y * z,
            inner * y * tall,
            z * (5 * z * z - 3) / 2,
            inner * x * tall,
            root15 / 2 * z * flat,
            outer * x * (x * x - 3 * y * y)};
}

class AmbisonicLayout final : public Layout {
public:
    explicit AmbisonicLayout(std::uint32_t highestOrder) {
        ambisonic = true;
        outputs.add({0, 0, 1});
        for (std::uint32_t order = 1; order <= highestOrder; ++order) {
            // In a diffuse field, the channels of each order together have the power of the first.
            const std::uint32_t count = 2 * order + 1;
            const float gain = 1 / std::sqrt(static_cast<float>(count));
            for (std::uint32_t index = 0; index < count; ++index) {
                outputs.add({size() - 1, gain, gain});
            }
        }
    }

    // Channel 0 keeps its full gain. The energy that `diffuse` takes from the other channels
    // returns to them through the side channel, decorrelated.
    void pan(const Vec3f& direction, float diffuse, Panning& panning) const override {
        const auto harmonics = harmonicsOf(-direction.z, -direction.x, direction.y);
        const float focus = 1 - diffuse;
        panning.entries.add({0, 0, 1});
        for (std::uint32_t channel = 1; channel < size(); ++channel) {
            panning.entries.add({channel, 0, focus * harmonics[channel]});
        }
        panning.side = size() > 1 ? 1 - focus * focus : 0;
    }
};

} // namespace

std::shared_ptr<const Layout> ambisonicLayout(std::uint32_t order) {
    return makeShared<AmbisonicLayout>(order);
}

} // namespace earshot::detail
