#include "routes/field.h"

namespace earshot::detail {
namespace {

constexpr std::uint32_t labelsPerNode = 4;
constexpr float sameDirection = 0.06F;

// Whether a label leaves nothing to one that costs `excess` more, and arrives `apart` from it.
bool outweighs(float excess, float apart) {
    return apart < sameDirection || excess > widestRivalry * apart + Field::error;
}

// To the far side of a thick jamb and straight back: it seems to arrive from a direction of its
// own, but tightens into the plain way.
bool doublesBack(const Field::Label& first, const Arc& arc) {
    return arc.length < 0.6F && std::abs(first.angle - arc.here * Arc::angleUnit) < 1.6F;
}

} // namespace

Field::Field(const EdgeGraph& graph, const Level& level, const SearchScope& scope, Doors doors,
             const Sight& sight)
    : graph_(graph), scope_(scope), doors_(doors),
      tolls_(doors == Doors::weigh || level.hasMovingSolids()),
      overlay_(graph, level, scope.layers, doors, scope.origin),
      reached_(graph.nodes.size() + overlay_.nodes().size()), counts_(reached_.size()) {
    for (const Sight::Seen& seen : sight.seen()) {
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
    while (!open_.empty()) {
        const std::uint32_t index = open_.pop();
        Label& label = labels_[index];
        if (label.settled) {
            continue;
        }
        label.settled = true;
        // Only the shortest way may pass a node that does not hold it: the graph may lack the arc
        // that it should have taken. As a rival it would be a pointless detour.
        const float least = reached_[label.node].cost;
        if (label.cost > least + (label.taut ? window : 0) || beaten(index)) {
            label.cost = std::numeric_limits<float>::infinity();
            continue;
        }
        const std::uint32_t at = label.node;
        if (at < graph.nodes.size()) {
            expand(level, index, graph.arcs(at));
        }
        expand(level, index, overlay_.arcs(at));
    }
    open_ = {};
}

// By a label that came to its node after it did.
bool Field::beaten(std::uint32_t index) const {
    const Label& label = labels_[index];
    const auto rivals = std::span(labels_).subspan(reached_[label.node].first, counts_[label.node]);
    return std::ranges::any_of(rivals, [&](const Label& other) {
        return other.cost < label.cost &&
               outweighs(label.cost - other.cost, difference(label, other));
    });
}

void Field::start(const Level& level, std::uint32_t index) {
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
    offer(level, label, scope_.origin);
}

void Field::expand(const Level& level, std::uint32_t from, std::span<const Arc> arcs) {
    const Label here = labels_[from];
    const EdgeNode& at = node(here.node);
    const std::uint32_t wayIn = lastLegs_[here.lastLeg].line;
    const Vec3 position = at.position();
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
                   here.doubledBack || (here.parent == none && doublesBack(here, arc)), false},
                  position);
        }
    };
    const auto holds = [&](const Arc& arc) {
        return at.wraps(here.angle, arc.here * Arc::angleUnit);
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

float Field::difference(const Label& a, const Label& b) const {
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
std::uint32_t Field::slotFor(const Label& label) const {
    const std::uint32_t count = counts_[label.node];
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

void Field::offer(const Level& level, Label label, const Vec3& from) {
    std::uint32_t slot = slotFor(label);
    if (slot == none) {
        return;
    }
    const EdgeNode& at = node(label.node);
    const double left = scope_.goals ? glm::distance(at.point, scope_.goals->nearest(at.point)) : 0;
    if (label.length + left > scope_.reach) {
        return;
    }
    Reached& reached = reached_[label.node];
    if (const float toll = tolls_ ? tollOf(level, scope_.layers, doors_, from, at.position()) : 0;
        toll > 0) {
        label.cost += toll;
        slot = label.cost < reached.cost + (label.taut ? window : 0) ? slotFor(label) : none;
        if (slot == none) {
            return;
        }
    }
    if (reached.first == none) {
        reached.first = static_cast<std::uint32_t>(labels_.size());
        labels_.resize(labels_.size() + labelsPerNode);
    }
    label.signature = label.signature * 0x01000193U + at.line;
    if (label.cost < reached.cost) {
        reached.cost = label.cost;
        reached.wayIn = lastLegs_[label.lastLeg].line;
    }
    counts_[label.node] =
        static_cast<std::uint8_t>(std::max<std::uint32_t>(counts_[label.node], slot + 1));
    labels_[reached.first + slot] = label;
    open_.push(label.cost + static_cast<float>(left), reached.first + slot);
}

} // namespace earshot::detail
