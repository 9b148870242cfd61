#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace earshot::detail {

// Says when each of a voice's results holds, in frames of audio. Results are taken only between
// blocks, and that jitter would be heard in the pitch. So those that carry the world's time are
// placed by it, at whatever speed that runs against the audio.
class ResultClock {
public:
    struct Moment {
        double frame = 0;
        double step = 0; // frames since the last result
    };

    explicit ResultClock(double rate) : rate_(rate), audioSum_(rate), worldSum_(rate) {}

    // Whether a result for that time would be the last one over again.
    bool repeats(std::optional<double> time) const { return time && time == lastTime_; }

    // `now` is the frame that the next block starts at.
    Moment next(std::optional<double> time, double now) {
        const double audioStep = now - std::exchange(lastNow_, now);
        const std::optional<double> before = std::exchange(lastTime_, time);
        const double worldStep = time && before ? (*time - *before) * rate_ : 0;
        if (worldStep <= 0 || worldStep > mostApart * rate_) {
            frame_ = now;
            return {frame_, audioStep};
        }
        double step = worldStep * audioSum_ / worldSum_;
        const double error = now - (frame_ + step);
        if (std::abs(error) > mostApart * rate_) {
            // Audio that was paused says nothing of its speed.
            if (error < 0) {
                audioSum_ = worldSum_ = rate_;
            }
            frame_ = now;
            return {frame_, step};
        }
        const double kept = 1 / (1 + worldStep / (speedSeconds * rate_));
        audioSum_ = audioSum_ * kept + audioStep;
        worldSum_ = worldSum_ * kept + worldStep;
        step = std::max(step + error * worldStep / (lockSeconds * rate_), step / 2);
        frame_ += step;
        return {frame_, step};
    }

private:
    // Seconds over which the clocks' speeds are compared, and in which an error is made up.
    static constexpr double speedSeconds = 2, lockSeconds = 0.7;
    // Seconds. Beyond this one of the two was paused.
    static constexpr double mostApart = 0.5;

    double rate_;
    double audioSum_, worldSum_;
    double frame_ = 0, lastNow_ = 0;
    std::optional<double> lastTime_;
};

} // namespace earshot::detail
