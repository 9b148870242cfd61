// A result in the renderer's own form: checked, and converted to metres.
#pragma once

#include <optional>

#include <earshot/results.h>
#include <glm/ext/matrix_float3x3.hpp>

#include "acoustics/sound_speed.h"
#include "base/bands.h"
#include "base/inline_vector.h"
#include "base/vec.h"

namespace earshot::detail {

struct EnvironmentSend {
    std::uint64_t environment = 0;
    float amount = 0;
    float decayTime = 0;
    bool operator==(const EnvironmentSend&) const = default;
};
using EnvironmentSends = InlineVector<EnvironmentSend, EARSHOT_MAX_SENDS>;

// Calls take(send, share) for each send above 0, scaled down if they add to more than 1. Returns
// the share that they leave.
template <class Take> float shareAmongSends(const EnvironmentSends& sends, const Take& take) {
    float sent = 0;
    for (const EnvironmentSend& send : sends) {
        sent += send.amount;
    }
    for (const EnvironmentSend& send : sends) {
        if (send.amount > 0) {
            take(send, send.amount / std::max(sent, 1.F));
        }
    }
    return std::max(1 - sent, 0.F);
}

// The pose is in metres, along the host's world axes.
struct ListenerPose {
    Vec3 position{0};
    glm::mat3 axes{1}; // its right, up and behind
    bool known = false;
    bool operator==(const ListenerPose&) const = default;
};

struct Sound {
    // An arrival or an echo.
    struct Part {
        std::uint32_t id = 0;
        float metres = 0;
        Vec3f direction{0}; // in the listener's axes: a unit vector, or zero for none
        Bands gains;
        bool operator==(const Part&) const = default;
    };
    struct Tail {
        Bands gains, decayTimes;
        float metres = 0; // the distance that sound travels before the tail starts
        Vec3f lean{0};    // its direction in the listener's axes, times 1 - its spread
        bool operator==(const Tail&) const = default;
    };
    // The source itself.
    struct Emitter {
        Vec3 position{0};
        float gain = 0; // before distance attenuation and occlusion
        bool operator==(const Emitter&) const = default;
    };

    std::uint32_t epoch = 0;
    float spread = 0;
    bool measured = false; // the distances are real, so the sound may be near the head
    Emitter emitter;
    ListenerPose listener;
    Bands dry, wet;
    InlineVector<Part, EARSHOT_MAX_ARRIVALS> arrivals; // at least one
    EnvironmentSends sends;
    std::optional<Tail> tail; // with reflections; the tail and the echoes then replace `wet`
    InlineVector<Part, EARSHOT_MAX_ECHOES> echoes;

    bool operator==(const Sound&) const = default;

    const Part& firstArrival() const {
        return *std::ranges::min_element(arrivals, {}, &Part::metres);
    }
};

struct GivenSound {
    Sound sound;
    std::optional<double> time; // seconds, by the world's clock
};

} // namespace earshot::detail
