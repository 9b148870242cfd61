#include "render/layouts/head.h"
#include "render/layouts/layout.h"

namespace earshot::detail {
namespace {

class BinauralLayout final : public PairLayout {
public:
    explicit BinauralLayout(Head head) : head_(std::move(head)) {
        hasPinnae = true;
        longestLag = longestEarLag;
    }

    void pan(const Vec3f& direction, float diffuse, Panning& panning) const override {
        const EarResponse response = head_.from(direction);
        for (std::uint32_t channel = 0; channel < channelCount(); ++channel) {
            const std::uint32_t ear = channel % 2;
            Bands energy;
            std::copy_n(&response.energy[ear][channel / 2 * bandCount], bandCount,
                        energy.values.begin());
            const float lag = std::max(ear == 0 ? response.leftLag : -response.leftLag, 0.F);
            panning.entries.add({channel, lag * (1 - diffuse), energy + (0.5F - energy) * diffuse});
        }
    }

private:
    Head head_;
};

} // namespace

std::shared_ptr<const Layout> binauralLayout(Head head) {
    return makeShared<BinauralLayout>(std::move(head));
}

} // namespace earshot::detail
