// An immutable set of bodies, with a tree of their bounds for each group, so that a query can skip
// whole groups.
#pragma once

#include "geometry/body.h"

namespace earshot::detail {

// A body with both solid and passable faces is in two groups. `unseen` bodies have neither kind.
enum class Group : std::uint8_t { resting, moving, slim, passable, unseen };
inline constexpr std::size_t groupCount = 5;

// The group of a body's solid faces.
inline Group solidGroupOf(const Body& body) {
    return !body.moving ? Group::resting : body.slim ? Group::slim : Group::moving;
}

using Bodies = Vector<std::shared_ptr<const Body>>;

class BodySet {
public:
    BodySet() = default;
    explicit BodySet(Bodies bodies);

    const Bodies& bodies() const { return bodies_; } // in order of id
    std::optional<std::size_t> indexOf(ObjectId id) const;
    const BoundsTree& tree(Group group) const { return trees_[static_cast<std::size_t>(group)]; }
    bool holds(Group group) const { return !tree(group).empty(); }

private:
    Bodies bodies_;
    Vector<ObjectId> ids_;
    std::array<BoundsTree, groupCount> trees_;
};

} // namespace earshot::detail
