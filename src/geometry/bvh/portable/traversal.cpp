// Rays and balls against a WideTree.
// Highway includes this file once for each instruction set, so it stays out of unity builds.
#include "geometry/bvh/portable/traversal.h"

#include <bit>
#include <cassert>

#include "base/simd_targets.h"
#include "geometry/bvh/triangle_test.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/bvh/portable/traversal.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h> // NOLINT(readability-duplicate-include)

HWY_BEFORE_NAMESPACE();
namespace earshot::detail::HWY_NAMESPACE { // NOLINT(readability-identifier-naming)
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Node = WideTree::Node;
using Leaf = WideTree::Leaf;
using NodeTag = hn::CappedTag<float, WideTree::nodeWidth>;
using LeafTag = hn::CappedTag<float, WideTree::leafWidth>;
constexpr NodeTag nodeTag;
constexpr LeafTag leafTag;
constexpr std::size_t nodeLanes = hn::MaxLanes(nodeTag);
constexpr std::size_t leafLanes = hn::MaxLanes(leafTag);
// Each level of the tree leaves all but one of a node's children on the stack, at most.
constexpr std::size_t stackSize = WideTree::maxDepth * (WideTree::nodeWidth - 1) + 1;

template <class Tag> HWY_INLINE unsigned bitsOf(Tag tag, hn::Mask<Tag> mask) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(tag, mask, bytes.data());
    return bytes[0];
}

// Clears the lowest set bit, and returns its index.
HWY_INLINE std::size_t takeBit(unsigned& bits) {
    const std::size_t place = hwy::Num0BitsBelowLS1Bit_Nonzero32(bits);
    bits &= bits - 1;
    return place;
}

HWY_INLINE float largestOf(const Vec3f& sizes) {
    return std::max(sizes.x, std::max(sizes.y, sizes.z));
}

// Tests a ray against the boxes of a node's children, by the slab method.
class BoxTest {
public:
    HWY_INLINE explicit BoxTest(const TreeRay& ray)
        : begin_(hn::Set(nodeTag, ray.begin)), end_(hn::Set(nodeTag, ray.end)) {
        const float pad = WideTree::rounding * largestOf(glm::abs(ray.origin));
        // A direction component of 0 would give 0 times infinity, so each has a least size. The
        // error is far smaller than the padding.
        const float least = std::max(0x1p-26F * largestOf(glm::abs(ray.direction)), 1e-20F);
        setAxis(0, ray.origin.x, ray.direction.x, pad, least);
        setAxis(1, ray.origin.y, ray.direction.y, pad, least);
        setAxis(2, ray.origin.z, ray.direction.z, pad, least);
    }

    HWY_INLINE void shorten(float end) { end_ = hn::Set(nodeTag, end); }

    // A bit for each child that the ray meets. `entries` gets the t at which it enters each.
    HWY_INLINE unsigned meets(const Node& node, float* entries = nullptr) const {
        unsigned met = 0;
        for (std::size_t lane = 0; lane < WideTree::nodeWidth; lane += nodeLanes) {
            const auto entry = hn::Max(hn::Max(entryOn(0, node, lane), entryOn(1, node, lane)),
                                       hn::Max(entryOn(2, node, lane), begin_));
            const auto exit = hn::Min(hn::Min(exitOn(0, node, lane), exitOn(1, node, lane)),
                                      hn::Min(exitOn(2, node, lane), end_));
            if (entries != nullptr) {
                hn::StoreU(entry, nodeTag, entries + lane);
            }
            met |= bitsOf(nodeTag, hn::Le(entry, exit)) << lane;
        }
        return met;
    }

private:
    using Floats = hn::Vec<NodeTag>;

