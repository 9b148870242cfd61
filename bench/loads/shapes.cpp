#include "shapes.h"

#include <array>
#include <numbers>

namespace bench {
namespace {

constexpr double wallThickness = 0.2, ceilingThickness = 0.2, foundationDepth = 0.3;
constexpr double sillHeight = 1;
constexpr double stairwellWidth = 2, stairwellLength = 4;

// One room's length of wall, from `corner` in the direction `along`.
void addWall(Triangles& building, Point corner, Point along, bool window) {
    const Point across = wallThickness / 2 * Point(along.z, 0, along.x);
    const auto addPiece = [&](double start, double end, double bottom, double top) {
        building.addBox(corner + start * along + Point(0, bottom, 0) - across,
                        corner + end * along + Point(0, top, 0) + across);
    };
    constexpr double doorwayEnd = doorwayStart + doorwayWidth;
    addPiece(0, doorwayStart, 0, storeyHeight);
    addPiece(doorwayEnd, roomSide, 0, storeyHeight);
    addPiece(doorwayStart, doorwayEnd, doorwayHeight, storeyHeight);
    if (window) {
        addPiece(doorwayStart, doorwayEnd, 0, sillHeight);
    }
}

} // namespace

Triangles& Triangles::addBox(Point low, Point high) {
    // Bits 0, 1 and 2 of a corner's number choose its x, y and z.
    constexpr std::array<uint32_t, 36> faces{0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                             2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    for (const uint32_t corner : faces) {
        indices.push_back(static_cast<uint32_t>(vertices.size()) + corner);
    }
    for (const double z : {low.z, high.z}) {
        for (const double y : {low.y, high.y}) {
            vertices.emplace_back(low.x, y, z);
            vertices.emplace_back(high.x, y, z);
        }
    }
    return *this;
}

Triangles& Triangles::addSheet(int rows, int columns,
                               const std::function<Point(double, double)>& surface) {
    for (int row = 0; row <= rows; ++row) {
        for (int column = 0; column <= columns; ++column) {
            const auto here = static_cast<uint32_t>(vertices.size());
            const uint32_t below = here + columns + 1;
            vertices.emplace_back(
                surface(static_cast<double>(row) / rows, static_cast<double>(column) / columns));
            if (row < rows && column < columns) {
                indices.insert(indices.end(), {here, here + 1, below, here + 1, below + 1, below});
            }
        }
    }
    return *this;
}

Triangles& Triangles::addEllipsoid(Point centre, double radius, double halfHeight, int detail,
                                   double carving) {
    constexpr int wavesRound = 5, halfWavesDown = 9;
    return addSheet(detail / 2, detail, [=](double u, double v) {
        const double down = std::numbers::pi * u;
        const double round = 2 * std::numbers::pi * v;
        const double relief = std::sin(wavesRound * round) * std::sin(halfWavesDown * down);
        const double out = radius * std::sin(down) * (1 + carving * relief);
        return centre +
               Point(out * std::cos(round), halfHeight * std::cos(down), out * std::sin(round));
    });
}

Triangles makeBuilding(int roomsX, int roomsZ, int storeys) {
    const double width = roomsX * roomSide;
    const double depth = roomsZ * roomSide;
    Triangles building;
    for (int storey = 0; storey < storeys; ++storey) {
        for (int x = 0; x <= roomsX; ++x) {
            for (int z = 0; z <= roomsZ; ++z) {
                const Point corner(x * roomSide, storey * storeyHeight, z * roomSide);
                if (x < roomsX) {
                    addWall(building, corner, {1, 0, 0}, storey > 0 && z % roomsZ == 0);
                }
                if (z < roomsZ) {
                    addWall(building, corner, {0, 0, 1}, storey > 0 && x % roomsX == 0);
                }
            }
        }
        const double top = (storey + 1) * storeyHeight;
        const double ceiling = top - ceilingThickness;
        const double opening = storey + 1 < storeys ? stairwellLength : 0;
        building.addBox({stairwellWidth, ceiling, 0}, {width, top, depth});
        building.addBox({0, ceiling, opening}, {stairwellWidth, top, depth});
    }
    building.addBox({0, -foundationDepth, 0}, {width, 0, depth});
    return building;
}

} // namespace bench
