#pragma once

#include <chrono>

namespace earshot::godot {

// Adds the time for which it lives to a total, in seconds.
class Stopwatch {
public:
    explicit Stopwatch(double& total) : total_(total) {}
    Stopwatch(const Stopwatch&) = delete;
    Stopwatch& operator=(const Stopwatch&) = delete;
    ~Stopwatch() { total_ += std::chrono::duration<double>(Clock::now() - start_).count(); }

private:
    using Clock = std::chrono::steady_clock;

    double& total_;
    Clock::time_point start_ = Clock::now();
};

} // namespace earshot::godot
