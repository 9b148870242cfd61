// Looks for jumps in the model itself. What is heard follows the model at a limited rate, which
// turns any jump into a ramp, so these functions read results that no limiter has touched.
#pragma once

#include <functional>

#include "paths/site.h"

// One quantity of a result, and the most that it may jump.
struct Reading {
    const char* name;
    Vec3 value; // a number is in x
    double mostJump;
};
using Readings = std::vector<Reading>;

struct JumpLimits {
    double decibels = 0.1;
    double degrees = 0.5;
    double blockage = 0.01;
};

// In decibels. What is more than 60 dB down counts as that, since a fade to silence has no end.
Reading levelReading(const char* name, double gain, double mostDecibels);
// A direction, shortened by its spread.
Reading headingReading(const char* name, const Vec3& heading, double mostDegrees);
// The dry level in three bands, the wet level, the direction and the blockage.
Readings readingsOf(const EarshotResult& result, const JumpLimits& limits = {});

// Halves each step along a line for as long as a reading changes over it by more than it may jump.
// A slope, however steep, comes under that limit, but a jump is still there at 10 micrometres.
testing::AssertionResult isContinuous(const Vec3& from, const Vec3& to,
                                      const std::function<Readings(const Vec3&)>& readAt);

// The same for what a listener hears who is put at each point afresh.
testing::AssertionResult isContinuous(Site& site, EarshotSource source, const Vec3& from,
                                      const Vec3& to, const JumpLimits& limits = {});
