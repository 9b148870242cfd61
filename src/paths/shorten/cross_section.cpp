#include "paths/shorten/cross_section.h"

#include <bit>
#include <numbers>

#include "base/sort.h"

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

constexpr double sectorsPerRadian = 32 / std::numbers::pi;

double sectorOf(const Vec3& direction, const Vec3& along) {
    const Vec3 x = perpendicular(along);
    return 32 + sectorsPerRadian *
                    std::atan2(glm::dot(direction, glm::cross(along, x)), glm::dot(direction, x));
}

bool mayBeBars(Slice& slice, double size) {
    for (std::size_t line = 0; line < slice.lines().size(); ++line) {
        if (slice.isSlim(line, size)) {
            return true;
        }
    }
    return false;
}

// Returns a bit for each of 64 directions around an edge that has a surface within `width` metres.
// A gap beside a bar that is not much wider than the gap is part of a grille, and counts as open.
std::uint64_t sectorsTaken(const Level& level, const Obstacles& obstacles, const Vec3& point,
                           const Vec3& along, double width, Slice& slice) {
    constexpr double attachedWithin = 1e-3; // metres
    constexpr double widestBarInGaps = 3;
    auto disc = Slice::Disc::across(point, along, width);
    slice.cut(level, obstacles, disc);
    // If there is a gap beside a possible bar, cut a wider slice to see the whole bar.
    if (const double gap = slice.lines().empty() ? 0 : slice.lines().back().distance;
        gap >= attachedWithin && mayBeBars(slice, widestBarInGaps * gap)) {
        disc.radius = std::max(width, (1 + widestBarInGaps) * gap);
        slice.cut(level, obstacles, disc);
    }
    const std::span<const Slice::Line> lines = slice.lines();
    std::uint64_t sectors = 0;
    const auto take = [&](const Vec2& direction) {
        if (glm::length(direction) >= attachedWithin) {
            sectors |= std::uint64_t{1}
                       << (static_cast<unsigned>(sectorOf(disc.offsetOf(direction), along)) & 63U);
        }
    };
    for (std::size_t index = 0; index < lines.size() && lines[index].distance < width; ++index) {
        const Slice::Line& line = lines[index];
        const double bar = widestBarInGaps * line.distance;
        if (line.distance < attachedWithin) {
            // A face that touches the point blocks the directions along that face.
            take(line.from - line.nearest);
            take(line.to - line.nearest);
        } else if (!slice.isSlim(0, bar) && !slice.isSlim(index, bar)) {
            take(line.nearest);
        }
    }
    return sectors;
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
    constexpr double seam = 0.008; // faces within this many metres are joined at the edge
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

    sortItems(std::span(angles).first(count));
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

bool CrackDetector::inCrack(const Level& level, const Obstacles& obstacles, const Edge& edge,
                            double t, const Vec3& outward, double width) {
    // Test only the sectors well inside the half plane on the path's free side.
    constexpr int freeSectors = 28;
    const auto first =
        static_cast<int>(std::lround(sectorOf(outward, edge.along))) - freeSectors / 2;
    const std::uint64_t free = std::rotl((std::uint64_t{1} << freeSectors) - 1, first);

    const double stretches = std::ceil(edge.length / (4 * width) + 1e-3);
    const double stretch =
        std::clamp(std::floor(t / (edge.length + 1e-9) * stretches), 0.0, stretches - 1);
    const Vec3 point = edge.origin + edge.along * ((stretch + 0.5) / stretches * edge.length);
    // Ignore doors, whose gaps are charged with the door's loss, and slim movers such as people.
    const Obstacles solids{.layers = obstacles.layers, .moving = obstacles.moving, .slim = false};
    const bool nearMover =
        solids.moving && level.hasMovingSolids() &&
        level.anyObstacleNear(Bounds{point, point}.grown(3 * width),
                              {.layers = solids.layers, .resting = false, .slim = false},
                              [](const Body&, Role) { return true; });
    const std::uint64_t version = nearMover ? ~level.version() : level.restingVersion();
    const auto narrow = [&](double shift) {
        const Vec3 at = point + edge.along * shift;
        const std::uint64_t key =
            hashOf(version << 32U | solids.layers,
                   {at.x, at.y, at.z, edge.along.x, edge.along.y, edge.along.z, width});
        const auto measure = [&] {
            return sectorsTaken(level, solids, at, edge.along, width, slice_);
        };
        return (sectors_.get(key, measure) & free) != 0;
    };
    return narrow(0) && narrow(2 * width) && narrow(-2 * width);
}

} // namespace earshot::detail
