#include "arena/ray_test.h"

#include <algorithm>
#include <optional>

namespace {

constexpr double onSurface = 1e-4 * unitsPerMetre;
constexpr double shortestPiece = 0.05 * unitsPerMetre; // of a line, each way from a crossing
constexpr std::size_t leafSize = 4;

struct Crossing {
    double share; // of the way along the line
    double rise;  // of the whole line, at right angles to the triangle
};

std::optional<Crossing> crossingOf(const Triangle& corners, const Point& from, const Point& to) {
    const Point a(corners[0]);
    const Point b(corners[1]);
    const Point c(corners[2]);
    const Point normal = cross(b - a, c - a);
    const double before = dot(from - a, normal);
    const double after = dot(to - a, normal);
    if (before * after >= 0 ||
        std::min(std::abs(before), std::abs(after)) < onSurface * length(normal)) {
        return std::nullopt;
    }
    // The edges count, so that no line slips along a seam.
    const double share = before / (before - after);
    const Point point = mix(from, to, share);
    if (dot(cross(b - a, point - a), normal) < 0 || dot(cross(c - b, point - b), normal) < 0 ||
        dot(cross(a - c, point - c), normal) < 0) {
        return std::nullopt;
    }
    return Crossing{share, std::abs(before - after) / length(normal)};
}

} // namespace

RayTest::RayTest(std::vector<Triangle> triangles) : triangles_(std::move(triangles)) {
    build(0, triangles_.size());
}

void RayTest::build(std::size_t begin, std::size_t end) {
    Node node{Point(1e30), Point(-1e30), begin, end, 0};
    for (std::size_t index = begin; index < end; ++index) {
        for (const glm::vec3& corner : triangles_[index]) {
            node.min = min(node.min, Point(corner) - onSurface);
            node.max = max(node.max, Point(corner) + onSurface);
        }
    }
    const std::size_t self = nodes_.size();
    nodes_.push_back(node);
    if (end - begin <= leafSize) {
        return;
    }
    const Point size = node.max - node.min;
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
    const std::size_t middle = (begin + end) / 2;
    Triangle* all = triangles_.data();
    std::ranges::nth_element(all + begin, all + middle, all + end, {},
                             [&](const Triangle& t) { return (t[0] + t[1] + t[2])[axis]; });
    build(begin, middle);
    nodes_[self].second = nodes_.size();
    build(middle, end);
}

template <class Counts>
bool RayTest::anyCrossing(std::size_t index, const Point& from, const Point& to,
                          const Counts& counts) const {
    const Node& node = nodes_[index];
    const Point toMin = (node.min - from) / (to - from);
    const Point toMax = (node.max - from) / (to - from);
    const Point enters = min(toMin, toMax);
    const Point leaves = max(toMin, toMax);
    if (std::max({0.0, enters.x, enters.y, enters.z}) >
        std::min({1.0, leaves.x, leaves.y, leaves.z})) {
        return false;
    }
    if (node.second != 0) {
        return anyCrossing(index + 1, from, to, counts) ||
               anyCrossing(node.second, from, to, counts);
    }
    return std::any_of(triangles_.data() + node.begin, triangles_.data() + node.end,
                       [&](const Triangle& t) {
                           const auto crossing = crossingOf(t, from, to);
                           return crossing && counts(*crossing);
                       });
}

bool RayTest::crosses(const Point& from, const Point& to) const {
    return anyCrossing(0, from, to, [](const Crossing&) { return true; });
}

// Each crossing is judged by the piece of the line around it, since a taut route may graze one edge
// on its left and the next on its right.
bool RayTest::passesThrough(const Point& from, const Point& to) const {
    return anyCrossing(0, from, to, [&](const Crossing& crossing) {
        const double reach =
            std::max(shortestPiece / distance(from, to), 4 * onSurface / crossing.rise);
        const Point start = mix(from, to, std::max(crossing.share - reach, 0.0));
        const Point end = mix(from, to, std::min(crossing.share + reach, 1.0));
        const Point along = normalize(to - from);
        const Point u =
            normalize(cross(along, std::abs(along.z) < 0.9 ? Point(0, 0, 1) : Point(1, 0, 0)));
        const Point v = cross(along, u);
        return std::ranges::all_of(std::array{u, u + v, v, v - u, -u, -u - v, -v, u - v},
                                   [&](const Point& way) {
                                       const Point shift = normalize(way) * onSurface;
                                       return crosses(start + shift, end + shift);
                                   });
    });
}

bool RayTest::hasRoom(const Point& centre, double radius) const {
    for (int index = 0; index < 27; ++index) {
        const Point way(glm::ivec3(index % 3, index / 3 % 3, index / 9) - 1);
        const double squared = dot(way, way);
        if ((squared == 1 || squared == 3) && crosses(centre, centre + normalize(way) * radius)) {
            return false;
        }
    }
    return true;
}
