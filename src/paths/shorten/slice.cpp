#include "paths/shorten/slice.h"

#include "paths/shorten/cross_section.h"

namespace earshot::detail {
namespace {

// Metres. Lines that come this near are parts of one thing.
constexpr double joinedWithin = 0.002;

Bounds boundsOf(const Slice::Rectangle& rectangle) {
    const Vec3 reach =
        glm::abs(rectangle.x) * rectangle.half.x + glm::abs(rectangle.y) * rectangle.half.y;
    return {rectangle.centre - reach, rectangle.centre + reach};
}

bool straddles(const Slice::Line& line, const Slice::Line& other) {
    const Vec2 normal(line.from.y - line.to.y, line.to.x - line.from.x);
    return glm::dot(normal, other.from - line.from) * glm::dot(normal, other.to - line.from) < 0;
}

bool areJoined(const Slice::Line& a, const Slice::Line& b) {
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

void Slice::add(const Body& body, Role role) {
    const Rectangle& in = rectangle_;
    const Vec3 normal = glm::cross(in.x, in.y);
    const auto flat = [&](const Vec3& point) {
        return Vec2(glm::dot(point - in.centre, in.x), glm::dot(point - in.centre, in.y));
    };
    body.forFacesNear(bounds_, [&](std::uint32_t face) {
        const auto found = body.role(face) == role
                               ? cutTriangle(body.triangle(face), in.centre, normal)
                               : std::nullopt;
        if (!found) {
            return;
        }
        Line line{flat(found->ends[0]), flat(found->ends[1]), Vec2(0), 0};
        const Vec2 low = glm::min(line.from, line.to);
        const Vec2 high = glm::max(line.from, line.to);
        if (std::max(low.x, -high.x) <= in.half.x && std::max(low.y, -high.y) <= in.half.y) {
            line.nearest = line.nearestTo(Vec2(0));
            line.distance = glm::length(line.nearest);
            lines_.push_back(line);
        }
    });
}

// Ties go by place, so that the order in which a level was put together does not matter.
void Slice::sort() {
    std::ranges::sort(lines_, {}, [](const Line& line) {
        return std::tuple(line.distance, line.nearest.x, line.nearest.y);
    });
}

void Slice::cut(const Level& level, const Obstacles& obstacles, const Rectangle& rectangle) {
    rectangle_ = rectangle;
    bounds_ = boundsOf(rectangle);
    lines_.clear();
    level.anyObstacleNear(bounds_, obstacles, [&](const Body& body, Role role) {
        add(body, role);
        return false;
    });
    sort();
}

void Slice::cut(const Body& body, Role role, const Rectangle& rectangle) {
    rectangle_ = rectangle;
    bounds_ = boundsOf(rectangle);
    lines_.clear();
    add(body, role);
    sort();
}

bool Slice::isSlim(std::size_t line, double size) {
    Vec2 low(infinity);
    Vec2 high(-infinity);
    const auto fits = [&](const Line& part) {
        low = glm::min(low, glm::min(part.from, part.to));
        high = glm::max(high, glm::max(part.from, part.to));
        return glm::distance(low, high) < size;
    };
    if (!fits(lines_[line])) {
        return false;
    }
    // The lines that are near enough to be part of it. The first `found` of them are.
    joined_.assign(1, line);
    for (std::size_t other = 0;
         other < lines_.size() && lines_[other].distance < lines_[line].distance + size; ++other) {
        if (other != line && glm::distance(lines_[other].nearestTo(lines_[line].nearest),
                                           lines_[line].nearest) < size) {
            joined_.push_back(other);
        }
    }
    for (std::size_t next = 0, found = 1; next < found; ++next) {
        for (std::size_t other = found; other < joined_.size(); ++other) {
            if (areJoined(lines_[joined_[next]], lines_[joined_[other]])) {
                if (!fits(lines_[joined_[other]])) {
                    return false;
                }
                std::swap(joined_[found++], joined_[other]);
            }
        }
    }
    return true;
}

std::array<double, 2> Slice::roomAlongX(double half) const {
    std::array room{infinity, infinity};
    for (const Line& line : lines_) {
        if (std::min(line.from.y, line.to.y) > half || std::max(line.from.y, line.to.y) < -half) {
            continue;
        }
        // Each end, or where the line leaves the bar's track on its way there.
        const auto clipped = [&](const Vec2& end, const Vec2& other) {
            const double y = std::clamp(end.y, -half, half);
            return y == end.y ? end.x : end.x + (other.x - end.x) * (y - end.y) / (other.y - end.y);
        };
        const double a = clipped(line.from, line.to);
        const double b = clipped(line.to, line.from);
        const double low = std::min(a, b);
        const double high = std::max(a, b);
        if (low <= 0 && -high <= rectangle_.half.x) {
            room[0] = std::min(room[0], std::max(0.0, -high));
        }
        if (high >= 0 && low <= rectangle_.half.x) {
            room[1] = std::min(room[1], std::max(0.0, low));
        }
    }
    return room;
}

} // namespace earshot::detail
