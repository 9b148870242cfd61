#pragma once

#include <algorithm>
#include <ctime>
#include <numeric>
#include <vector>

namespace bench {

inline double secondsOn(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

// On every thread, so background work counts.
inline double processCpu() { return secondsOn(CLOCK_PROCESS_CPUTIME_ID); }
inline double threadCpu() { return secondsOn(CLOCK_THREAD_CPUTIME_ID); }
inline double wallClock() { return secondsOn(CLOCK_MONOTONIC); }

// The value that `share` of the others lie below.
inline double quantile(std::vector<double> values, double share) {
    std::sort(values.begin(), values.end());
    return values.at(static_cast<size_t>(share * static_cast<double>(values.size() - 1)));
}

inline double median(const std::vector<double>& values) { return quantile(values, 0.5); }

inline double mean(const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

} // namespace bench
