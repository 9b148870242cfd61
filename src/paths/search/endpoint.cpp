#include "paths/search/endpoint.h"

#include "paths/shorten/bend.h"

namespace earshot::detail {
namespace {

constexpr double deepestBurial = 0.0505;
constexpr double clearance = 0.002;
constexpr double longestHold = 2;

Vec3 frontOf(const Triangle& t) { return unitOr(glm::cross(t[1] - t[0], t[2] - t[0]), Vec3(0)); }

Vec3 nearestOnTriangle(const Triangle& triangle, const Vec3& point) {
    const Vec3 normal = frontOf(triangle);
    Vec3 nearest = triangle[0];
    bool over = normal != Vec3(0);
    for (std::size_t corner = 0; corner < 3; ++corner) {
        const Vec3& from = triangle[corner];
        const Vec3& to = triangle[(corner + 1) % 3];
        over = over && glm::dot(glm::cross(to - from, point - from), normal) >= 0;
        const Vec3 onSide = nearestOnSegment(from, to, point);
        nearest = lengthSquared(onSide - point) < lengthSquared(nearest - point) ? onSide : nearest;
    }
    return over ? point - normal * glm::dot(point - triangle[0], normal) : nearest;
}

struct Surface {
    Vec3 point;
    Vec3 front;
    double distance;
};

// The nearest few, nearest first.
struct NearSurfaces {
    std::array<Surface, 8> surfaces{};
    std::size_t count = 0;

    NearSurfaces(const Level& level, const Obstacles& obstacles, const Vec3& point, double radius) {
        level.forFacesNear(point, radius, obstacles, [&](const Body& body, std::uint32_t face) {
            const Triangle triangle = body.triangle(face);
            const Vec3 nearest = nearestOnTriangle(triangle, point);
            const Surface surface{nearest, frontOf(triangle), glm::distance(nearest, point)};
            if (surface.distance > radius || surface.front == Vec3(0) ||
                (count == surfaces.size() && surface.distance >= surfaces.back().distance)) {
                return;
            }
            count = std::min(count + 1, surfaces.size());
            std::size_t i = count - 1;
            for (; i > 0 && surfaces[i - 1].distance > surface.distance; --i) {
                surfaces[i] = surfaces[i - 1];
            }
            surfaces[i] = surface;
        });
    }
    std::span<const Surface> all() const { return {surfaces.data(), count}; }

