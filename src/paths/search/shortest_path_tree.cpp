#include "paths/search/shortest_path_tree.h"

#include <cassert>

#include "base/prefetch.h"

namespace earshot::detail {
namespace {

constexpr float never = std::numeric_limits<float>::infinity();
constexpr std::uint32_t labelsWithRivals = 4;
// Unit directions closer than this (3.4 degrees) count as the same arrival.
constexpr float sameDirection = 0.06F;
// Corner cutting needs a leg and a saving of at least these lengths, in metres. A shorter leg would
// already be an arc if it were clear, and a smaller saving is not worth a ray.
constexpr float shortestCut = 8;
constexpr float leastCutGain = 0.02F;
constexpr float oneGapWithin = 1; // metres
constexpr std::size_t labelsPerStep = 1024;

// Whether a label silences a rival that costs `excess` metres more and arrives `apart` from it.
bool outweighs(float excess, float apart) {
    return apart < sameDirection || excess > widestLengthMargin * apart + ShortestPathTree::error;
}

// Whether a path goes to the far side of a thick jamb and straight back. Such a path seems to
// arrive from a new direction, but tightens into the ordinary path.
bool doublesBack(const ShortestPathTree::Label& first, const Arc& arc) {
    constexpr float thickestJamb = 0.6F; // metres
    constexpr float rightAngle = 1.6F;
    return arc.length < thickestJamb &&
           std::abs(first.angle - arc.here * Arc::angleUnit) < rightAngle;
}

} // namespace

ShortestPathTree::ShortestPathTree(const SearchGraph& graph, const SearchScope& scope)
    : graph_(graph), scope_(scope), legsHaveCosts_(weighsDoors() || graph.hasMovers()),
      costs_(graph.count(), never), reached_(graph.count()) {}

Steps ShortestPathTree::run(std::span<const SeenNode> starts) {
    if (scope_.rivals) {
        labels_.reserve(labelsWithRivals *
                        std::min<std::size_t>(graph_.count(),
                                              2 * std::min(scope_.mostLabels, reached_.size())));
    } else {
        labels_.resize(graph_.count());
    }
    for (const SeenNode& seen : starts) {
        Label label;
        label.cost = label.length = seen.distance;
        label.angle = seen.angle;
        label.node = seen.node;
        label.lastLeg = addLastLeg(graph_.node(seen.node));
        offer(label);
    }
    StepCounter work(labelsPerStep);
    for (auto bucket = open_.pop(); !bucket.empty() && !stopsAt(work.total());
         bucket = open_.pop()) {
        // A label that was improved is in the queue more than once.
        std::size_t waiting = 0;
        for (const std::uint32_t index : bucket) {
            if (!labels_[index].settled) {
                prefetchFor(labels_[index]);
                ++waiting;
            }
        }
        for (const std::uint32_t index : bucket) {
            settle(index);
        }
        if (work.add(waiting)) {
            co_yield Pause{};
        }
    }
    open_ = BucketQueue();
    legCosts_ = decltype(legCosts_)();
}

bool ShortestPathTree::stopsAt(std::size_t settled) {
    if (settled > scope_.mostLabels && open_.floor() > scope_.leastReach) {
        completeBelow_ = open_.floor();
    }
    return !complete();
}

void ShortestPathTree::prefetchFor(const Label& label) const {
    prefetchHeldArcs(graph_.ownArcs(label.node).list, label.angle);
    const std::span<const Arc> sparse = graph_.sparseArcs(label.node).list;
    prefetch(sparse.data(), sparse.size_bytes());
    prefetch(&graph_.node(label.node).tolerance, 1);
}

std::uint32_t ShortestPathTree::addLastLeg(const EdgeNode& node) {
    const Vec3 leg = node.point - scope_.origin;
    const Vec3& along = node.edge.along;
    lastLegs_.push_back({node.point, Vec3f(unitOr(leg, along)), Vec3f(along),
                         Vec3f(unitOr(leg - along * glm::dot(leg, along), along)), node.line});
    return static_cast<std::uint32_t>(lastLegs_.size() - 1);
}

void ShortestPathTree::settle(std::uint32_t index) {
    Label& label = labels_[index];
    if (std::exchange(label.settled, true)) {
        return;
    }
    // Only the shortest path may pass a node without wrapping it, because the graph may lack the
    // direct arc. A rival that did so would be a pointless detour.
    const std::uint32_t at = label.node;
    const float excess = label.cost - costs_[at];
    if (excess > 0 && (excess > (label.nearlyWraps ? window : 0) || beaten(index))) {
        label.cost = never;
        return;
    }
    if (!label.wraps) {
        cutCorner(label);
    }
    label.signature = label.signature * 0x01000193U + graph_.node(at).line;
    expand(index);
}

// Whether a cheaper label, which reached the same node later, now silences this label.
bool ShortestPathTree::beaten(std::uint32_t index) const {
    const Label& label = labels_[index];
    const auto rivals =
        std::span(labels_).subspan(reached_[label.node].first, reached_[label.node].count);
    return std::ranges::any_of(rivals, [&](const Label& other) {
        return other.cost < label.cost &&
               outweighs(label.cost - other.cost, difference(label, other));
    });
}

// Connects a label straight to its grandparent, if there is a line of sight and the cost falls.
void ShortestPathTree::cutCorner(Label& label) {
    assert(label.parent != none);
    const std::uint32_t beyond = labels_[label.parent].parent;
    const Label base = beyond == none ? Label() : labels_[beyond];
    const EdgeNode& node = graph_.node(label.node);
    const Vec3f leg((beyond == none ? scope_.origin : graph_.node(base.node).point) - node.point);
    const float length = glm::length(leg);
    if (length < shortestCut || base.length + length > label.length - leastCutGain) {
        return;
    }
    const Vec3 target = beyond == none ? scope_.origin : graph_.node(base.node).position();
    if (graph_.level().blocked(node.position(), target, Obstacles::mapped(graph_.layers()))) {
        return;
    }
    const float cost = base.cost + length + legCost(node.position(), target) +
                       (beyond == none ? 0 : gapCost(base, graph_.node(base.node).angle(-leg)));
    if (cost >= label.cost) {
        return;
    }
    label.cost = cost;
    label.length = base.length + length;
    label.angle = node.angle(leg);
    label.parent = beyond;
    label.signature = base.signature;
    label.lastLeg = beyond == none ? addLastLeg(node) : label.lastLeg;
    costs_[label.node] = std::min(costs_[label.node], cost);
}

float ShortestPathTree::gapCost(const Label& label, float angle) const {
    return weighsLosses()
               ? scope_.metresPerDecibel *
                     std::max(0.F, graph_.gap(label.node).lossBetween(label.angle, angle) -
                                       label.gapPaid)
               : 0;
}

void ShortestPathTree::expand(std::uint32_t from) {
    const Label here = labels_[from];
    const float tolerance = graph_.node(here.node).tolerance;
    const bool narrow = graph_.gap(here.node).decibels > 0;
    hasLosses_ = hasLosses_ || narrow;
    const auto follow = [&](const Arc& arc, std::uint32_t to) {
        const float angle = arc.here * Arc::angleUnit;
        // The two corners of a thick jamb are one opening, which is paid for once.
        const float loss = narrow ? graph_.gap(here.node).lossBetween(here.angle, angle) : 0;
        const float paid = arc.length < oneGapWithin ? std::max(here.gapPaid, loss) : 0;
        offer({here.cost + arc.length + (narrow ? gapCost(here, angle) : 0),
               here.length + arc.length, arc.there * Arc::angleUnit, to, from, here.lastLeg,
               here.signature, !here.doubledBack && EdgeNode::wraps(here.angle, angle, tolerance),
               EdgeNode::wraps(here.angle, angle, 0),
               here.doubledBack || (here.parent == none && doublesBack(here, arc)), false, paid});
    };
    const auto followIfShorter = [&](SearchGraph::Arcs arcs) {
        for (const Arc& arc : arcs.list) {
            if (here.cost + arc.length < costs_[arc.to + arcs.offset]) {
                follow(arc, arc.to + arcs.offset);
            }
        }
    };

    // A shortest path continues only along arcs that wrap the edge. Most of those are skipped,
    // because a path with the same last leg has already reached their nodes more cheaply.
    const float rivalWindow = scope_.rivals && !here.doubledBack ? window : 0;
    const std::uint32_t wayIn = scope_.rivals ? lastLegs_[here.lastLeg].line : 0;
    const SearchGraph::Arcs crossing = graph_.crossArcs(here.node);
    // If every leg needs a ray for doors or movers, a long path without rivals skips these arcs.
    const bool thrifty = legsHaveCosts_ && !scope_.rivals && here.length >= scope_.exactWithin;
    for (const SearchGraph::Arcs& arcs :
         {thrifty ? SearchGraph::Arcs() : graph_.ownArcs(here.node), crossing}) {
        forHeldArcs(arcs.list, here.angle, tolerance, [&](const Arc& arc) {
            const std::uint32_t to = arc.to + arcs.offset;
            const float excess = here.cost + arc.length - costs_[to];
            if (excess < rivalWindow && (excess < 0 || reached_[to].wayIn != wayIn)) {
                follow(arc, to);
            }
        });
    }
    // The graph may lack a direct arc, so the cheapest path also continues in every direction.
    if (here.cost <= costs_[here.node]) {
        followIfShorter(here.length < scope_.exactWithin ? graph_.ownArcs(here.node)
                                                         : graph_.sparseArcs(here.node));
        followIfShorter(crossing);
    }
}

float ShortestPathTree::difference(const Label& a, const Label& b) const {
    constexpr float parallel = 0.95F; // the cosine of 18 degrees
    if (a.lastLeg == b.lastLeg) {
        return 0;
    }
    // Two nodes at different heights on one jamb count as the same arrival.
    const LastLeg& p = lastLegs_[a.lastLeg];
    const LastLeg& q = lastLegs_[b.lastLeg];
    return std::abs(glm::dot(p.along, q.along)) > parallel
               ? glm::distance(p.bearing, q.bearing)
               : glm::distance(p.direction, q.direction);
}

// Returns the slot that a label would take among its node's labels, or `none` if it is rejected.
std::uint32_t ShortestPathTree::slotFor(const Label& label) const {
    const Reached& reached = reached_[label.node];
    if (reached.count == 0) {
        return 0;
    }
    const Label* const held = &labels_[reached.first];
    std::uint32_t twin = none;
    std::uint32_t worst = none;
    for (std::uint32_t slot = 0; slot < reached.count; ++slot) {
        const Label& other = held[slot];
        const float apart = difference(label, other);
        const float excess = label.cost - other.cost;
        if (excess >= 0 && outweighs(excess, apart)) {
            return none;
        }
        if (excess < 0 && (!other.settled || std::isinf(other.cost))) {
            twin = apart < sameDirection || !other.nearlyWraps ? slot : twin;
            worst = worst == none || other.cost > held[worst].cost ? slot : worst;
        }
    }
    if (twin != none) {
        return twin;
    }
    return reached.count < labelsWithRivals ? reached.count : worst;
}

float ShortestPathTree::legCost(const Vec3& from, const Vec3& to) const {
    const Level& level = graph_.level();
    if (graph_.hasMovers() &&
        level.blocked(from, to, {.layers = graph_.layers(), .resting = false, .slim = false})) {
        return never;
    }
    const float energy =
        weighsDoors() ? level.energyThroughDoors(from, to, graph_.layers())[kilohertzBand] : 1;
    if (energy >= 1) {
        return 0;
    }
    // A door that stops 1 kHz may still pass the lowest band.
    return -10 * scope_.metresPerDecibel * std::log10(std::max(energy, leastEnergy));
}

float ShortestPathTree::legCostOf(const Label& label) const {
    const Vec3 start =
        label.parent == none ? scope_.origin : graph_.node(labels_[label.parent].node).position();
    const Vec3 end = graph_.node(label.node).position();
    // A moving body's own arcs were never tested against the surrounding level.
    const bool aboard =
        label.node >= graph_.fixedCount() && label.node < graph_.countWithoutDoors();
    return aboard && graph_.level().blocked(start, end, Obstacles::mapped(graph_.layers()))
               ? never
               : legCost(start, end);
}

float ShortestPathTree::sharedLegCostOf(const Label& label) {
    const std::uint32_t from = label.parent == none ? none : labels_[label.parent].node;
    return legCosts_.get(scramble((std::uint64_t{from} << 32U | label.node) + 1),
                         [&] { return legCostOf(label); });
}

// Adds the cost of the doors on a label's newest leg. A path through a door does not also pay for
// the gap beside that door.
void ShortestPathTree::charge(Label& label, float cost) const {
    if (cost > 0 && weighsDoors() && label.parent != none) {
        const Label& parent = labels_[label.parent];
        label.cost = parent.cost + (label.length - parent.length);
    }
    label.cost += cost;
    label.gapPaid = cost > 0 ? never : label.gapPaid;
}

// Offers a label in a search without rivals, where a node's only label has the node's index.
void ShortestPathTree::offerSole(Label label) {
    if (label.length > scope_.reach || labels_[label.node].settled) {
        return;
    }
    if (legsHaveCosts_) {
        charge(label, legCostOf(label));
    }
    if (label.cost < costs_[label.node]) {
        hasLosses_ = hasLosses_ || label.cost > label.length;
        costs_[label.node] = label.cost;
        labels_[label.node] = label;
        reached_[label.node] = {label.node, 1};
        open_.push(label.cost, label.node);
    }
}

void ShortestPathTree::offer(Label label) {
    if (!weighsDoors() && label.node >= graph_.countWithoutDoors()) {
        return;
    }
    if (!scope_.rivals) {
        offerSole(label);
        return;
    }
    std::uint32_t slot = slotFor(label);
    if (slot == none) {
        return;
    }
    const double left = scope_.goals ? scope_.goals->distanceTo(graph_.node(label.node).point) : 0;
    if (label.length + left > scope_.reach) {
        return;
    }
    float& least = costs_[label.node];
    if (const float extra = legsHaveCosts_ ? sharedLegCostOf(label) : 0; extra > 0) {
        charge(label, extra);
        slot = label.cost < least + (label.nearlyWraps ? window : 0) ? slotFor(label) : none;
        if (slot == none) {
            return;
        }
    }

    hasLosses_ = hasLosses_ || label.cost > label.length;
    Reached& reached = reached_[label.node];
    if (reached.first == none) {
        reached.first = static_cast<std::uint32_t>(labels_.size());
        labels_.resize(labels_.size() + labelsWithRivals);
    }
    if (label.cost < least) {
        least = label.cost;
        reached.wayIn = lastLegs_[label.lastLeg].line;
    }
    reached.count = std::max(reached.count, slot + 1);
    labels_[reached.first + slot] = label;
    open_.push(label.cost + static_cast<float>(left), reached.first + slot);
}

std::uint32_t ShortestPathTree::bestLabel(std::uint32_t node) const {
    assert(reached_[node].count > 0);
    const auto held = std::span(labels_).subspan(reached_[node].first, reached_[node].count);
    return reached_[node].first +
           static_cast<std::uint32_t>(std::ranges::min_element(held, {}, &Label::cost) -
                                      held.begin());
}

} // namespace earshot::detail
