// A bounding volume hierarchy of boxes, with four children to a node. Nodes hold floats relative to
// the tree's centre, padded for rounding, so a search may visit a box that it just misses but never
// skips one that it touches.
#pragma once

#include <array>
#include <bit>
#include <span>

#include "base/memory.h"
#include "geometry/slabs.h"

namespace earshot::detail {

// The share of a segment that comes before it is within a centimetre of `bounds`, or 1 if it misses
// them.
inline double shareBefore(const Bounds& bounds, const Vec3& from, const Vec3& to) {
    if (bounds.contains(from)) {
        return 0;
    }
    constexpr double margin = 0.01;
    const Vec3 span = to - from;
    double enter = 0;
    double leave = 1;
    for (int axis = 0; axis < 3; ++axis) {
        const double perUnit = 1 / (span[axis] == 0 ? 1e-300 : span[axis]);
        const double low = (bounds.min[axis] - margin - from[axis]) * perUnit;
        const double high = (bounds.max[axis] + margin - from[axis]) * perUnit;
        enter = std::max(enter, std::min(low, high));
        leave = std::min(leave, std::max(low, high));
    }
    return enter <= leave ? enter : 1;
}

struct Segment {
    Vec3 from{0};
    Vec3 to{0};
};

class BoundsTree {
public:
    struct Item {
        Bounds bounds; // not empty
        std::uint32_t index = 0;
    };

    BoundsTree() = default;
    explicit BoundsTree(Vector<Item> items);

    bool empty() const { return root_ == nothing; }

    // Both overloads call visit(index) until it returns true. In a tree of one item, that item may
    // be visited without a test.
    template <class Visit> bool any(const Segment& segment, const Visit& visit) const {
        if (nodes_.empty()) {
            return !empty() && visit(root_ & ~leafBit);
        }
        // Most segments are near only a few boxes, and testing those directly beats walking the
        // tree.
        const std::uint64_t near = slabs_.touching(Bounds::spanning(segment.from, segment.to));
        if (near == 0) {
            return false;
        }
        if (!few_.empty() && hasFewBits(near)) {
            for (std::uint64_t left = near; left != 0; left &= left - 1) {
                const Item& item = few_[std::countr_zero(left)];
                if (item.bounds.touchedBy(segment.from, segment.to) && visit(item.index)) {
                    return true;
                }
            }
            return false;
        }
        const double skipped = shareBefore(bounds_, segment.from, segment.to);
        if (!(skipped < 1)) {
            return false;
        }
        const Vec3 start = segment.from + (segment.to - segment.from) * skipped;
        const Vec3f origin(start - centre_);
        Vec3f perUnit(segment.to - start);
        for (int axis = 0; axis < 3; ++axis) {
            perUnit[axis] = 1 / (std::abs(perUnit[axis]) < 1e-18F ? 1e-18F : perUnit[axis]);
        }
        const auto overlap = [&](const Node& node, std::size_t lane) {
            float enter = 0;
            float leave = 1;
            for (int axis = 0; axis < 3; ++axis) {
                const float low = (node.min[axis][lane] - origin[axis]) * perUnit[axis];
                const float high = (node.max[axis][lane] - origin[axis]) * perUnit[axis];
                enter = greater(enter, lesser(low, high));
                leave = lesser(leave, greater(low, high));
            }
            return leave - enter;
        };
        return walk(overlap, visit);
    }

    template <class Visit> bool any(const Bounds& region, const Visit& visit) const {
        if (empty() || !region.overlaps(bounds_) || slabs_.touching(region) == 0) {
            return false;
        }
        const Vec3f low(glm::max(region.min, bounds_.min) - centre_);
        const Vec3f high(glm::min(region.max, bounds_.max) - centre_);
        const auto overlap = [&](const Node& node, std::size_t lane) {
            const auto shared = [&](int axis) {
                return lesser(node.max[axis][lane], high[axis]) -
                       greater(node.min[axis][lane], low[axis]);
            };
            return lesser(lesser(shared(0), shared(1)), shared(2));
        };
        return walk(overlap, visit);
    }

private:
    static constexpr std::size_t width = 4;
    static constexpr std::uint32_t leafBit = 1U << 31U;
    static constexpr std::uint32_t nothing = ~0U;
    using Lanes = std::array<float, width>;

    struct Node {
        std::array<Lanes, 3> min{};
        std::array<Lanes, 3> max{};
        std::array<std::uint32_t, width> children{nothing, nothing, nothing, nothing};
    };

    static bool hasFewBits(std::uint64_t bits) {
        for (int count = 0; count < 4; ++count) {
            bits &= bits - 1;
        }
        return bits == 0;
    }

    // Unlike std::min and std::max, these take values, so that the loops over lanes vectorise.
    static float lesser(float a, float b) { return a < b ? a : b; }
    static float greater(float a, float b) { return a > b ? a : b; }

    template <class Overlap, class Visit>
    bool walk(const Overlap& overlap, const Visit& visit) const {
        // Median splits limit the depth to 16, and each level leaves at most three nodes on the
        // stack.
        std::array<std::uint32_t, 64> waiting; // NOLINT(*-member-init)
        std::size_t count = 0;
        waiting[count++] = root_;
        while (count > 0) {
            const std::uint32_t next = waiting[--count];
            if ((next & leafBit) != 0) {
                if (next != nothing && visit(next & ~leafBit)) {
                    return true;
                }
                continue;
            }
            const Node& node = nodes_[next];
            Lanes overlaps;
            // GCC vectorises this only if it has not unrolled it first.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC unroll 1
#endif
            for (std::size_t lane = 0; lane < width; ++lane) {
                overlaps[lane] = overlap(node, lane);
            }
            for (std::size_t lane = 0; lane < width; ++lane) {
                waiting[count] = node.children[lane];
                count += overlaps[lane] >= 0 ? 1 : 0;
            }
        }
        return false;
    }

    std::uint32_t build(std::span<Item> items, double padding);

    std::uint32_t root_ = nothing;
    Vector<Node> nodes_;
    Slabs slabs_;      // a bit for each item, or for each run of neighbours if there are many
    Vector<Item> few_; // the items by their bit in slabs_; empty if there are more than 64
    Bounds bounds_;
    Vec3 centre_{0};
};

} // namespace earshot::detail
