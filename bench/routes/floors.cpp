#include "floors.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <stdexcept>

namespace bench {
namespace {

constexpr double lowest = 1, highest = 2; // metres above the floor
constexpr double headroom = 0.1;          // metres
constexpr double steepestFloor = 0.7;     // the cosine of 45 degrees
constexpr size_t mostLinesPerPlace = 100;

// Where an upright line meets a face.
struct Crossing {
    double height;
    bool isFloor;
};

Point vertexOf(const earshot::scene::Mesh& mesh, size_t index) {
    return {mesh.vertices[3 * index], mesh.vertices[3 * index + 1], mesh.vertices[3 * index + 2]};
}

// Of nearly all the vertices, so that a vast ground plane does not draw the places off the level.
std::pair<double, double> spanOf(const earshot::scene::Mesh& mesh, size_t axis) {
    std::vector<float> values;
    for (size_t i = axis; i < mesh.vertices.size(); i += 3) {
        values.push_back(mesh.vertices[i]);
    }
    std::ranges::sort(values);
    const size_t outliers = values.size() / 200;
    return {values[outliers], values[values.size() - 1 - outliers]};
}

// From the lowest up.
std::vector<Crossing> crossingsAt(const earshot::scene::Mesh& mesh, double x, double z) {
    std::vector<Crossing> crossings;
    const Point foot(x, 0, z);
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        const Point a = vertexOf(mesh, mesh.indices[i]) - foot;
        const Point b = vertexOf(mesh, mesh.indices[i + 1]) - foot;
        const Point c = vertexOf(mesh, mesh.indices[i + 2]) - foot;
        const Point normal = glm::cross(b - a, c - a);
        const auto inside = [&](const Point& from, const Point& to) {
            return glm::cross(from, to).y * normal.y > 0;
        };
        if (inside(a, b) && inside(b, c) && inside(c, a)) {
            crossings.push_back(
                {glm::dot(a, normal) / normal.y, normal.y > steepestFloor * glm::length(normal)});
        }
    }
    std::ranges::sort(crossings, {}, &Crossing::height);
    return crossings;
}

} // namespace

std::vector<Point> placesAboveFloors(const earshot::scene::Mesh& mesh, size_t count, Dice& dice) {
    if (mesh.indices.empty()) {
        throw std::runtime_error("the mesh has no triangles");
    }
    const auto [west, east] = spanOf(mesh, 0);
    const auto [north, south] = spanOf(mesh, 2);
    std::vector<Point> places;
    for (size_t line = 0; places.size() < count; ++line) {
        if (line > mostLinesPerPlace * count) {
            throw std::runtime_error("the mesh has too little floor");
        }
        const double x = dice.between(west, east);
        const double z = dice.between(north, south);
        const std::vector<Crossing> crossings = crossingsAt(mesh, x, z);
        for (size_t i = 0; i < crossings.size(); ++i) {
            const double y = crossings[i].height + dice.between(lowest, highest);
            if (crossings[i].isFloor &&
                (i + 1 == crossings.size() || crossings[i + 1].height > y + headroom)) {
                places.emplace_back(x, y, z);
            }
        }
    }
    // The storeys of one line would otherwise be neighbours in the list.
    for (size_t i = places.size(); i > 1; --i) {
        std::swap(places[i - 1], places[dice.below(i)]);
    }
    places.resize(count);
    return places;
}

} // namespace bench
