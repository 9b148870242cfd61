// The benchmark's own level: three storeys of 6 m rooms, with doorways, hatches, pillars and balls.
#pragma once

#include "workload.h"

namespace bench {

struct OfficeOptions {
    int rooms = 8; // along each side
    size_t sources = 1024;
    bool turned = false; // at an angle to the axes, which suits neither voxels nor ray trees
    bool doors = false;  // in a tenth of the doorways; one door in seven swings
};

// The listener walks, and so does one source in ten.
Workload makeOffice(const OfficeOptions& options);

} // namespace bench
