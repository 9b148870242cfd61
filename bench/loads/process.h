// What this process is using. Only Linux says, through /proc.
#pragma once

#include "clock.h"

namespace bench {

// In seconds, on every thread but the caller's.
inline double backgroundCpu() { return processCpu() - threadCpu(); }
// True if any thread but the main one is running, or waiting for a core.
bool isBackgroundBusy();

double residentMebibytes();
double peakResidentMebibytes();

} // namespace bench
