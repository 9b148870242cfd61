#pragma once

#include <earshot/earshot.hpp>

// Lets a world come to rest, builds a fresh one from what the API says of it, and expects the same
// results from both. Returns how many results it compared.
int expectSameAsFresh(earshot::World& world);

// The value of an environment variable, which makes a test longer or different.
long numberFromEnvironment(const char* name, long otherwise);
