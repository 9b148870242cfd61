#include "geometry/bounds_tree.h"

#include "base/sort.h"

namespace earshot::detail {
namespace {

using Items = std::span<BoundsTree::Item>;

Bounds boundsOfItems(Items items) {
    Bounds bounds;
    for (const auto& item : items) {
        bounds.add(item.bounds);
    }
    return bounds;
}

// Splits the items at the median, along the axis on which their centres spread most.
std::array<Items, 2> halve(Items items) {
    const std::size_t half = (items.size() + 1) / 2;
    if (items.size() > 2) {
        Bounds centres;
        for (const auto& item : items) {
            centres.add(item.bounds.min + item.bounds.max);
        }
        const Vec3 spread = centres.max - centres.min;
        const int level = spread.x > spread.z ? 0 : 2;
        const int axis = spread.y > spread[level] ? 1 : level;
        selectLeast(items, half, [axis](const auto& a, const auto& b) {
            return a.bounds.min[axis] + a.bounds.max[axis] <
                   b.bounds.min[axis] + b.bounds.max[axis];
        });
    }
    return {items.first(half), items.subspan(half)};
}

} // namespace

BoundsTree::BoundsTree(Vector<Item> items) : bounds_(boundsOfItems(items)) {
    if (items.empty()) {
        return;
    }
    centre_ = (bounds_.min + bounds_.max) / 2.0;
    nodes_.reserve(items.size() / 2);
    const double padding = 1e-3 + 1e-6 * glm::distance(bounds_.min, bounds_.max);
    root_ = build(items, padding);

    // build() has sorted nearby items together, so a run of items can share a bit.
    slabs_ = Slabs(bounds_);
    for (std::size_t place = 0; place < items.size(); ++place) {
        items[place].bounds = items[place].bounds.grown(padding);
        slabs_.add(items[place].bounds, place * Slabs::bits / std::max(items.size(), Slabs::bits));
    }
    slabs_.finish();
    if (items.size() <= Slabs::bits) {
        few_ = std::move(items);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): at most 16 deep
std::uint32_t BoundsTree::build(std::span<Item> items, double padding) {
    if (items.size() == 1) {
        return items.front().index | leafBit;
    }
    const std::size_t index = nodes_.size();
    nodes_.emplace_back();
    std::size_t lane = 0;
    for (const Items half : halve(items)) {
        for (const Items quarter : halve(half)) {
            if (quarter.empty()) {
                continue;
            }
            const Bounds bounds = boundsOfItems(quarter).grown(padding);
            const std::uint32_t child = build(quarter, padding);
            Node& node = nodes_[index];
            for (int axis = 0; axis < 3; ++axis) {
                node.min[axis][lane] = static_cast<float>(bounds.min[axis] - centre_[axis]);
                node.max[axis][lane] = static_cast<float>(bounds.max[axis] - centre_[axis]);
            }
            node.children[lane++] = child;
        }
    }
    return static_cast<std::uint32_t>(index);
}

} // namespace earshot::detail
