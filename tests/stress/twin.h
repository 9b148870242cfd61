#pragma once

#include <string>
#include <vector>

#include <earshot/earshot.hpp>

struct Comparison {
    int results = 0;
    // A search is not exhaustive, so a route found on the way here may be one that it would miss.
    std::vector<std::string> otherRoutes;
};

// Lets a world come to rest, and builds a fresh one from what the API says of it. Expects the same
// rays and statuses from both, and lists the routed results that differ by more than a decibel.
void compareWithFresh(earshot::World& world, Comparison& comparison);

// The value of an environment variable, which makes a test longer or different.
long numberFromEnvironment(const char* name, long otherwise);
