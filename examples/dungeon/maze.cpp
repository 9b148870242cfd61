#include "maze.h"

#include <numbers>

namespace dungeon {
namespace {

constexpr double roomHeight = 3;
constexpr double halfWall = 0.15;

enum class Side { North, West };

// Each chunk has one solid north wall and one solid west wall, in different rooms.
bool hasDoor(Cell room, Side side) {
    const Cell chunk = chunkOf(room);
    const std::uint32_t hash = (static_cast<std::uint32_t>(chunk.x) * 73856093u ^
                                static_cast<std::uint32_t>(chunk.z) * 19349663u) *
                               2654435761u;
    const std::uint32_t north = hash >> 30;
    const std::uint32_t west = (north + 1 + (hash >> 16) % 3) % 4;
    return static_cast<std::uint32_t>((room.x & 1) + 2 * (room.z & 1)) !=
           (side == Side::North ? north : west);
}

void addBox(ChunkShape& shape, EarshotVec3 min, EarshotVec3 max) {
    const auto first = static_cast<std::uint32_t>(shape.vertices.size() / 3);
    for (int corner = 0; corner < 8; ++corner) {
        shape.vertices.push_back(static_cast<float>((corner & 1) != 0 ? max.x : min.x));
        shape.vertices.push_back(static_cast<float>((corner & 2) != 0 ? max.y : min.y));
        shape.vertices.push_back(static_cast<float>((corner & 4) != 0 ? max.z : min.z));
    }
    for (const std::uint32_t index : {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                      2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6}) {
        shape.indices.push_back(first + index);
    }
}

void addWall(ChunkShape& shape, Cell room, Side side) {
    const double x = (room.x & 1) * roomSize;
    const double z = (room.z & 1) * roomSize;
    const auto at = [&](double along, double up, double across) {
        return side == Side::North ? EarshotVec3{x + along, up, z + across}
                                   : EarshotVec3{x + across, up, z + along};
    };
    if (!hasDoor(room, side)) {
        addBox(shape, at(0, 0, -halfWall), at(roomSize, roomHeight, halfWall));
        return;
    }
    const double left = (roomSize - doorWidth) / 2;
    const double right = left + doorWidth;
    addBox(shape, at(0, 0, -halfWall), at(left, roomHeight, halfWall));
    addBox(shape, at(left, doorHeight, -halfWall), at(right, roomHeight, halfWall));
    addBox(shape, at(right, 0, -halfWall), at(roomSize, roomHeight, halfWall));

    const EarshotVec3 origin = originOf(chunkOf(room));
    const EarshotVec3 hinge = at(left, 0, 0);
    shape.doorways.push_back({{origin.x + hinge.x, 0, origin.z + hinge.z},
                              side == Side::North ? 0 : -std::numbers::pi / 2});
}

} // namespace

Cell chunkOf(Cell room) { return {room.x >> 1, room.z >> 1}; }

EarshotVec3 originOf(Cell chunk) { return {2 * roomSize * chunk.x, 0, 2 * roomSize * chunk.z}; }

EarshotVec3 middleOf(Cell room) {
    return {(room.x + 0.5) * roomSize, 1.7, (room.z + 0.5) * roomSize};
}

std::vector<Cell> exitsFrom(Cell room) {
    std::vector<Cell> exits;
    const Cell east{room.x + 1, room.z};
    const Cell south{room.x, room.z + 1};
    if (hasDoor(east, Side::West)) {
        exits.push_back(east);
    }
    if (hasDoor(south, Side::North)) {
        exits.push_back(south);
    }
    if (hasDoor(room, Side::North)) {
        exits.push_back({room.x, room.z - 1});
    }
    if (hasDoor(room, Side::West)) {
        exits.push_back({room.x - 1, room.z});
    }
    return exits;
}

ChunkShape shapeOf(Cell chunk) {
    ChunkShape shape;
    addBox(shape, {0, -0.3, 0}, {2 * roomSize, 0, 2 * roomSize});
    addBox(shape, {0, roomHeight, 0}, {2 * roomSize, roomHeight + 0.3, 2 * roomSize});
    for (int corner = 0; corner < 4; ++corner) {
        const Cell room{2 * chunk.x + corner % 2, 2 * chunk.z + corner / 2};
        addWall(shape, room, Side::North);
        addWall(shape, room, Side::West);
    }
    return shape;
}

} // namespace dungeon
