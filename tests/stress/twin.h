#pragma once

#include <functional>

#include <earshot/earshot.hpp>

// What the API does not tell about a world that has been played in.
struct History {
    EarshotVec3 origin{}; // the sum of its shifts
    // A listener's reverb is mapped on a grid that goes along with the solids that move round it,
    // and stays where they leave it. Another grid gives other sampling errors, so reverb is then
    // not compared.
    bool solidsMoved = false;
    std::function<void()> runJobs = [] {}; // those that wait at its host
};

// Lets a world come to rest, builds a fresh one from what the API says of it, and expects the same
// results from both. Gives the number of results.
std::size_t compareWithFresh(earshot::World& world, const History& history = {});

// The value of an environment variable, which makes a test longer or different.
long numberFromEnvironment(const char* name, long otherwise);
