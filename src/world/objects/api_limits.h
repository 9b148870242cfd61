// What the API refuses. docs/limits.md repeats these for users.
#pragma once

#include <cstddef>

namespace earshot::detail::limits {

inline constexpr double coordinate = 1e7; // metres from the first origin, along any axis
inline constexpr double length = 1e9;     // metres; longer lengths are clamped to this
inline constexpr double timeStep = 3600;  // seconds; longer steps are clamped to this
inline constexpr double gain = 1e6;
inline constexpr double environmentPriority = 1e6; // and its negative
inline constexpr double curveGain = 1e3;
inline constexpr double scale = 1e6;        // and its inverse
inline constexpr double sourceRadius = 1e4; // metres
inline constexpr double surfaceDepth = 2;   // metres
inline constexpr double diffraction = 4;    // the setting's strength, and a source's scale

inline constexpr std::size_t things = 1'000'000; // of each kind, in one world
inline constexpr std::size_t meshTriangles = 100'000'000;
inline constexpr std::size_t meshVertices = 3 * meshTriangles;
inline constexpr std::size_t meshMaterials = 65'536;
inline constexpr std::size_t points = 65'536; // of a curve or a polygon
inline constexpr std::size_t ignoredObjects = 4096;
inline constexpr std::size_t nameBytes = 4096;
inline constexpr std::size_t threads = 64;

} // namespace earshot::detail::limits
