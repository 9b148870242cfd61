#include "paths/shorten/slice.h"

#include <glm/exponential.hpp>

#include "base/sort.h"
#include "paths/shorten/cross_section.h"

namespace earshot::detail {
namespace {

// Lines within this many metres of each other are connected.
constexpr double joinedWithin = 0.002;

bool straddles(const Slice::Line& line, const Slice::Line& other) {
    const Vec2 normal(line.from.y - line.to.y, line.to.x - line.from.x);
    return glm::dot(normal, other.from - line.from) * glm::dot(normal, other.to - line.from) < 0;
}

bool areJoined(const Slice::Line& a, const Slice::Line& b) {
    const Vec2 gap = glm::max(glm::min(a.from, a.to) - glm::max(b.from, b.to),
                              glm::min(b.from, b.to) - glm::max(a.from, a.to));
    if (std::max(gap.x, gap.y) >= joinedWithin) {
        return false;
    }
    const auto touches = [](const Slice::Line& line, const Vec2& point) {
        const Vec2 apart = line.nearestTo(point) - point;
        return glm::dot(apart, apart) < joinedWithin * joinedWithin;
    };
    return touches(a, b.from) || touches(a, b.to) || touches(b, a.from) || touches(b, a.to) ||
           (straddles(a, b) && straddles(b, a));
}

} // namespace

Vec2 Slice::Line::nearestTo(const Vec2& point) const {
    const Vec2 span = to - from;
    return from + span * std::clamp(glm::dot(point - from, span) / (glm::dot(span, span) + 1e-30),
                                    0.0, 1.0);
}

bool Slice::gather(const Body& body, Role role, const Disc& disc, std::size_t mostFaces) {
    return !body.tree(role).anyFaceNear(body.toTree(disc.centre), disc.radius * body.stretch,
                                        [&](std::uint32_t face) {
                                            if (body.role(face) == role) {
                                                faces_.emplace_back(&body, face);
                                            }
                                            return faces_.size() > mostFaces;
                                        });
}

void Slice::cutFaces(const Disc& disc) {
    const Vec3 normal = glm::cross(disc.x, disc.y);
    const auto flat = [&](const Vec3& point) {
        return Vec2(glm::dot(point - disc.centre, disc.x), glm::dot(point - disc.centre, disc.y));
    };
    for (const auto& [body, face] : faces_) {
        if (const auto found = cutTriangle(body->triangle(face), disc.centre, normal)) {
            Line line{flat(found->ends[0]), flat(found->ends[1]), Vec2(0), 0, {}};
            line.nearest = line.nearestTo(Vec2(0));
            line.distance = glm::length(line.nearest);
            if (line.distance < disc.radius) {
                lines_.push_back(line);
            }
        }
    }
    // Break ties by position, so that the order in which objects were added does not matter.
    sortItems(lines_, {}, [](const Line& line) {
        return std::tuple(line.distance, line.nearest.x, line.nearest.y, line.from.x, line.from.y,
                          line.to.x, line.to.y);
    });
}

bool Slice::cut(const Level& level, const Obstacles& obstacles, const Disc& disc,
                std::size_t mostFaces) {
    lines_.clear();
    faces_.clear();
    const Vec3 reach = glm::sqrt(disc.x * disc.x + disc.y * disc.y) * disc.radius;
    if (level.anyObstacleNear(
            {disc.centre - reach, disc.centre + reach}, obstacles,
            [&](const Body& body, Role role) { return !gather(body, role, disc, mostFaces); })) {
        return false;
    }
    cutFaces(disc);
    return true;
}

bool Slice::cut(const Body& body, Role role, const Disc& disc, std::size_t mostFaces) {
    lines_.clear();
    faces_.clear();
    if (!gather(body, role, disc, mostFaces)) {
        return false;
    }
    cutFaces(disc);
    return true;
}

bool Slice::isSlim(std::size_t line, double size) {
    if (glm::distance(lines_[line].from, lines_[line].to) >= size) {
        return false;
    }
    // Callers ask again with larger sizes, so measure to twice this size and keep the result.
    if (const Extent& known = lines_[line].extent; !known.isWhole && known.across < size) {
        measureJoined(line, 2 * size);
    }
    return lines_[line].extent.across < size;
}

void Slice::measureJoined(std::size_t line, double limit) {
    // joined_ lists the lines that are near enough to be connected. The first `found` of them are.
    joined_.assign(1, line);
    const double reach = limit + joinedWithin;
    const Vec2 start = lines_[line].nearest;
    for (std::size_t other = 0;
         other < lines_.size() && lines_[other].distance < lines_[line].distance + reach; ++other) {
        if (other != line && glm::distance(lines_[other].nearestTo(start), start) < reach) {
            joined_.push_back(other);
        }
    }
    const auto squared = [](const Vec2& a, const Vec2& b) { return glm::dot(a - b, a - b); };
    double widest = squared(lines_[line].from, lines_[line].to);
    std::size_t found = 1;
    for (std::size_t next = 0; next < found && widest < limit * limit; ++next) {
        for (std::size_t other = found; other < joined_.size(); ++other) {
            const Line& part = lines_[joined_[other]];
            if (!areJoined(lines_[joined_[next]], part)) {
                continue;
            }
            std::swap(joined_[found++], joined_[other]);
            for (const std::size_t index : std::span(joined_).first(found)) {
                const Line& each = lines_[index];
                widest =
                    std::max({widest, squared(part.from, each.from), squared(part.from, each.to),
                              squared(part.to, each.from), squared(part.to, each.to)});
            }
        }
    }
    for (const std::size_t index : std::span(joined_).first(found)) {
        lines_[index].extent = {std::sqrt(widest), widest < limit * limit};
    }
}

double Slice::firstAlongX(double start, double half) const {
    double first = infinity;
    for (const Line& line : lines_) {
        if (std::min(line.from.y, line.to.y) > half || std::max(line.from.y, line.to.y) < -half) {
            continue;
        }
        // Returns the x of an end, after clipping the line to the strip around the x axis.
        const auto clipped = [&](const Vec2& end, const Vec2& other) {
            const double y = std::clamp(end.y, -half, half);
            return y == end.y ? end.x : end.x + (other.x - end.x) * (y - end.y) / (other.y - end.y);
        };
        const double a = clipped(line.from, line.to);
        const double b = clipped(line.to, line.from);
        if (std::max(a, b) >= start) {
            first = std::min(first, std::max(start, std::min(a, b)));
        }
    }
    return first;
}

} // namespace earshot::detail