    // The underside of a wall lies back to back with the floor, and its front is no way to the air.
    const Surface& nearestExposed() const {
        const auto exposed = std::ranges::find_if(all(), [&](const Surface& surface) {
            return std::ranges::none_of(all(), [&](const Surface& other) {
                return glm::dot(surface.front, other.front) < -0.999;
            });
        });
        return exposed != all().end() ? *exposed : surfaces[0];
    }
};

// Moves a point that touches surfaces a little off them.
Vec3 offSurfaces(const Level& level, const Obstacles& obstacles, Vec3 point, bool insideOut) {
    for (int pass = 0; pass < 3; ++pass) {
        const NearSurfaces near(level, obstacles, point, clearance / 2);
        if (near.count == 0) {
            break;
        }
        const Surface& surface = near.nearestExposed();
        const double height = glm::dot(point - surface.point, surface.front);
        const bool behind = std::abs(height) > 2e-5 ? height < 0 : insideOut;
        point += surface.front * ((behind ? -clearance : clearance) - height);
    }
    return point;
}

// The nearest place in the air to a point that is on a surface, or just under one.
Vec3 surfaced(const Level& level, const Obstacles& obstacles, const Vec3& point, bool insideOut) {
    const NearSurfaces near(level, obstacles, point, deepestBurial);
    if (near.count == 0) {
        return point;
    }
    const Vec3 eased = offSurfaces(level, obstacles, point, insideOut);
    if (insideOut || !isInsideSolid(level, obstacles, eased)) {
        return eased;
    }
    for (const Surface& surface : near.all()) {
        const Vec3 outside =
            offSurfaces(level, obstacles, surface.point + surface.front * clearance, false);
        if (!isInsideSolid(level, obstacles, outside)) {
            return outside;
        }
    }
    return eased;
}

// The nearest way out of a body, along its own axes, so that the choice holds as it turns.
Vec3 outOfBody(const Level& level, const Obstacles& obstacles, const Body& body, const Vec3& point,
               std::span<const ObjectId> ignored) {
    const double size = glm::distance(body.bounds.min, body.bounds.max) + 0.1;
    Obstacles others = obstacles;
    others.ignored = ignored;
    std::optional<Vec3> best;
    for (int way = 0; way < 6; ++way) {
        const Vec3 direction = glm::normalize(body.linear[way / 2]) * (way % 2 == 0 ? 1.0 : -1.0);
        // The outermost face of the body on this side, short of anything else.
        const auto other = level.firstHit(point, point + direction * size, others);
        const Vec3 from =
            point + direction * std::max(0.0, (other ? other->along : 1) * size - 2 * clearance);
        const auto hit = level.firstHit(from, point, obstacles);
        if (!hit && !other) {
            return point; // open on this side
        }
        if (hit) {
            const Vec3 outside = from + (point - from) * hit->along + direction * clearance;
            const bool frontFaces =
                glm::dot(frontOf(hit->body->triangle(hit->face)), direction) > 0;
            if ((frontFaces || !other) &&
                (!best || lengthSquared(outside - point) < lengthSquared(*best - point) - 1e-6)) {
                best = outside;
            }
        }
    }
    return best.value_or(point);
}

} // namespace

bool isInsideSolid(const Level& level, const Obstacles& obstacles, const Vec3& point) {
    // Skewed, so that none runs along a wall of a level that is square to the axes.
    static constexpr std::array<std::array<double, 3>, 3> directions{
        {{0.81, 0.47, 0.35}, {-0.41, 0.88, -0.24}, {-0.42, 0.05, 0.91}}};
    constexpr double farthest = 1000;
    int backs = 0;
    int fronts = 0;
    for (std::size_t way = 0; way < 6 && fronts < 2; ++way) {
        const auto [x, y, z] = directions[way / 2];
        const Vec3 ray = Vec3(x, y, z) * (way % 2 == 0 ? farthest : -farthest);
        const auto hit = level.firstHit(point, point + ray, obstacles);
        if (!hit) {
            return false;
        }
        // A double-sided face, or two solids that touch, say nothing either way.
        bool back = false;
        bool front = false;
        const auto count = [&](const Vec3& normal) {
            (glm::dot(normal, ray) > 0 ? back : front) = true;
        };
        count(frontOf(hit->body->triangle(hit->face)));
        const NearSurfaces near(level, obstacles, point + ray * hit->along, 3e-4);
        for (const Surface& surface : near.all()) {
            count(surface.front);
        }
        backs += front ? 0 : 1;
        fronts += back ? 0 : 1;
    }
    return (fronts == 0 && backs >= 2) || (fronts == 1 && backs >= 4);
}

void Endpoint::update(const PathContext& frame, const Vec3& position, const Rules& rules) {
    const bool disturbed =
        rules.insideOut != insideOut_ || scopeVersion_ != frame.scopeVersion ||
        frame.changedSince(levelVersion_, [&](const Bounds& change) {
            return change.grown(deepestBurial).contains(position) || change.contains(place_);
        });
    levelVersion_ = frame.level->version();
    scopeVersion_ = frame.scopeVersion;
    insideOut_ = rules.insideOut;
    moved_ = 0;
    crossed_ = false;
    if (known_ && !disturbed && position == position_) {
        return;
    }

    const Level& level = *frame.level;
    const Obstacles solids = frame.solids();
    Vec3 place = position;
    for (const ObjectId id : rules.ignored) {
        if (const Body* body = level.find(id); body != nullptr && body->bounds.contains(place)) {
            place = outOfBody(level, solids, *body, place, rules.ignored);
        }
    }
    const bool plain =
        known_ && !disturbed && !rules.buried && place == position && place_ == position_;
    if (!plain || level.blocked(place_, place + towards(place_, place) * clearance, solids)) {
        place = surfaced(level, solids, place, rules.insideOut || (known_ && inside_));
        crossed_ = known_ && level.blocked(place_, place, solids);
        if (rules.holdsInSolid && crossed_ && !inside_ &&
            glm::distance(place_, position) < longestHold &&
            isInsideSolid(level, solids, offSurfaces(level, solids, position, false))) {
            place = place_;
            crossed_ = false;
        }
        inside_ = rules.holdsInSolid && isInsideSolid(level, solids, place);
    }
    moved_ = known_ ? glm::distance(place_, place) : 0;
    position_ = position;
    place_ = place;
    known_ = true;
}

} // namespace earshot::detail
