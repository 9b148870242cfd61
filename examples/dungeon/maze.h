// An endless grid of rooms. A room owns its north and west walls, and a chunk is two by two rooms.
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include <earshot/base.h>

namespace dungeon {

inline constexpr double roomSize = 8;
inline constexpr double doorWidth = 1.2;
inline constexpr double doorHeight = 2.1;

// A room or a chunk, by its place in the grid.
struct Cell {
    int x = 0, z = 0;

    auto operator<=>(const Cell&) const = default;
};

struct Doorway {
    EarshotVec3 hinge;
    double yaw; // of the shut door, in radians
};

struct ChunkShape {
    std::vector<float> vertices; // from the chunk's origin
    std::vector<std::uint32_t> indices;
    std::vector<Doorway> doorways; // always six
};

Cell chunkOf(Cell room);
EarshotVec3 originOf(Cell chunk);
EarshotVec3 middleOf(Cell room); // at the height of an ear

// The rooms that a door leads to: at least one.
std::vector<Cell> exitsFrom(Cell room);
ChunkShape shapeOf(Cell chunk);

} // namespace dungeon
