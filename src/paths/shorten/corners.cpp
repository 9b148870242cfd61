#include "paths/shorten/corners.h"

#include <tuple>

namespace earshot::detail {
namespace {

struct Side {
    Vec3 from, to, normal;

    auto place() const { return std::tuple(from.x, from.y, from.z, to.x, to.y, to.z); }
    // The diagonal of a flat quad is no edge.
    bool isSeamWith(const Side& other) const {
        return from == other.to && to == other.from && glm::dot(normal, other.normal) > 0.999999;
    }
};

void addLines(const Level& level, const Obstacles& obstacles, const Vec3& point, const Edge& edge,
              Corner& corner) {
    const double within = 14 * edge.gap;
    std::array<Side, 33> sides; // NOLINT(*-member-init)
    std::size_t count = 0;
    level.forFacesNear(point, within, obstacles, [&](const Body& body, std::uint32_t face) {
        const Triangle t = body.triangle(face);
        for (std::size_t i = 0; i < 3; ++i) {
            const Vec3& to = t[(i + 1) % 3];
            if (lengthSquared(nearestOnSegment(t[i], to, point) - point) < within * within) {
                // Sort by position, since a change to any object may change the order of the
                // visits.
                const Side side{t[i], to, unitOr(glm::cross(t[1] - t[0], t[2] - t[0]), Vec3(0))};
                std::size_t at = count;
                for (; at > 0 && side.place() < sides[at - 1].place(); --at) {
                    sides[at] = sides[at - 1];
                }
                sides[at] = side;
                count = std::min(count + 1, sides.size() - 1);
            }
        }
    });
    const std::span<const Side> near(sides.data(), count);
    for (const Side& side : near) {
        const Vec3f line(unitOr(side.to - side.from, edge.along));
        const auto parallel = [&](const Vec3f& to) {
            return std::abs(glm::dot(line, to)) > 0.9999F;
        };
        const auto seam = [&](const Side& other) { return side.isSeamWith(other); };
        if (corner.count < corner.lines.size() && !parallel(Vec3f(edge.along))) {
            const auto index = static_cast<std::uint32_t>(
                std::ranges::find_if(corner.all(), parallel) - corner.all().begin());
            if (index == corner.count) {
                corner.lines[corner.count++] = line;
            }
            corner.sharp |= std::ranges::none_of(near, seam) ? 1U << index : 0;
        }
    }
}

} // namespace

Corner CornerFinder::at(const Level& level, const Obstacles& obstacles, const Bend& bend) {
    const Edge& edge = bend.edge;
    const double step = 4 * edge.gap;
    const Vec3 point = edge.origin + edge.along * (std::floor(bend.t / step + 0.5) * step);
    const std::uint64_t key =
        hashOf(level.restingVersion() << 32U | obstacles.layers,
               {point.x, point.y, point.z, edge.along.x, edge.along.y, edge.along.z, step});
    Corner corner = resting_.get(key, [&] {
        Corner found;
        addLines(level, Obstacles::mapped(obstacles.layers), point, edge, found);
        return found;
    });
    if (level.hasMovingSolids() || level.hasSlimMovers() || level.hasPassableFaces()) {
        Obstacles others = obstacles;
        others.resting = false;
        addLines(level, others, point, edge, corner);
    }
    return corner;
}

} // namespace earshot::detail
