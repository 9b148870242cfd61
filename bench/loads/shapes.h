// The triangles that the loads' levels are made of. Lengths are in metres.
#pragma once

#include "world/storey.h"

#include <functional>

namespace bench {

inline constexpr double storeyHeight = 3;
// Every doorway is in the middle of its wall.
inline constexpr double doorwayStart = 2.4, doorwayWidth = 1.2, doorwayHeight = 2.1;

struct Triangles {
    std::vector<glm::vec3> vertices;
    std::vector<uint32_t> indices;

    Triangles& addBox(Point low, Point high);
    // A grid of quads over a surface whose two parameters run from 0 to 1.
    Triangles& addSheet(int rows, int columns, const std::function<Point(double, double)>& surface);
    // An upright ellipsoid of `detail` squared triangles. `carving` is a share of the radius.
    Triangles& addEllipsoid(Point centre, double radius, double halfHeight, int detail,
                            double carving = 0);
};

// Outer walls above the ground floor have a window in each room, and all others a doorway. The
// first room of each storey has a stairwell.
Triangles makeBuilding(int roomsX, int roomsZ, int storeys);

} // namespace bench
