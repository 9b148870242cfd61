// Scenes to and from their JSON files. Every failure throws Error.
#pragma once

#include "scene/error.h"
#include "scene/recording.h"

namespace earshot::scene {

// Reads the scene file and its recording: a Player opens the other files that it names.
Scene loadScene(const std::string& path);
// The scene file alone, from its bytes; `path` is for messages and relative paths.
Scene parseScene(std::string bytes, const std::string& path);

// Replaces the file whole or not at all. Relative paths are rewritten for its folder.
void saveScene(const Scene& scene, const std::string& path);
std::string formatScene(const Scene& scene);
// Throws if the tools would take the path for a mesh. A dump may have any name, as in release 1.0.
void requireSceneName(const std::string& path);
// With its relative paths as a file at `path` would have them.
Scene withPathsFor(Scene scene, const std::string& path);

// One entry or section as JSON on one line, for a recording. Reading keeps the subject of `into`.
std::string formatDefinition(const Definition& definition);
void parseDefinition(std::string json, Definition& into);

// A path written in the scene, as one that can be opened.
std::string resolvePath(const Scene& scene, const std::string& written);

// Throws if `output` is the scene's file, or one that it names.
void refuseToOverwrite(const Scene& scene, const std::string& output);

} // namespace earshot::scene
