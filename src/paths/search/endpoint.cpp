#include "paths/search/endpoint.h"

#include "paths/shorten/bend.h"

namespace earshot::detail {
namespace {

// These distances are in metres.
constexpr double longestHold = 2; // how far a listener in a wall may be from its place in the air
constexpr double highestAboveDeck = 30; // how far above a moving body a point may be carried
// A host computes a passenger's position with its own rounding, usually in floats.
constexpr double rideTolerance = 2e-4;

// Returns the nearest point outside a body along the body's own axes, so that the choice stays the
// same as the body turns.
Vec3 outOfBody(const Level& level, const Obstacles& obstacles, const Body& body, const Vec3& point,
               std::span<const ObjectId> ignored) {
    const double size = glm::distance(body.bounds.min, body.bounds.max) + 0.1;
    Obstacles others = obstacles;
    others.ignored = ignored;
    std::optional<Vec3> best;
    for (int way = 0; way < 6; ++way) {
        const Vec3 direction = glm::normalize(body.linear[way / 2]) * (way % 2 == 0 ? 1.0 : -1.0);
        // Find the body's outermost face on this side, stopping before any other object.
        const auto other = level.firstHit(point, point + direction * size, others);
        const Vec3 from = point + direction * std::max(0.0, (other ? other->along : 1) * size -
                                                                2 * surfaceClearance);
        const auto hit = level.firstHit(from, point, obstacles);
        if (!hit && !other) {
            return point; // open on this side
        }
        if (hit) {
            const Vec3 outside = from + (point - from) * hit->along + direction * surfaceClearance;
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

// The host does not mark vehicles, so any point above a large moving body may be aboard it.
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

bool Endpoint::isAt(const CarriedPoint& point, const Level& level) const {
    return point.world == place_.world ||
           (point.carrier != 0 && glm::distance(point.in(level), place_.world) < rideTolerance);
}

void Endpoint::update(const PathContext& context, const Vec3& position, const Rules& rules) {
    const Level& level = *context.level;
    const bool sameRules =
        known_ && rules.insideOut == insideOut_ && scopeVersion_ == context.scopeVersion;
    const double depth = context.settings.surfaceDepth;
    Bounds around = Bounds::spanning(position, position).grown(surfacingReach(depth));
    around.add(place_.world);
    // Slim moving bodies are not obstacles here, but a source may be inside one that it ignores.
    const bool disturbed =
        !sameRules ||
        level.changes().touch(around, levelVersion_,
                              rules.ignored.empty() ? ChangeKind::obstacle : ChangeKind::slimMover);
    levelVersion_ = level.version();
    scopeVersion_ = context.scopeVersion;
    insideOut_ = rules.insideOut;
    moved_ = 0;
    crossed_ = false;
    // A source that moves within a solid crosses no surface, but may have come near one. So the
    // surfaces round it are looked at once more when it has come to rest.
    const bool stops = rules.rests && position == position_ && !examined_;
    if (!disturbed && position == position_ && !stops) {
        return;
    }

    // Take the previous place as carried or as fixed, whichever is closer to the new position.
    const Vec3 ridden = place_.in(level);
    const Vec3 unmoved = position + (place_.world - position_);
    const bool rides =
        known_ && lengthSquared(ridden - unmoved) < lengthSquared(place_.world - unmoved);
    const Vec3 before = rides ? ridden : place_.world;
    const bool wasInPlace = place_.world == position_;
    position_ = position;
    if (rides && sameRules && wasInPlace && !stops &&
        glm::distance(ridden, position) < rideTolerance) {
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
    const bool plain = !disturbed && !stops && !rules.buried && place == position && wasInPlace;
    examined_ =
        !plain || level.blocked(before, place + towards(before, place) * surfaceClearance, solids);
    if (examined_) {
        place = surfaced(level, solids, place, depth, rules.insideOut || (known_ && inside_)).place;
        crossed_ = known_ && level.blocked(before, place, solids);
        if (rules.holdsInSolid && crossed_ && !inside_ &&
            glm::distance(before, position) < longestHold &&
            isInsideSolid(level, solids, offSurfaces(level, solids, position, false))) {
            // It may be the solid that moved, and covered the last place too.
            place = surfaced(level, solids, before, depth, false).place;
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
