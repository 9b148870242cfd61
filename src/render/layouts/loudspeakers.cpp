// Pans at constant power between the two nearest rings of loudspeakers, and within each ring
// between two neighbours.
#include <numbers>

#include <glm/trigonometric.hpp>

#include "base/sort.h"
#include "render/layouts/layout.h"

namespace earshot::detail {
namespace {

// Degrees above or below the last ring within which a sound stays on two loudspeakers. From there
// to straight up or down, where it has no azimuth, it spreads evenly over the ring.
constexpr float keptBeyondRing = 25;

// The second loudspeaker's share of the energy, at the fraction `along` of the angle from the
// first.
float farShare(float along) {
    const float gain = std::sin(along * std::numbers::pi_v<float> / 2);
    return gain * gain;
}

class LoudspeakerLayout final : public Layout {
public:
    explicit LoudspeakerLayout(std::span<const Loudspeaker> loudspeakers) {
        const auto heard = std::ranges::count(loudspeakers, false, &Loudspeaker::lowFrequency);
        const float even = 1 / std::sqrt(static_cast<float>(heard));
        for (const Loudspeaker& each : loudspeakers) {
            if (!each.lowFrequency) {
                ringAt(each.elevation).places.add({wrapped(each.azimuth), size()});
            }
            const float gain = each.lowFrequency ? 0 : even;
            outputs.add({size(), gain, gain});
        }
        sortItems(rings_, {}, &Ring::elevation);
        for (Ring& ring : rings_) {
            sortItems(ring.places, {}, &Place::azimuth);
        }
    }

    void pan(const Vec3f& direction, float diffuse, Panning& panning) const override {
        const float azimuth = wrapped(glm::degrees(std::atan2(-direction.x, -direction.z)));
        const float elevation = glm::degrees(std::asin(std::clamp(direction.y, -1.F, 1.F)));
        const auto above = std::ranges::upper_bound(rings_, elevation, {}, &Ring::elevation);
        if (above == rings_.begin() || above == rings_.end()) {
            const bool below = above == rings_.begin();
            const Ring& ring = below ? rings_.front() : rings_.back();
            const float toPole = 90 + (below ? ring.elevation : -ring.elevation);
            const float beyond = std::abs(elevation - ring.elevation) - keptBeyondRing;
            const float even = farShare(std::max(beyond / (toPole - keptBeyondRing), 0.F));
            ring.pan(azimuth, 1 - diffuse, even, panning);
        } else {
            const Ring& under = *std::prev(above);
            const float upper =
                farShare((elevation - under.elevation) / (above->elevation - under.elevation));
            under.pan(azimuth, (1 - diffuse) * (1 - upper), 0, panning);
            above->pan(azimuth, (1 - diffuse) * upper, 0, panning);
        }
        panning.side = diffuse;
    }

private:
    struct Place {
        float azimuth; // from 0 to 360
        std::uint32_t channel;
    };
    struct Ring {
        float elevation = 0;
        InlineVector<Place, mostOutputs> places;

        // `even` is the share of `energy` that is spread evenly over the ring.
        void pan(float azimuth, float energy, float even, Panning& panning) const {
            const std::size_t count = places.size();
            const auto after = static_cast<std::size_t>(
                std::ranges::upper_bound(places, azimuth, {}, &Place::azimuth) - places.begin());
            const std::size_t from = (after + count - 1) % count;
            const std::size_t to = after % count;
            const float far = count == 1
                                  ? 0
                                  : farShare(wrapped(azimuth - places[from].azimuth) /
                                             wrapped(places[to].azimuth - places[from].azimuth));
            for (std::size_t index = 0; index < count; ++index) {
                const float own = index == from ? 1 - far : index == to ? far : 0;
                const float weight = energy * std::lerp(own, 1 / static_cast<float>(count), even);
                if (weight > 0) {
                    panning.entries.add({places[index].channel, 0, weight});
                }
            }
        }
    };

    static float wrapped(float degrees) { return degrees < 0 ? degrees + 360 : degrees; }

    Ring& ringAt(float elevation) {
        const auto ring = std::ranges::find(rings_, elevation, &Ring::elevation);
        return ring != rings_.end() ? *ring : rings_.emplace_back(Ring{elevation, {}});
    }

    Vector<Ring> rings_;
};

} // namespace

std::shared_ptr<const Layout> loudspeakerLayout(std::span<const Loudspeaker> loudspeakers) {
    return makeShared<LoudspeakerLayout>(loudspeakers);
}

} // namespace earshot::detail
