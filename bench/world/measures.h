// Each measure plays a workload in a world of its own. Times are in seconds, and memory in bytes.
#pragma once

#include "workload.h"

namespace bench {

// The whole walk once the air is refined, in the deterministic mode, which skips no search however
// fast the updates come.
struct Steady {
    double loadCpu = 0;   // until the air is refined
    double updateCpu = 0; // the mean, on all threads, with moving things and background work
    std::vector<double> cpuByFrame; // the running total of that
    double updateWall = 0;
    double readCpu = 0; // of reading every result
    double ray = 0;     // one raw Embree ray
    double sources = 0;
    double routedShare = 0; // of the sources, with a route or a line of sight at the end
    double memory = 0;      // the most that the library counted

    double raysPerSource(double seconds) const { return seconds / sources / ray; }
};
Steady measureSteady(const Workload& workload, uint32_t threads = 1);

// From handing over the triangles, in the default mode, with updates paced as a game's are.
struct Loading {
    size_t triangles = 0;
    double firstRouteWall = 0, firstRouteCpu = 0;
    double refinedCpu = 0; // without the updates made meanwhile
    double memory = 0, residentGrowth = 0;
};
Loading measureLoading(const Workload& workload);

// The same, until the nearest sources' reverb stays within 2 dB of what it settles to.
inline constexpr size_t nearSourceCount = 8;
double measureFirstReverb(const Workload& workload);

// Each update of the walk in the default mode, paced, on the caller's thread.
struct Paced {
    std::vector<double> cpu, wall;
};
Paced measurePaced(const Workload& workload);

struct Queries {
    double pathFind = 0;   // from a source to the listener
    double hear = 0;       // one sound, for all the ears
    double hearNearby = 0; // the same, for a sound that is silent beyond noiseRange
    double ray = 0;
};
inline constexpr int noiseRange = 20; // metres
inline constexpr uint32_t earCount = 50;
Queries measureQueries(const Workload& workload);

// After giving back what has been freed. 0 where the system does not say.
double residentBytes();

} // namespace bench
