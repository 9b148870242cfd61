#include "geometry/body_set.h"

#include "base/sort.h"

namespace earshot::detail {

BodySet::BodySet(Bodies bodies) : bodies_(std::move(bodies)) {
    sortItems(bodies_, [](const auto& a, const auto& b) { return a->id < b->id; });
    std::array<Vector<BoundsTree::Item>, groupCount> items;
    for (std::uint32_t index = 0; index < bodies_.size(); ++index) {
        const Body& body = *bodies_[index];
        ids_.push_back(body.id);
        const auto join = [&](Group group, const Bounds& bounds) {
            items[static_cast<std::size_t>(group)].push_back({bounds, index});
        };
        if (body.has(Role::solid)) {
            join(solidGroupOf(body), body.bounds);
        }
        if (body.has(Role::passable)) {
            join(Group::passable, body.has(Role::solid) ? body.passableBounds : body.bounds);
        }
        if (body.hasOnly(Role::none)) {
            join(Group::unseen, body.bounds);
        }
    }
    for (std::size_t group = 0; group < trees_.size(); ++group) {
        trees_[group] = BoundsTree(std::move(items[group]));
    }
}

std::optional<std::size_t> BodySet::indexOf(ObjectId id) const {
    const auto found = std::ranges::lower_bound(ids_, id);
    if (found == ids_.end() || *found != id) {
        return std::nullopt;
    }
    return static_cast<std::size_t>(found - ids_.begin());
}

} // namespace earshot::detail
