#include "routes/cross_section.h"

#include <numbers>

namespace earshot::detail {
namespace {

// Visits each cut near a point, with its ends relative to that point.
void forCutsNear(const Level& level, const Obstacles& obstacles, const Vec3& point,
                 const Vec3& along, double radius,
                 FunctionRef<void(const Vec3&, const Vec3&)> visit) {
    level.forFacesNear(point, radius, obstacles, [&](const Body& body, std::uint32_t face) {
        if (const auto cut = cutTriangle(body.triangle(face), point, along)) {
            visit(cut->ends[0] - point, cut->ends[1] - point);
        }
    });
}

} // namespace

std::optional<Cut> cutTriangle(const Triangle& triangle, const Vec3& point, const Vec3& normal) {
    const std::array heights{glm::dot(triangle[0] - point, normal),
                             glm::dot(triangle[1] - point, normal),
                             glm::dot(triangle[2] - point, normal)};
    Cut cut{};
    std::size_t count = 0;
    for (std::uint8_t from = 0; from < 3; ++from) {
        const std::size_t to = (from + 1U) % 3;
        if ((heights[from] < 0) != (heights[to] < 0)) {
            const double share = heights[from] / (heights[from] - heights[to]);
            cut.ends[count] = triangle[from] + (triangle[to] - triangle[from]) * share;
            cut.corners[count++] = from;
        }
    }
    return count == 2 ? std::optional(cut) : std::nullopt;
}

std::optional<Wedge> exposedWedge(const Level& level, const Obstacles& obstacles, const Vec3& point,
                                  const Vec3& along, double room) {
    constexpr double pi = std::numbers::pi;
    constexpr double seam = 0.008; // faces that come this near are joined at the edge
    const Vec3 x = perpendicular(along);
    const Vec3 y = glm::cross(along, x);

    std::array<double, 32> angles{};
    std::size_t count = 0;
    const auto addFace = [&](const Vec3& direction) {
        if (count < angles.size()) {
            angles[count++] = std::atan2(glm::dot(direction, y), glm::dot(direction, x));
        }
    };
    forCutsNear(level, obstacles, point, along, seam, [&](const Vec3& a, const Vec3& b) {
        const Vec3 nearest = nearestOnSegment(a, b, Vec3(0));
        if (lengthSquared(nearest) < seam * seam) {
            for (const Vec3& end : {a, b}) {
                if (lengthSquared(end - nearest) > seam * seam) {
                    addFace(end - nearest);
                }
            }
        }
    });
    if (count == 0) {
        return std::nullopt;
    }

    std::sort(angles.begin(), angles.begin() + count);
    double start = angles[count - 1];
    double widest = angles[0] + 2 * pi - start;
    for (std::size_t i = 1; i < count; ++i) {
        if (angles[i] - angles[i - 1] > widest) {
            widest = angles[i] - angles[i - 1];
            start = angles[i - 1];
        }
    }
    if (widest < pi + 0.005) {
        return std::nullopt;
    }
    const Vec3 outward = x * std::cos(start + widest / 2) + y * std::sin(start + widest / 2);

    const Vec3 standing = point + outward * room;
    bool crowded = level.blocked(point + outward * seam, standing, obstacles);
    if (!crowded) {
        const double margin = 0.6 * room;
        forCutsNear(level, obstacles, standing, along, margin, [&](const Vec3& a, const Vec3& b) {
            crowded = crowded || glm::length(nearestOnSegment(a, b, Vec3(0))) < margin;
        });
    }
    return crowded ? std::nullopt : std::optional(Wedge{outward, pi - widest / 2});
}

bool inCrack(const Level& level, const Obstacles& obstacles, const Vec3& point, const Vec3& along,
             const Vec3& outward, double width) {
    const auto pinchedAt = [&](const Vec3& centre) {
        bool pinched = false;
        forCutsNear(level, obstacles, centre, along, width, [&](const Vec3& a, const Vec3& b) {
            // The cut's nearest point, and a step from there each way, in case it starts beside us.
            const Vec3 nearest = nearestOnSegment(a, b, Vec3(0));
            for (const Vec3& end : {nearest, a, b}) {
                const double step =
                    std::min(1.0, width / 4 / (glm::distance(end, nearest) + 1e-12));
                const Vec3 probe = nearest + (end - nearest) * step;
                const double distance = glm::length(probe);
                pinched = pinched ||
                          (distance < width && glm::dot(probe, outward) > 0.1 * distance + 2e-4);
            }
        });
        return pinched;
    };
    return pinchedAt(point) && pinchedAt(point + along * (2 * width)) &&
           pinchedAt(point - along * (2 * width));
}

} // namespace earshot::detail