    HWY_INLINE void setAxis(std::size_t axis, float origin, float along, float pad, float least) {
        const float inverse = std::copysign(1 / std::max(std::abs(along), least), along);
        const std::size_t backwards = std::signbit(along) ? 3 : 0;
        entryPlane_[axis] = axis + backwards;
        exitPlane_[axis] = axis + 3 - backwards;
        inverse_[axis] = hn::Set(nodeTag, inverse);
        entryShift_[axis] = hn::Set(nodeTag, origin * inverse + pad * std::abs(inverse));
        exitShift_[axis] = hn::Set(nodeTag, origin * inverse - pad * std::abs(inverse));
    }
    HWY_INLINE Floats entryOn(std::size_t axis, const Node& node, std::size_t lane) const {
        return hn::MulSub(hn::Load(nodeTag, &node.planes[entryPlane_[axis]][lane]), inverse_[axis],
                          entryShift_[axis]);
    }
    HWY_INLINE Floats exitOn(std::size_t axis, const Node& node, std::size_t lane) const {
        return hn::MulSub(hn::Load(nodeTag, &node.planes[exitPlane_[axis]][lane]), inverse_[axis],
                          exitShift_[axis]);
    }

    Floats inverse_[3], entryShift_[3], exitShift_[3];
    Floats begin_, end_;
    std::size_t entryPlane_[3], exitPlane_[3];
};

// Tests a ray against a leaf's triangles. It projects them all at once as TriangleTest does, and
// then runs TriangleTest itself on the few candidates.
class LeafTest {
public:
    HWY_INLINE explicit LeafTest(const TreeRay& ray) : test_(ray) {}

    // Returns a bit for each triangle whose projection may cover (0, 0), with no false negatives.
    HWY_INLINE unsigned candidates(const Leaf& leaf) const {
        unsigned found = 0;
        for (std::size_t lane = 0; lane < WideTree::leafWidth; lane += leafLanes) {
            const Point a = project(leaf, 0, lane);
            const Point b = project(leaf, 1, lane);
            const Point c = project(leaf, 2, lane);
            // Rounding may make a cross product's two terms equal, but never swaps their order.
            const Floats abLeft = hn::Mul(a.x, b.y), abRight = hn::Mul(a.y, b.x);
            const Floats bcLeft = hn::Mul(b.x, c.y), bcRight = hn::Mul(b.y, c.x);
            const Floats caLeft = hn::Mul(c.x, a.y), caRight = hn::Mul(c.y, a.x);
            const auto oneWay = hn::And(hn::And(hn::Ge(abLeft, abRight), hn::Ge(bcLeft, bcRight)),
                                        hn::Ge(caLeft, caRight));
            const auto otherWay = hn::And(hn::And(hn::Le(abLeft, abRight), hn::Le(bcLeft, bcRight)),
                                          hn::Le(caLeft, caRight));
            found |= bitsOf(leafTag, hn::Or(oneWay, otherWay)) << lane;
        }
        return found;
    }

    HWY_INLINE bool hits(const Leaf& leaf, std::size_t slot, TreeHit& hit) const {
        const auto corner = [&](std::size_t index) {
            const Leaf::Corner& at = leaf.corners[index];
            return Vec3f(at[0][slot], at[1][slot], at[2][slot]);
        };
        hit.face = leaf.faces[slot];
        return test_.hits({corner(0), corner(1), corner(2)}, hit);
    }

private:
    using Floats = hn::Vec<LeafTag>;
    struct Point {
        Floats x, y;
    };

    HWY_INLINE Point project(const Leaf& leaf, std::size_t corner, std::size_t lane) const {
        const Leaf::Corner& at = leaf.corners[corner];
        const Vec3f& origin = test_.origin;
        const Floats x = hn::Sub(hn::Load(leafTag, &at[test_.x][lane]), hn::Set(leafTag, origin.x));
        const Floats y = hn::Sub(hn::Load(leafTag, &at[test_.y][lane]), hn::Set(leafTag, origin.y));
        const Floats z = hn::Sub(hn::Load(leafTag, &at[test_.z][lane]), hn::Set(leafTag, origin.z));
        return {hn::Sub(x, hn::Mul(hn::Set(leafTag, test_.shearX), z)),
                hn::Sub(y, hn::Mul(hn::Set(leafTag, test_.shearY), z))};
    }

