// The same walk in Steam Audio, through its Embree back end, on one thread.
#pragma once

#include "world/workload.h"

namespace bench {

// Seconds of CPU, and bytes. A simulation's time is for one source and one update.
struct SteamAudioCost {
    int probes = 0;
    double bake = 0;
    double residentGrowth = 0;
    double oneRay = 0;     // occlusion by one ray, and transmission through four walls
    double volumetric = 0; // occlusion by eight samples, and transmission through two walls
    double pathing = 0;    // validated, with alternatives
    double pathingWithDoors = 0;
    // Traced live for 32 sources with 4,096 rays, for a parametric reverb, which is its cheapest.
    double reflections = 0;     // 4 bounces
    double longReflections = 0; // 16 bounces
    double routedShare = 0;     // of the sources, with no doors
    double ray = 0;             // one raw Embree ray
};

// The workload's objects are the doors, which are put in after the bake, and stay shut.
SteamAudioCost measureSteamAudio(const Workload& workload);

} // namespace bench
