#include "voxels/open_ground.h"

#include <tuple>

#include "base/disjoint_sets.h"
#include "base/sort.h"
#include "geometry/faces_in.h"

namespace earshot::detail {

namespace {

Vec3 normalOf(const Triangle& t) { return unitOr(glm::cross(t[1] - t[0], t[2] - t[0]), Vec3(0)); }

} // namespace

bool gatherAlikeSlopes(const Level& level, std::uint32_t layers, const Bounds& region,
                       std::size_t most, Vector<Triangle>& faces) {
    constexpr double leastCosine = 0.75; // 41 degrees
    constexpr double ofTwiceThat = 2 * leastCosine * leastCosine - 1;
    const auto cosineToFirst = [&](const Triangle& face) {
        return std::abs(glm::dot(normalOf(faces.front()), normalOf(face)));
    };
    faces.clear();
    // Stop early if two faces differ by twice the limit: no face can be within the limit of both.
    if (anyMappedFaceIn(level, layers, region, [&](const Triangle& face) {
            faces.push_back(face);
            return faces.size() > most || cosineToFirst(face) < ofTwiceThat;
        })) {
        return false;
    }
    // The ray tracers visit faces in different orders, so choose the reference face by position.
    const auto first = std::ranges::min_element(faces, {}, [](const Triangle& face) {
        const Vec3 sum = face[0] + face[1] + face[2];
        return std::tuple(sum.x, sum.y, sum.z);
    });
    if (first != faces.end()) {
        std::swap(*first, faces.front());
    }
    return std::ranges::all_of(
        faces, [&](const Triangle& face) { return cosineToFirst(face) >= leastCosine; });
}

bool isFlat(std::span<const Triangle> triangles) {
    constexpr double leastCosine = 0.99999;
    return std::ranges::all_of(triangles, [&](const Triangle& triangle) {
        return std::abs(glm::dot(normalOf(triangle), normalOf(triangles[0]))) > leastCosine;
    });
}

bool isOpenGround(std::span<const Triangle> triangles, const Bounds& region) {
    const Vec3 up = normalOf(triangles[0]);
    struct Side {
        bool under;
        std::array<double, 3> from, to;
        std::uint32_t triangle;
        auto key() const { return std::tie(under, from, to); }
    };
    Vector<Side> sides;
    Vector<std::uint8_t> under(triangles.size());
    for (std::uint32_t index = 0; index < triangles.size(); ++index) {
        const Triangle& triangle = triangles[index];
        const Vec3 normal = normalOf(triangle);
        under[index] = glm::dot(normal, up) < 0 ? 1 : 0;
        if (under[index] != 0 && glm::dot(normal, triangles[0][0] - triangle[0]) > 0) {
            return false; // a floor and a ceiling, with air between
        }
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const Vec3& a = triangle[corner];
            const Vec3& b = triangle[(corner + 1) % 3];
            if (region.touchedBy(a, b)) {
                const std::array from{a.x, a.y, a.z};
                const std::array to{b.x, b.y, b.z};
                sides.push_back({under[index] != 0, std::min(from, to), std::max(from, to), index});
            }
        }
    }

    sortItems(sides, [](const Side& a, const Side& b) { return a.key() < b.key(); });
    DisjointSets surfaces(triangles.size());
    for (std::size_t i = 0; i < sides.size(); i += 2) {
        if (i + 1 == sides.size() || sides[i].key() != sides[i + 1].key()) {
            return false;
        }
        surfaces.join(sides[i].triangle, sides[i + 1].triangle);
    }
    std::array<int, 2> layers{};
    for (std::uint32_t index = 0; index < triangles.size(); ++index) {
        layers[under[index]] += surfaces.find(index) == index ? 1 : 0;
    }
    return layers[0] <= 1 && layers[1] <= 1;
}

} // namespace earshot::detail