    TriangleTest test_;
};

// Goes through the children that `test` meets, depth first, until `visitor` stops at a leaf.
template <class Test, class Visitor>
HWY_INLINE bool anyLeaf(const WideTree& tree, const Test& test, Visitor& visitor) {
    std::array<std::uint32_t, stackSize> stack; // NOLINT(*-member-init)
    std::size_t waiting = 0;
    for (std::uint32_t child = tree.root;;) {
        if ((child & WideTree::leafBit) == 0) {
            const Node& node = tree.nodes[child];
            if (unsigned met = test.meets(node); met != 0) {
                child = node.children[takeBit(met)];
                while (met != 0) {
                    assert(waiting < stackSize);
                    stack[waiting++] = node.children[takeBit(met)];
                }
                continue;
            }
        } else if (visitor.stopsAt(tree.leaves[child & ~WideTree::leafBit])) {
            return true;
        }
        if (waiting == 0) {
            return false;
        }
        child = stack[--waiting];
    }
}

struct AnyHitVisitor {
    LeafTest triangles;
    const RayTree::Accept* accept;

    HWY_INLINE bool stopsAt(const Leaf& leaf) {
        for (unsigned found = triangles.candidates(leaf); found != 0;) {
            TreeHit hit; // NOLINT(*-member-init)
            if (triangles.hits(leaf, takeBit(found), hit) &&
                (accept == nullptr || (*accept)(hit))) {
                return true;
            }
        }
        return false;
    }
};

bool anyHit(const WideTree& tree, const TreeRay& ray, const RayTree::Accept* accept) {
    AnyHitVisitor visitor{LeafTest(ray), accept};
    return anyLeaf(tree, BoxTest(ray), visitor);
}

// A stack of the children that a ray has yet to enter. Each node's nearest child is on top.
class NearestFirst {
public:
    // Pushes the children in `met` except the nearest, which it returns.
    HWY_INLINE std::uint32_t pushAllButNearest(const Node& node, unsigned met,
                                               const float* entries) {
        std::size_t slot = takeBit(met);
        Waiting nearest{node.children[slot], entries[slot]};
        for (const std::size_t bottom = count_; met != 0;) {
            slot = takeBit(met);
            Waiting other{node.children[slot], entries[slot]};
            if (other.entry < nearest.entry) {
                std::swap(other, nearest);
            }
            assert(count_ < stackSize);
            std::size_t place = count_++;
            for (; place > bottom && stack_[place - 1].entry < other.entry; --place) {
                stack_[place] = stack_[place - 1];
            }
            stack_[place] = other;
        }
        return nearest.child;
    }

    // Pops the next child that the ray enters by `end`. Returns false when none is left.
    HWY_INLINE bool pop(float end, std::uint32_t& child) {
        while (count_ > 0) {
            if (const Waiting& next = stack_[--count_]; next.entry <= end) {
                child = next.child;
                return true;
            }
        }
        return false;
    }

private:
    struct Waiting {
        std::uint32_t child;
        float entry;
    };

    std::size_t count_ = 0;
    std::array<Waiting, stackSize> stack_;
};

std::optional<TreeHit> firstHit(const WideTree& tree, const TreeRay& ray,
                                const RayTree::Accept* accept) {
    BoxTest boxes(ray);
    const LeafTest triangles(ray);
    NearestFirst waiting; // NOLINT(*-member-init)
    std::optional<TreeHit> first;
    float end = ray.end;
    for (std::uint32_t child = tree.root;;) {
        if ((child & WideTree::leafBit) == 0) {
            const Node& node = tree.nodes[child];
            std::array<float, WideTree::nodeWidth> entries; // NOLINT(*-member-init)
            if (const unsigned met = boxes.meets(node, entries.data()); met != 0) {
                child = waiting.pushAllButNearest(node, met, entries.data());
                continue;
            }
        } else {
            const Leaf& leaf = tree.leaves[child & ~WideTree::leafBit];
            for (unsigned found = triangles.candidates(leaf); found != 0;) {
                TreeHit hit; // NOLINT(*-member-init)
                if (triangles.hits(leaf, takeBit(found), hit) && comesFirst(hit, first) &&
                    (accept == nullptr || (*accept)(hit))) {
                    first = hit;
                    end = hit.t;
                    boxes.shorten(end);
                }
            }
        }
        if (!waiting.pop(end, child)) {
            return first;
        }
    }
}

