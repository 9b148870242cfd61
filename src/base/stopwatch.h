// Measures elapsed time on the steady clock.
#pragma once

#include <chrono>

namespace earshot::detail {

class Stopwatch {
public:
    // Returns the seconds since the last lap, or since construction.
    double lap() {
        const Clock::time_point before = start_;
        start_ = Clock::now();
        return std::chrono::duration<double>(start_ - before).count();
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

} // namespace earshot::detail
