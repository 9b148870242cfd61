#pragma once

#include "render/kernels.h"
#include "render/voices/panned_sound.h"

namespace earshot::detail {

// A feed as it is heard: its gains and its delay glide to each new value.
struct Tap {
    std::uint64_t arrival = 0;
    std::uint32_t channel = 0;
    bool retired = false; // on its way out, and no new feed may take it over
    Ramp ramp;            // with no step, it is at rest at `from`
    float presence = 1;   // the share of its last feed's gains that a fade has left
    float lagFrom = 0, lagChange = 0;
    // Results come in steps, and pitch is the delay's slope. Three lowpasses in a row smooth it.
    double travelTarget = 0;
    std::array<double, 3> travel{};
    EarGains from{}, change{};

    double delay() const { return travel.back() + (lagFrom + lagChange * ramp.progress); }
    bool finished() const { return presence < 1e-4F || (presence < 1 && ramp.step == 0); }

    // `perFrame` is the share of the way that each frame covers.
    void aim(const Feed& feed, float perFrame) {
        restart(feed.gains, feed.lag, perFrame);
        travelTarget = feed.travel;
        presence = 1;
    }

    void fadeOut(float perFrame) {
        presence = presence < 1 ? presence * (1 - ramp.progress) : 0.999F;
        restart({}, lagFrom + lagChange * ramp.progress, perFrame);
    }

    // Returns the delay at the chunk's end. Call it before rampOn.
    double travelOn(std::size_t frames, double share) {
        if (travel.back() != travelTarget || travel.front() != travelTarget) {
            double ahead = travelTarget;
            for (double& stage : travel) {
                stage = std::abs(ahead - stage) < 1e-4 ? ahead : stage + (ahead - stage) * share;
                ahead = stage;
            }
        }
        return travel.back() + (lagFrom + lagChange * progressAfter(frames));
    }

    void rampOn(std::size_t frames) {
        ramp.progress = progressAfter(frames);
        if (ramp.progress == 1) {
            restart({}, 0, 0); // with no step, only the values reached matter
        }
    }

private:
    float progressAfter(std::size_t frames) const {
        return std::min(ramp.progress + ramp.step * static_cast<float>(frames), 1.F);
    }

    void restart(EarGains gains, float lag, float perFrame) {
        const float reached = ramp.progress;
        for (std::size_t row = 0; row < earRowCount; ++row) {
            from[row] += change[row] * reached;
            change[row] = gains[row] - from[row];
        }
        lagFrom += lagChange * reached;
        lagChange = lag - lagFrom;
        ramp = {0, perFrame};
    }
};

} // namespace earshot::detail
