// Works out the audio frame at which each of a voice's results applies. Results are taken only
// between blocks, and that jitter would be heard in the pitch. So a result that carries the world's
// time is placed by that time, scaled by the measured speed of the world's clock against the
// audio's.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace earshot::detail {

class ResultClock {
public:
    struct Moment {
        double frame = 0;
        double step = 0; // frames since the last result
    };

    explicit ResultClock(double rate)
        : rate_(rate), steady_{rate, rate}, recent_{recentSeconds * rate, recentSeconds * rate} {}

    // Whether `time` is the same as that of the last result.
    bool repeats(std::optional<double> time) const { return time && time == lastTime_; }

    // `now` is the frame that the next block starts at.
    Moment next(std::optional<double> time, double now) {
        const double audioStep = now - std::exchange(lastNow_, now);
        const std::optional<double> before = std::exchange(lastTime_, time);
        const double worldStep = time && before ? (*time - *before) * rate_ : 0;
        const double longer = std::max(audioStep, worldStep);
        if (worldStep <= 0 || longer > longestGap * rate_) {
            frame_ = now;
            return {frame_, audioStep};
        }
        double step = worldStep * steady_.audio / steady_.world;
        const double error = now - (frame_ + step);
        steady_.add(audioStep, worldStep, longer / (steadySeconds * rate_));
        recent_.add(audioStep, worldStep, longer / (recentSeconds * rate_));
        jitter_ = std::max(audioStep, jitter_ / (1 + longer / (steadySeconds * rate_)));
        if (std::abs(error) > jitter_ + leastSlip * rate_) {
            // The game has changed its speed, as for slow motion, or the audio has stopped.
            steady_ = recent_;
            step = std::max(step + error, 0.0);
            frame_ = now;
        } else {
            step = std::max(step + error * step / (lockSeconds * rate_), step / 2);
            frame_ += step;
        }
        return {frame_, step};
    }

private:
    // The frames that each clock has run, with older steps decaying away.
    struct Sums {
        double audio, world;

        void add(double audioStep, double worldStep, double forgotten) {
            audio = audio / (1 + forgotten) + audioStep;
            world = world / (1 + forgotten) + worldStep;
        }
    };

    // Seconds over which the clocks' speeds are compared: normally, and just after a change of
    // speed.
    static constexpr double steadySeconds = 2, recentSeconds = 0.06;
    // Seconds over which a small error is corrected.
    static constexpr double lockSeconds = 0.7;
    // Seconds. An error this far beyond the jitter is a change of speed, and is corrected at once.
    static constexpr double leastSlip = 0.015;
    // Seconds. A longer gap between results means that the game or the audio was paused.
    static constexpr double longestGap = 0.5;

    double rate_;
    Sums steady_, recent_;
    double jitter_ = 0; // frames: about the largest recent step of the audio clock
    double frame_ = 0, lastNow_ = 0;
    std::optional<double> lastTime_;
};

} // namespace earshot::detail
