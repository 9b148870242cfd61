// The most that the readers take. docs/limits.md states these.
#pragma once

#include <cstddef>

namespace earshot::scene::limits {

constexpr size_t sceneBytes = size_t{64} << 20;
constexpr size_t meshBytes = size_t{1} << 30;
constexpr size_t recordingBytes = size_t{1} << 30;
constexpr size_t jsonValues = 4'000'000;
constexpr size_t jsonNesting = 64;
constexpr size_t fbxNesting = 1000;   // of records, and of nodes
constexpr size_t fbxCopies = 100'000; // of nodes that have several parents
constexpr size_t meshTriangles = 20'000'000;
constexpr size_t meshVertices = 3 * meshTriangles;
constexpr size_t meshMaterials = 65'535;
constexpr size_t concaveCorners = 4096;
constexpr size_t sceneTriangles = 100'000'000;
constexpr size_t listEntries = 100'000; // of sources, objects, materials or environments
constexpr double coordinate = 1e7;
constexpr double scale = 1e6; // and its inverse
constexpr double seconds = 86'400;
constexpr double rate = 10'000;

} // namespace earshot::scene::limits
