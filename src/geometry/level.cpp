#include "geometry/level.h"

#include "geometry/crossings.h"

namespace earshot::detail {
namespace {

constexpr std::array everyGroup{Group::resting, Group::moving, Group::slim, Group::passable,
                                Group::unseen};

// A body that is in two groups is visited only in the group of its solid faces.
bool isRepeat(Group group, const Body& body) {
    return group == Group::passable && body.has(Role::solid);
}

// Calls cast(tree, accept) for a body's faces of one role, with a filter only if it needs one.
template <class Cast> auto castAt(const Body& body, Role role, const Cast& cast) {
    if (body.hasOnly(role)) {
        return cast(body.mesh->tree(), nullptr);
    }
    const auto hasRole = [&](const TreeHit& hit) { return body.role(hit.face) == role; };
    const RayTree::Accept accept = hasRole;
    return cast(body.tree(role), &accept);
}

} // namespace

template <class Search, class Visit>
bool Level::anyBody(Group group, const Search& search, const Visit& visit) const {
    const BodySet& settled = *settled_;
    const auto ifStanding = [&](std::uint32_t index) {
        return !replaced(index) && visit(*settled.bodies()[index]);
    };
    const auto always = [&](std::uint32_t index) { return visit(*recent_.bodies()[index]); };
    return (settled.holds(group) && settled.tree(group).any(search, ifStanding)) ||
           (recent_.holds(group) && recent_.tree(group).any(search, always));
}

template <class Search, class Visit>
bool Level::anyObstacle(const Obstacles& obstacles, const Search& search,
                        const Visit& visit) const {
    const auto counts = [&](const Body& body) {
        return (body.layerBit & obstacles.layers) != 0 && !isAmong(body.id, obstacles.ignored);
    };
    const auto solid = [&](const Body& body) { return counts(body) && visit(body, Role::solid); };
    const auto shut = [&](const Body& body) {
        return !isAmong(body.id, obstacles.passed) && counts(body) && visit(body, Role::passable);
    };
    return (obstacles.resting && anyBody(Group::resting, search, solid)) ||
           (obstacles.moving && hasMovingSolids() && anyBody(Group::moving, search, solid)) ||
           (obstacles.slim && hasSlimMovers() && anyBody(Group::slim, search, solid)) ||
           (obstacles.doors && hasPassableFaces() && anyBody(Group::passable, search, shut));
}

void Level::forEachBody(FunctionRef<void(const std::shared_ptr<const Body>&)> visit) const {
    for (std::size_t index = 0; index < settled_->bodies().size(); ++index) {
        if (!replaced(index)) {
            visit(settled_->bodies()[index]);
        }
    }
    for (const auto& body : recent_.bodies()) {
        visit(body);
    }
}

void Level::forBodiesNear(const Bounds& region, FunctionRef<void(const Body&)> visit) const {
    for (const Group group : everyGroup) {
        anyBody(group, region, [&](const Body& body) {
            if (!isRepeat(group, body) && body.bounds.overlaps(region)) {
                visit(body);
            }
            return false;
        });
    }
}

bool Level::anyBodyAlong(const Vec3& from, const Vec3& to,
                         FunctionRef<bool(const Body&)> visit) const {
    return std::any_of(everyGroup.begin(), everyGroup.end(), [&](Group group) {
        return anyBody(group, Segment{from, to},
                       [&](const Body& body) { return !isRepeat(group, body) && visit(body); });
    });
}

const Body* Level::find(ObjectId id) const {
    if (const auto index = recent_.indexOf(id)) {
        return recent_.bodies()[*index].get();
    }
    const auto index = settled_->indexOf(id);
    return index && !replaced(*index) ? settled_->bodies()[*index].get() : nullptr;
}

bool Level::anyObstacleNear(const Bounds& region, const Obstacles& obstacles,
                            FunctionRef<bool(const Body&, Role)> visit) const {
    return anyObstacle(obstacles, region, [&](const Body& body, Role role) {
        return body.bounds.overlaps(region) && visit(body, role);
    });
}

bool Level::blocked(const Vec3& from, const Vec3& to, const Obstacles& obstacles) const {
    return anyObstacle(obstacles, Segment{from, to}, [&](const Body& body, Role role) {
        BodyRay local; // NOLINT(*-member-init)
        return body.toTree(from, to, local) &&
               castAt(body, role, [&](const RayTree& tree, const RayTree::Accept* accept) {
                   return tree.anyHit(local.ray, accept);
               });
    });
}

std::optional<Hit> Level::firstHit(const Vec3& from, const Vec3& to,
                                   const Obstacles& obstacles) const {
    Hit first{nullptr, 0, 1};
    anyObstacle(obstacles, Segment{from, to}, [&](const Body& body, Role role) {
        BodyRay local; // NOLINT(*-member-init)
        if (!body.toTree(from, to, local) || local.skipped > first.along) {
            return false;
        }
        if (first.body != nullptr) {
            local.ray.end = static_cast<float>((first.along - local.skipped) / (1 - local.skipped));
        }
        const auto hit =
            castAt(body, role, [&](const RayTree& tree, const RayTree::Accept* accept) {
                return tree.firstHit(local.ray, accept);
            });
        if (hit) {
            first = {&body, hit->face, std::clamp(local.along(hit->t), 0.0, 1.0)};
        }
        return false;
    });
    return first.body != nullptr ? std::optional(first) : std::nullopt;
}

void Level::forFacesNear(const Vec3& point, double radius, const Obstacles& obstacles,
                         FunctionRef<void(const Body&, std::uint32_t)> visit) const {
    anyObstacle(obstacles, Bounds{point, point}.grown(radius), [&](const Body& body, Role role) {
        body.tree(role).forFacesNear(body.toTree(point), radius * body.stretch,
                                     [&](std::uint32_t face) {
                                         if (body.role(face) == role) {
                                             visit(body, face);
                                         }
                                     });
        return false;
    });
}

bool Level::hasPassableNear(const Bounds& region) const {
    return anyBody(Group::passable, region,
                   [&](const Body& body) { return body.bounds.overlaps(region); });
}

void Level::forDoorCrossings(const Vec3& from, const Vec3& to, std::uint32_t layers,
                             std::span<const ObjectId> ignored,
                             FunctionRef<void(const DoorCrossing&)> visit) const {
    const Segment segment = offSeams(from, to);
    anyBody(Group::passable, segment, [&](const Body& body) {
        if ((body.layerBit & layers) != 0 && !isAmong(body.id, ignored)) {
            forPassableCrossings(body, segment, [&](const Crossing& crossing) {
                const Bands gains = crossing.gains();
                visit({body.id, glm::mix(from, to, double{crossing.along}), gains * gains});
            });
        }
        return false;
    });
}

Bands Level::energyThroughDoors(const Vec3& from, const Vec3& to, std::uint32_t layers) const {
    Bands energy = 1;
    forDoorCrossings(from, to, layers, {}, [&](const DoorCrossing& crossing) {
        energy = withoutInaudible(energy * crossing.energy, leastEnergy);
    });
    return energy;
}

} // namespace earshot::detail
