// What a host gives a renderer, checked and in metres.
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

// In the host's world axes.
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
        Vec3f direction{0}; // as the listener faces: a unit vector, or zero for none
        Bands gains;
        bool operator==(const Part&) const = default;
    };
    struct Tail {
        Bands gains, decayTimes;
        float metres = 0; // that sound travels before it starts
        Vec3f lean{0};    // its direction as the listener faces, times 1 - its spread
        bool operator==(const Tail&) const = default;
    };
    // The source itself.
    struct Emitter {
        Vec3 position{0};
        float gain = 0; // before distance, and before anything in the way
        bool operator==(const Emitter&) const = default;
    };

    std::uint32_t epoch = 0;
    float spread = 0;
    bool measured = false; // its distances are true ones, so that it can be near the head
    Emitter emitter;
    ListenerPose listener;
    Bands dry, wet;
    InlineVector<Part, EARSHOT_MAX_ARRIVALS> arrivals; // at least one
    EnvironmentSends sends;
    std::optional<Tail> tail; // with reflections, where it and the echoes stand for `wet`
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
