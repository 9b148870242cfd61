#include "paths/search/shortest_path_tree.h"

#include <utility>

namespace earshot::detail {
namespace {

constexpr std::uint32_t labelsPerNode = 4;
constexpr float sameDirection = 0.06F;

// Whether a label leaves nothing to one that costs `excess` more, and arrives `apart` from it.
bool outweighs(float excess, float apart) {
    return apart < sameDirection || excess > widestLengthMargin * apart + ShortestPathTree::error;
}

// To the far side of a thick jamb and straight back: it seems to arrive from a direction of its
// own, but tightens into the plain way.
bool doublesBack(const ShortestPathTree::Label& first, const Arc& arc) {
    return arc.length < 0.6F && std::abs(first.angle - arc.here * Arc::angleUnit) < 1.6F;
}

} // namespace

ShortestPathTree::ShortestPathTree(const EdgeGraph& graph, const Level& level,
                                   const SearchScope& scope, Doors doors, const VisibleNodes& sight,
                                   const ShortestPathTree* earlier)
    : graph_(graph), scope_(scope), doors_(doors),
      weighsDoors_(doors == Doors::weigh || level.hasMovingSolids()),
      dynamic_(graph, level, scope.layers, doors, scope.origin,
               earlier != nullptr ? &earlier->dynamic_ : nullptr),
      reached_(graph.nodes.size() + dynamic_.nodes().size()) {
    for (const VisibleNodes::Seen& seen : sight.seen()) {
        start(level, seen.node);
    }
    const Obstacles resting{.layers = scope.layers, .moving = false, .ignored = {}};
    for (auto index = static_cast<std::uint32_t>(graph.nodes.size()); index < nodeCount();
         ++index) {
        if (node(index).tangent(Vec3f(scope.origin - node(index).point)) &&
            !level.blocked(scope.origin, node(index).position(), resting)) {
            start(level, index);
        }
    }
    labels_.reserve(labelsPerNode * std::min<std::size_t>(nodeCount(), 8192));
    for (auto bucket = open_.pop(); !bucket.empty(); bucket = open_.pop()) {
        prefetchFor(bucket);
        for (const std::uint32_t index : bucket) {
            settle(level, index);
        }
    }
    open_ = {};
    doorCosts_ = {};
}

void ShortestPathTree::prefetchFor(std::span<const std::uint32_t> bucket) const {
    for (const std::uint32_t index : bucket) {
        const std::uint32_t at = labels_[index].node;
        prefetch(&node(at), offsetof(EdgeNode, edge));
        if (at < graph_.nodes.size()) {
            prefetch(graph_.arcs(at).data(), graph_.arcs(at).size_bytes());
        }
    }
}

void ShortestPathTree::settle(const Level& level, std::uint32_t index) {
    Label& label = labels_[index];
    if (std::exchange(label.settled, true)) {
        return;
    }
    // Only the shortest way may pass a node that does not hold it: the graph may lack the arc
    // that it should have taken. As a rival it would be a pointless detour.
    const std::uint32_t at = label.node;
    const float excess = label.cost - reached_[at].cost;
    if (excess > 0 && (excess > (label.taut ? window : 0) || beaten(index))) {
        label.cost = std::numeric_limits<float>::infinity();
        return;
    }
    label.signature = label.signature * 0x01000193U + node(at).line;
    if (at < graph_.nodes.size()) {
        expand(level, index, graph_.arcs(at));
    }
    if (const std::span<const Arc> more = dynamic_.arcs(at); !more.empty()) {
        expand(level, index, more);
    }
}

// By a label that came to its node after it did.
bool ShortestPathTree::beaten(std::uint32_t index) const {
    const Label& label = labels_[index];
    const auto rivals =
        std::span(labels_).subspan(reached_[label.node].first, reached_[label.node].count);
    return std::ranges::any_of(rivals, [&](const Label& other) {
        return other.cost < label.cost &&
               outweighs(label.cost - other.cost, difference(label, other));
    });
}

void ShortestPathTree::start(const Level& level, std::uint32_t index) {
    const EdgeNode& first = node(index);
    const Vec3 leg = first.point - scope_.origin;
    const Vec3 along(glm::cross(first.outward, first.across));
    lastLegs_.push_back({first.point, Vec3f(unitOr(leg, along)), Vec3f(along),
                         Vec3f(unitOr(leg - along * glm::dot(leg, along), along)), first.line});
    Label label;
    label.cost = label.length = static_cast<float>(glm::length(leg));
    label.angle = first.angle(Vec3f(-leg));
    label.node = index;
    label.lastLeg = static_cast<std::uint32_t>(lastLegs_.size() - 1);
    offer(level, label);
}

void ShortestPathTree::expand(const Level& level, std::uint32_t from, std::span<const Arc> arcs) {
    const Label here = labels_[from];
    const float tolerance = node(here.node).tolerance;
    const std::uint32_t wayIn = lastLegs_[here.lastLeg].line;
    const auto follow = [&](const Arc& arc, bool held) {
        const bool taut = held && !here.doubledBack;
        const float cost = here.cost + arc.length;
        const Reached& there = reached_[arc.to];
        // Most arcs lead to a node that the same way in has reached more cheaply.
        if (cost < there.cost ||
            (taut && scope_.rivals && cost < there.cost + window && there.wayIn != wayIn)) {
            offer(level,
                  {cost, here.length + arc.length, arc.there * Arc::angleUnit, arc.to, from,
                   here.lastLeg, here.signature, taut,
                   here.doubledBack || (here.parent == none && doublesBack(here, arc)), false});
        }
    };
    const auto holds = [&](const Arc& arc) {
        return EdgeNode::wraps(here.angle, arc.here * Arc::angleUnit, tolerance);
    };
    auto begin = arcs.begin();
    auto end = arcs.end();
    while (begin != end && holds(*begin)) {
        follow(*begin++, true);
    }
    while (begin != end && holds(end[-1])) {
        follow(*--end, true);
    }
    if (here.cost <= reached_[here.node].cost) {
        std::for_each(begin, end, [&](const Arc& arc) { follow(arc, false); });
    }
}

float ShortestPathTree::difference(const Label& a, const Label& b) const {
    if (a.lastLeg == b.lastLeg) {
        return 0;
    }
    // Two nodes at different heights on one jamb are the same way in.
    const LastLeg& p = lastLegs_[a.lastLeg];
    const LastLeg& q = lastLegs_[b.lastLeg];
    return std::abs(glm::dot(p.along, q.along)) > 0.95F ? glm::distance(p.bearing, q.bearing)
                                                        : glm::distance(p.direction, q.direction);
}

// Which of its node's places a label would take, or `none`.
std::uint32_t ShortestPathTree::slotFor(const Label& label) const {
    const std::uint32_t count = reached_[label.node].count;
    std::uint32_t twin = none;
    std::uint32_t worst = none;
    const auto held = [&](std::uint32_t slot) -> const Label& {
        return labels_[reached_[label.node].first + slot];
    };
    for (std::uint32_t slot = 0; slot < count; ++slot) {
        const Label& other = held(slot);
        const float apart = difference(label, other);
        const float excess = label.cost - other.cost;
        if (excess >= 0 && outweighs(excess, apart)) {
            return none;
        }
        if (excess < 0 && (!other.settled || std::isinf(other.cost))) {
            twin = apart < sameDirection || !other.taut ? slot : twin;
            worst = worst == none || other.cost > held(worst).cost ? slot : worst;
        }
    }
    if (twin != none) {
        return twin;
    }
    return count < labelsPerNode ? count : worst;
}

float ShortestPathTree::doorCostFor(const Level& level, const Label& label) {
    const std::uint32_t from = label.parent == none ? none : labels_[label.parent].node;
    return doorCosts_.get(scramble((std::uint64_t{from} << 32U | label.node) + 1), [&] {
        return doorCostOf(level, scope_.layers, doors_,
                          from == none ? scope_.origin : node(from).position(),
                          node(label.node).position());
    });
}

void ShortestPathTree::offer(const Level& level, Label label) {
    std::uint32_t slot = slotFor(label);
    if (slot == none) {
        return;
    }
    const Vec3& at = node(label.node).point;
    const double left = scope_.goals ? glm::distance(at, scope_.goals->nearest(at)) : 0;
    if (label.length + left > scope_.reach) {
        return;
    }
    Reached& reached = reached_[label.node];
    if (const float doorCost = weighsDoors_ ? doorCostFor(level, label) : 0; doorCost > 0) {
        label.cost += doorCost;
        slot = label.cost < reached.cost + (label.taut ? window : 0) ? slotFor(label) : none;
        if (slot == none) {
            return;
        }
    }
    if (reached.first == none) {
        reached.first = static_cast<std::uint32_t>(labels_.size());
        labels_.resize(labels_.size() + labelsPerNode);
    }
    if (label.cost < reached.cost) {
        reached.cost = label.cost;
        reached.wayIn = lastLegs_[label.lastLeg].line;
    }
    reached.count = std::max(reached.count, slot + 1);
    labels_[reached.first + slot] = label;
    open_.push(label.cost + static_cast<float>(left), reached.first + slot);
}

} // namespace earshot::detail
