// What the fuzzers of files share. A reader may refuse its input with a scene::Error. Any other
// exception, and any broken promise, ends the program, which libFuzzer reports.
#pragma once

#include "scene/player.h"

#include <string_view>

namespace earshot::fuzz {

void require(bool holds, const char* promise);

// Returns whether `work` accepted its input.
bool accepts(const std::function<void()>& work);

// A path in a temporary folder that lasts as long as the program.
std::string scratchPath(const std::string& name);
// Returns the file's path.
std::string writeScratch(const std::string& name, std::string_view bytes);
// Writes "level.obj", which has two named nodes and materials, and returns its name.
const std::string& levelMesh();

// Reads a mesh file, takes it whole and by its nodes' names, and checks the triangles.
void checkMeshFile(const std::string& path);

// Whether an update could map a large volume of air. That is slow, and the API's fuzzer covers it.
bool mapsMuchAir(const scene::Scene& scene);
// Every listener's gains must be finite.
void checkResults(const scene::Player& player);

} // namespace earshot::fuzz
