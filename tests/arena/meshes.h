// The two meshes that a game might make of a Quake 3 map.
#pragma once

#include "arena/bsp.h"

// Clockwise as seen from the front, as in the file.
using Triangle = std::array<glm::vec3, 3>;

struct Mesh {
    std::vector<Triangle> triangles;
    std::vector<std::uint16_t> shaders; // of each triangle
};

// The solid surfaces that are drawn. It is open at the sky, and wherever the player cannot see.
Mesh drawnMesh(const Bsp& map);
// Every solid brush as a closed solid, and the curved patches. The brushes touch and overlap, and
// they seal the map.
Mesh collisionMesh(const Bsp& map);