// Tests a ball against the boxes of a node's children, and against those of a leaf's triangles.
struct BallTest {
    std::array<float, 3> centre;
    float radiusSquared;
    FunctionRef<bool(std::uint32_t)> visit;

    // The squared distance from the centre to the range [low, high] on one axis.
    template <class Tag>
    HWY_INLINE hn::Vec<Tag> gapSquared(Tag tag, std::size_t axis, hn::Vec<Tag> low,
                                       hn::Vec<Tag> high) const {
        const auto at = hn::Set(tag, centre[axis]);
        const auto gap = hn::Max(hn::Max(hn::Sub(low, at), hn::Sub(at, high)), hn::Zero(tag));
        return hn::Mul(gap, gap);
    }

    HWY_INLINE unsigned meets(const Node& node) const {
        unsigned met = 0;
        for (std::size_t lane = 0; lane < WideTree::nodeWidth; lane += nodeLanes) {
            auto sum = hn::Zero(nodeTag);
            for (std::size_t axis = 0; axis < 3; ++axis) {
                sum = hn::Add(sum,
                              gapSquared(nodeTag, axis, hn::Load(nodeTag, &node.planes[axis][lane]),
                                         hn::Load(nodeTag, &node.planes[3 + axis][lane])));
            }
            met |= bitsOf(nodeTag, hn::Le(sum, hn::Set(nodeTag, radiusSquared))) << lane;
        }
        return met;
    }

    HWY_INLINE bool stopsAt(const Leaf& leaf) const {
        unsigned met = 0;
        for (std::size_t lane = 0; lane < WideTree::leafWidth; lane += leafLanes) {
            auto sum = hn::Zero(leafTag);
            for (std::size_t axis = 0; axis < 3; ++axis) {
                const auto a = hn::Load(leafTag, &leaf.corners[0][axis][lane]);
                const auto b = hn::Load(leafTag, &leaf.corners[1][axis][lane]);
                const auto c = hn::Load(leafTag, &leaf.corners[2][axis][lane]);
                sum = hn::Add(sum, gapSquared(leafTag, axis, hn::Min(a, hn::Min(b, c)),
                                              hn::Max(a, hn::Max(b, c))));
            }
            // An unused triangle has NaN corners. Min and Max may drop a NaN, so test for it here.
            const auto mark = hn::Load(leafTag, &leaf.corners[0][0][lane]);
            const auto within = hn::Le(sum, hn::Set(leafTag, radiusSquared));
            met |= bitsOf(leafTag, hn::And(within, hn::Eq(mark, mark))) << lane;
        }
        while (met != 0) {
            if (visit(leaf.faces[takeBit(met)])) {
                return true;
            }
        }
        return false;
    }
};

bool anyFaceInBall(const WideTree& tree, const Vec3f& centre, float radius,
                   FunctionRef<bool(std::uint32_t)> visit) {
    const BallTest ball{{centre.x, centre.y, centre.z}, radius * radius, visit};
    return anyLeaf(tree, ball, ball);
}

Traversal traversal() { return {anyHit, firstHit, anyFaceInBall}; }

} // namespace
} // namespace earshot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace earshot::detail {

Traversal fastestTraversal() { return EARSHOT_FASTEST(traversal)(); }

} // namespace earshot::detail
#endif
