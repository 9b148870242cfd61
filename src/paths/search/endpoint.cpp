#include "paths/search/endpoint.h"

#include "paths/shorten/bend.h"

namespace earshot::detail {
namespace {

// All in metres.
constexpr double deepestBurial = 0.0505; // under a surface, for a point that counts as on it
constexpr double clearance = 0.002;      // kept from a surface
constexpr double longestHold = 2; // that a listener in a wall may be from its place in the air
constexpr double highestAboveDeck = 30; // for a point that a body below may be carrying
// A host works out a passenger's position with its own rounding, mostly in floats.
constexpr double rideTolerance = 2e-4;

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

// The host marks no vehicles: whatever is over a large moving body may be aboard it.
const Body* carrierUnder(const Level& level, Obstacles solids, const Vec3& point) {
    if (!level.hasMovingSolids()) {
        return nullptr;
    }
    const Vec3 drop(0, -highestAboveDeck, 0);
    solids.resting = false;
    const auto deck = level.firstHit(point, point + drop, solids);
    return deck && !level.blocked(point, point + drop * deck->along,
                                  Obstacles::mapped(solids.layers))
               ? deck->body
               : nullptr;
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

bool Endpoint::isAt(const CarriedPoint& point, const Level& level) const {
    return point.world == place_.world ||
           (point.carrier != 0 && glm::distance(point.in(level), place_.world) < rideTolerance);
}

void Endpoint::update(const PathContext& context, const Vec3& position, const Rules& rules) {
    const Level& level = *context.level;
    const bool sameRules =
        known_ && rules.insideOut == insideOut_ && scopeVersion_ == context.scopeVersion;
    Bounds around = Bounds::spanning(position, position).grown(deepestBurial);
    around.add(place_.world);
    // Slim movers are no obstacle here, but a source may be inside one that it ignores.
    const bool disturbed =
        !sameRules ||
        level.changes().touch(around, levelVersion_,
                              rules.ignored.empty() ? ChangeKind::obstacle : ChangeKind::slimMover);
    levelVersion_ = level.version();
    scopeVersion_ = context.scopeVersion;
    insideOut_ = rules.insideOut;
    moved_ = 0;
    crossed_ = false;
    if (!disturbed && position == position_) {
        return;
    }

    // Where it was: on its carrier or in the world, whichever explains its movement better.
    const Vec3 ridden = place_.in(level);
    const Vec3 unmoved = position + (place_.world - position_);
    const bool rides =
        known_ && lengthSquared(ridden - unmoved) < lengthSquared(place_.world - unmoved);
    const Vec3 before = rides ? ridden : place_.world;
    const bool wasInPlace = place_.world == position_;
    position_ = position;
    if (rides && sameRules && wasInPlace && glm::distance(ridden, position) < rideTolerance) {
        place_.world = position;
        return;
    }

    const Obstacles solids = context.solids();
    Vec3 place = position;
    for (const ObjectId id : rules.ignored) {
        if (const Body* body = level.find(id); body != nullptr && body->bounds.contains(place)) {
            place = outOfBody(level, {.layers = solids.layers}, *body, place, rules.ignored);
        }
    }
    const bool plain = !disturbed && !rules.buried && place == position && wasInPlace;
    if (!plain || level.blocked(before, place + towards(before, place) * clearance, solids)) {
        place = surfaced(level, solids, place, rules.insideOut || (known_ && inside_));
        crossed_ = known_ && level.blocked(before, place, solids);
        if (rules.holdsInSolid && crossed_ && !inside_ &&
            glm::distance(before, position) < longestHold &&
            isInsideSolid(level, solids, offSurfaces(level, solids, position, false))) {
            place = before;
            crossed_ = false;
        }
        inside_ = rules.holdsInSolid && isInsideSolid(level, solids, place);
    }
    moved_ = known_ ? glm::distance(before, place) : 0;
    moved_ = rides && moved_ < rideTolerance ? 0 : moved_;
    place_ = CarriedPoint::on(carrierUnder(level, solids, place), place);
    known_ = true;
}

} // namespace earshot::detail
