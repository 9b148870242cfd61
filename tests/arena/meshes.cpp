#include "arena/meshes.h"

namespace {

constexpr int patchSteps = 4;        // quads along each side of a Bezier patch
constexpr double mapReach = 1 << 17; // no map is larger
constexpr double cornerGrid = 1024;  // steps a unit, so that a brush's faces agree on its corners

void addTriangle(Mesh& mesh, const Triangle& corners, Bsp::Index shader) {
    mesh.triangles.push_back(corners);
    mesh.shaders.push_back(static_cast<std::uint16_t>(shader));
}

bool isSolid(const Bsp& map, Bsp::Index shader) {
    return (map.shaders.at(shader).contents & Bsp::solidContents) != 0;
}

// A face's control points make a grid of quadratic patches, each 3 by 3, that share their borders.
void addPatches(Mesh& mesh, const Bsp& map, const Bsp::Face& face) {
    const auto weights = [](int step) {
        const double t = static_cast<double>(step) / patchSteps;
        return std::array{(1 - t) * (1 - t), 2 * t * (1 - t), t * t};
    };
    const auto pointAt = [&](int column, int row) {
        const int left = std::min(column / patchSteps * 2, face.patchWidth - 3);
        const int top = std::min(row / patchSteps * 2, face.patchHeight - 3);
        const auto across = weights(column - left / 2 * patchSteps);
        const auto down = weights(row - top / 2 * patchSteps);
        Point sum(0);
        for (int index = 0; index < 9; ++index) {
            const int control = (top + index / 3) * face.patchWidth + left + index % 3;
            sum += Point(map.vertices.at(face.vertices.first + control).position) *
                   (across[index % 3] * down[index / 3]);
        }
        return glm::vec3(sum);
    };
    for (int row = 0; row < face.patchHeight / 2 * patchSteps; ++row) {
        for (int column = 0; column < face.patchWidth / 2 * patchSteps; ++column) {
            const glm::vec3 right = pointAt(column + 1, row);
            const glm::vec3 below = pointAt(column, row + 1);
            addTriangle(mesh, {pointAt(column, row), below, right}, face.shader);
            addTriangle(mesh, {right, below, pointAt(column + 1, row + 1)}, face.shader);
        }
    }
}

// The part of a convex polygon that is behind a plane.
std::vector<Point> clipped(const std::vector<Point>& polygon, const Bsp::Plane& plane) {
    std::vector<Point> kept;
    for (std::size_t index = 0; index < polygon.size(); ++index) {
        const Point& from = polygon[index];
        const Point& to = polygon[(index + 1) % polygon.size()];
        const double before = plane.height(from);
        const double after = plane.height(to);
        if (before <= 0) {
            kept.push_back(from);
        }
        if (before * after < 0) {
            kept.push_back(mix(from, to, before / (before - after)));
        }
    }
    return kept;
}

// A brush is what lies behind all of its planes, so a side is a large square cut by the others.
void addSide(Mesh& mesh, const Bsp& map, const Bsp::Brush& brush, Bsp::Index side) {
    const auto planeOf = [&](Bsp::Index index) {
        return map.planes.at(map.sides.at(brush.sides.first + index).plane);
    };
    const Point normal(planeOf(side).normal);
    const Point centre = normal * (planeOf(side).distance / dot(normal, normal));
    const Point aside = std::abs(normal.z) < 0.9 ? Point(0, 0, 1) : Point(1, 0, 0);
    const Point u = normalize(cross(normal, aside)) * mapReach;
    const Point v = cross(u, normal);
    std::vector<Point> polygon{centre + u, centre + v, centre - u, centre - v};
    for (Bsp::Index other = 0; other < brush.sides.count; ++other) {
        if (other != side) {
            polygon = clipped(polygon, planeOf(other));
        }
    }
    const auto corner = [&](std::size_t index) {
        return glm::vec3(round(polygon[index] * cornerGrid) / cornerGrid);
    };
    for (std::size_t index = 2; index < polygon.size(); ++index) {
        const Triangle corners{corner(0), corner(index - 1), corner(index)};
        // The map's compiler adds planes that only touch an edge.
        if (cross(corners[1] - corners[0], corners[2] - corners[0]) != glm::vec3(0)) {
            addTriangle(mesh, corners, brush.shader);
        }
    }
}

} // namespace

Mesh drawnMesh(const Bsp& map) {
    Mesh mesh;
    for (Bsp::Index index = 0; index < map.world.faces.count; ++index) {
        const Bsp::Face& face = map.faces.at(map.world.faces.first + index);
        if (!isSolid(map, face.shader) ||
            (map.shaders[face.shader].flags & (Bsp::skyFlag | Bsp::noDrawFlag)) != 0) {
            continue;
        }
        if (face.type == Bsp::patchFace) {
            addPatches(mesh, map, face);
            continue;
        }
        const auto corner = [&](Bsp::Index entry) {
            const Bsp::Index vertex = map.indices.at(face.indices.first + entry);
            return map.vertices.at(face.vertices.first + vertex).position;
        };
        for (Bsp::Index entry = 0; entry + 2 < face.indices.count; entry += 3) {
            addTriangle(mesh, {corner(entry), corner(entry + 1), corner(entry + 2)}, face.shader);
        }
    }
    return mesh;
}

Mesh collisionMesh(const Bsp& map) {
    Mesh mesh;
    for (Bsp::Index index = 0; index < map.world.brushes.count; ++index) {
        const Bsp::Brush& brush = map.brushes.at(map.world.brushes.first + index);
        for (Bsp::Index side = 0; isSolid(map, brush.shader) && side < brush.sides.count; ++side) {
            addSide(mesh, map, brush, side);
        }
    }
    for (Bsp::Index index = 0; index < map.world.faces.count; ++index) {
        const Bsp::Face& face = map.faces.at(map.world.faces.first + index);
        if (face.type == Bsp::patchFace && isSolid(map, face.shader)) {
            addPatches(mesh, map, face);
        }
    }
    return mesh;
}
