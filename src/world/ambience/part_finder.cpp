#include "world/ambience/part_finder.h"

#include <bit>

#include "world/ambience/rivals.h"

namespace earshot::detail {
namespace {

// An edge is tried only if its upper bound beats the loudness that it must exceed by this factor,
// 0.1 dB.
constexpr float worthTrying = 1.025F;

// How far from the listener the finder looks for nodes in sight.
constexpr Reach sightReach{200, 100};
// The finder takes the first `nearAreaNodes` area nodes, and then the node with the least detour in
// each of `farAreaCells` more cells.
constexpr std::size_t nearAreaNodes = 96;
constexpr std::size_t farAreaCells = 48;
// When cells are ranked, a metre from the area counts as this many metres from the listener,
// because the nodes nearest to the area have the paths that lead right to it.
constexpr double areaDistanceWeight = 4;
// The most rays that a hurried search spends on cells whose area nodes are not yet cached.
constexpr std::uint32_t hurriedAreaNodeRays = 1500;
// The most edges that one search tries: those in sight, and those round corners.
constexpr std::size_t mostTriedInSight = 128;
constexpr std::size_t mostTriedHidden = 48;
// An edge cannot be the edge of a roof if the y of its unit vector is larger than this.
constexpr double steepestEaves = 0.9;

// Metres allowed for the listener's walk since its search, and for the search's own error.
constexpr double searchLag = 1;

// Metres from its edge at which a bend is taken to lie, which is inside the narrowest slit.
constexpr double bendClearance = 0.005;

// These convert edges and candidates to work, in units of about one ray.
constexpr std::uint32_t workPerEdge = 2;
constexpr std::uint32_t candidatesPerWork = 2;

constexpr std::uint32_t noLabel = ShortestPathTree::none;

// Returns a node at its current position, because a vehicle moves on while the search is still in
// use.
EdgeNode nodeNow(const SearchGraph& graph, std::uint32_t index, const Level& level) {
    const EdgeNode& node = graph.node(index);
    if (index < graph.fixedCount() || &graph.level() == &level) {
        return node;
    }
    const Body* now = level.find(node.edge.body);
    const Body* then = graph.level().find(node.edge.body);
    if (now == nullptr || then == nullptr || now->liesAs(*then)) {
        return node;
    }
    const Mat3 turn = now->linear * then->inverse;
    return node.moved(turn, now->position - turn * then->position);
}

// A quick test of whether the area may be visible past a node. Its one or two rays cost less than
// trying the edge, and rule out most edges indoors.
bool mayOpenOnArea(AreaView& view, const EdgeNode& node) {
    const Vec3 at = EdgeSpan::beside(node).nearest(view.ear());
    const double gap = glm::distance(at, view.shape().nearest(at));
    return gap == 0 || view.clear(at, at + unitOr(at - view.ear(), Vec3(0)) * gap) ||
           VisibleAreaNodes::seesArea(view, node);
}

// The share of energy that the doors on a path pass now, because one may have shut since the
// search.
float passedNow(const AreaView& view, const ShortestPathTree& tree, std::uint32_t label) {
    float passed = 1;
    while (label != noLabel && tree.weighsDoors()) {
        const Vec3 from = tree.graph().node(tree.label(label).node).position();
        label = tree.label(label).parent;
        passed *= view.passed(from, label != noLabel
                                        ? tree.graph().node(tree.label(label).node).position()
                                        : view.ear());
    }
    return passed;
}

// The length of a path, with its last leg measured to where the listener is now.
double lengthNow(const AreaView& view, const ShortestPathTree& tree,
                 const ShortestPathTree::Label& way, const Vec3& origin) {
    const Vec3& last = tree.lastLeg(way).from;
    return way.length + glm::distance(last, view.ear()) - glm::distance(last, origin);
}

} // namespace

// The loudness that a part from the direction `arrival` must exceed to matter.
float PartFinder::leastFor(const Vec3& arrival) const {
    if (found_.empty()) {
        return 0;
    }
    float least = rivalFloor(found_.front().part.loudness, ideal_);
    for (const Found& other : found_) {
        if (apartWeight(arrival, other.part.arrival) == 0) {
            least = std::max(least, other.part.loudness);
        }
    }
    return least;
}

void PartFinder::add(const Found& found) {
    found_.push_back(found);
    if (found.part.loudness > found_.front().part.loudness) {
        std::swap(found_.front(), found_.back());
    }
}

void PartFinder::tryEdge(AreaView& view, const EdgeCandidate& edge, float least) {
    std::optional<AreaPart> part = edge.part(view, least);
    if (!part) {
        return;
    }
    way_.assign(1, part->point);
    if (part->via != part->point) {
        way_.push_back(part->via);
    }
    for (std::size_t bend = 1; edge.approach && bend < spans_.size(); ++bend) {
        way_.push_back(bends_[bend] + standOffs_[bend]);
    }
    way_.push_back(view.ear());
    float kept = view.keptAlong(way_);
    if (edge.approach) {
        // A path through the graph's nodes may cut through the wall beside an opening that it bends
        // at, and so miss the opening. Fall back on the loss recorded at its bends.
        kept = kept < 1 ? kept : edge.approach->keptAtBends;
        kept = std::min(1.F, kept / edge.approach->passed); // the search already included some loss
    }
    part->loudness *= kept;
    if (part->loudness > least) {
        add({*part, edge.approach ? std::nullopt : std::optional(edge)});
    }
}

// Tries the nearest point, which may be the loudest even when it is seen through a narrow opening.
void PartFinder::tryNearest(AreaView& view) {
    const Vec3& ear = view.ear();
    const std::optional<Vec3> point =
        view.nearest() != ear ? view.inSight(ear, view.nearest()) : std::nullopt;
    if (point && view.passed(ear, *point) == 1 && view.sounds(*point, ear)) {
        add({{*point, ideal_ * view.keptFrom(*point), unitOr(*point - ear, Vec3(0))}, {}});
    }
}

// Tries the sides of a polygon. Another arm of a concave shape may be in plain sight, with no edge
// near the line to it.
void PartFinder::trySides(AreaView& view) {
    const Vector<Vec3>& corners = view.shape().corners;
    const Vec3 ear(view.ear().x, 0, view.ear().z);
    for (std::size_t index = 0; index < corners.size(); ++index) {
        const Vec3& from = corners[index];
        const Vec3& to = corners[(index + 1) % corners.size()];
        const Vec3& next = corners[(index + 2) % corners.size()];
        // Try a side only where the outline's distance from the listener has a local minimum.
        if (glm::dot(ear - from, to - from) > 0 &&
            (glm::dot(ear - to, from - to) > 0 || glm::dot(ear - to, next - to) <= 0)) {
            const EdgeSpan side{from, unitOr(to - from, Vec3(0)), 0, glm::distance(from, to)};
            tryEdge(view, {EdgeCandidate::Kind::sameHeight, side, {}},
                    leastFor(unitOr(side.nearest(ear) - ear, Vec3(0))));
        }
    }
}

// Queues a node as a candidate. Returns false if this search has already gathered it.
bool PartFinder::gather(const AreaView& view, const ShortestPathTree& tree, std::uint32_t label) {
    const ShortestPathTree::Label& way = tree.label(label);
    if (std::exchange(gatheredIn_[&tree == main_ ? 0 : 1][way.node], searchNumber_) ==
        searchNumber_) {
        return false;
    }
    const Vec3 at = tree.graph().node(way.node).point;
    const bool seen = way.parent == noLabel;
    const double length = seen ? 0 : lengthNow(view, tree, way, origin_) - ShortestPathTree::error;
    const float upperBound = view.loudnessPast(at, length) *
                             (way.cost > way.length ? tree.passedBy(way.cost, way.length) : 1);
    if (upperBound > 0) {
        candidates_.push_back({upperBound, EdgeCandidate::Kind::beyond, &tree, label});
    }
    return true;
}

void PartFinder::gatherInSight(const AreaView& view, const SearchSnapshot& snapshot) {
    const SearchGraph& graph = snapshot.graph();
    const ShortestPathTree& tree = snapshot.main();
    const auto take = [&](std::span<const std::uint32_t> nodes) {
        for (const std::uint32_t node : nodes) {
            if (!std::isinf(tree.leastCost(node))) {
                if (const std::uint32_t label = tree.bestLabel(node);
                    tree.label(label).parent == noLabel) {
                    gather(view, tree, label);
                }
            }
        }
    };
    forCellsInReach(graph.fixed().cells, view.ear(), sightReach, cells_,
                    [&](std::uint32_t index, bool whole) {
                        const NodeCell& cell = graph.fixed().cells[index];
                        take({cell.nodes.data(), whole ? cell.nodes.size() : cell.landmarks});
                    });
    for (const NodeCell& cell : graph.placedCells()) {
        take(cell.nodes);
    }
}

// Open sky may begin under an area node, at the listener's own height.
void PartFinder::gatherEaves(const AreaView& view, const ShortestPathTree& tree,
                             std::uint32_t label) {
    const EdgeNode& node = tree.graph().node(tree.label(label).node);
    if (std::abs(node.edge.along.y) > steepestEaves) {
        return;
    }
    const Vec3 under(node.point.x, view.ear().y, node.point.z);
    const double byThatPoint = glm::distance(view.ear(), under) + glm::distance(under, node.point);
    // If `under` were in sight, the path to the node would be no longer than the one through
    // `under`.
    if (tree.label(label).length <= byThatPoint + searchLag) {
        const Vec3 nearest = EdgeSpan::allAlong(node).atHeightOf(view.ear());
        candidates_.push_back(
            {view.loudness(nearest, 0), EdgeCandidate::Kind::sameHeight, &tree, label});
    }
}

// Gathers an area node, and the nodes on its paths. Returns false if no path reaches it.
bool PartFinder::gatherWays(const AreaView& view, const SearchSnapshot& snapshot,
                            std::uint32_t node) {
    bool reached = false;
    for (const ShortestPathTree* tree : {&snapshot.main(), snapshot.wide()}) {
        if (tree == nullptr || std::isinf(tree->leastCost(node))) {
            continue;
        }
        const std::uint32_t best = tree->bestLabel(node);
        if (view.traits().outdoors && !reached) {
            gatherEaves(view, *tree, best);
        }
        reached = true;
        for (std::uint32_t label = best; label != noLabel && gather(view, *tree, label);) {
            label = tree->label(label).parent;
        }
    }
    return reached;
}

bool PartFinder::gatherAreaNodes(AreaView& view, const SearchSnapshot& snapshot,
                                 VisibleAreaNodes& areaNodes, bool hurried) {
    const SearchGraph& graph = snapshot.graph();
    const std::span<const NodeCell> fixed = graph.fixed().cells;
    const auto cellAt = [&](std::size_t index) -> const NodeCell& {
        return index < fixed.size() ? fixed[index] : graph.placedCells()[index - fixed.size()];
    };
    cells_.clear();
    for (std::size_t index = 0; index < fixed.size() + graph.placedCells().size(); ++index) {
        const Vec3& centre = cellAt(index).centre;
        const double toEar = glm::distance(centre, view.ear());
        const double fade = view.shape().fadeDistance + 2 * NodeCell::size;
        if (cellAt(index).nodes.empty() || toEar > fade) {
            continue;
        }
        if (const double toArea = glm::distance(centre, view.shape().nearest(centre));
            toEar + toArea < fade) {
            const auto rank = static_cast<float>(toEar + areaDistanceWeight * toArea);
            cells_.push_back(std::uint64_t{std::bit_cast<std::uint32_t>(rank)} << 32U | index);
        }
    }
    std::make_heap(cells_.begin(), cells_.end(), std::greater());

    AreaView mapped(view.context(), view.traits(), view.ear());
    mapped.seeOnlyMapped();
    std::size_t taken = 0;
    std::size_t farCells = 0;
    for (auto end = cells_.end(); end != cells_.begin() && farCells < farAreaCells; --end) {
        if (hurried && mapped.work > hurriedAreaNodeRays) {
            view.work += mapped.work;
            return false;
        }
        std::pop_heap(cells_.begin(), end, std::greater());
        const auto index = static_cast<std::uint32_t>(end[-1]);
        const std::span<const std::uint32_t> nodes =
            index < fixed.size() ? areaNodes.of(graph.fixed(), index, mapped)
                                 : placedAreaNodes(view, snapshot, cellAt(index));
        if (taken < nearAreaNodes) {
            for (const std::uint32_t node : nodes) {
                taken += gatherWays(view, snapshot, node) ? 1 : 0;
            }
        } else if (!nodes.empty()) {
            const auto detour = [&](std::uint32_t node) {
                return snapshot.widest().leastCost(node) -
                       glm::distance(graph.node(node).point, origin_);
            };
            farCells += gatherWays(view, snapshot, std::ranges::min(nodes, {}, detour)) ? 1 : 0;
        }
    }
    view.work += mapped.work;
    return true;
}

// Doors and moving bodies get new nodes in every search, so their area nodes are not cached.
std::span<const std::uint32_t>
PartFinder::placedAreaNodes(AreaView& view, const SearchSnapshot& snapshot, const NodeCell& cell) {
    placed_.clear();
    for (const std::uint32_t node : cell.nodes) {
        if (!std::isinf(snapshot.widest().leastCost(node)) &&
            VisibleAreaNodes::seesArea(view, nodeNow(snapshot.graph(), node, view.level()))) {
            placed_.push_back(node);
        }
    }
    return placed_;
}

EdgeCandidate PartFinder::edgeOf(const AreaView& view, const QueuedNode& candidate) {
    const ShortestPathTree& tree = *candidate.tree;
    const ShortestPathTree::Label& way = tree.label(candidate.label);
    const EdgeNode first = nodeNow(tree.graph(), way.node, view.level());
    if (candidate.kind == EdgeCandidate::Kind::sameHeight) {
        return {candidate.kind, EdgeSpan::allAlong(first), {}};
    }
    EdgeCandidate edge{candidate.kind, EdgeSpan::beside(first), {}};
    if (way.parent == noLabel) {
        return edge;
    }
    // Nodes only sample their edges, so slide the bends along the edges to shorten the path, in one
    // sweep forwards and one back.
    Vec3 standOff(0);
    float gapDecibels = 0;
    spans_.assign(1, edge.span);
    bends_.assign(1, edge.span.point);
    standOffs_.assign(1, Vec3(0));
    for (std::uint32_t at = way.parent; at != noLabel; at = tree.label(at).parent) {
        const EdgeNode node = nodeNow(tree.graph(), tree.label(at).node, view.level());
        standOff = at == way.parent ? node.position() - node.point : standOff;
        spans_.push_back(EdgeSpan::forBend(node));
        spans_.back().point = node.point;
        bends_.push_back(node.point);
        gapDecibels = std::max(gapDecibels, node.gap.decibels);
        standOffs_.push_back(Vec3(node.outward) * bendClearance);
    }
    bends_.push_back(view.ear());
    const std::size_t last = spans_.size() - 1;
    bends_[0] = edge.span.nearest(glm::mix(bends_[1], view.ear(), 0.5));
    for (std::size_t step = 1; step < 2 * last; ++step) {
        const std::size_t bend = step <= last ? step : 2 * last - step;
        bends_[bend] = spans_[bend].between(bends_[bend - 1], bends_[bend + 1]);
    }
    double length = 0;
    for (std::size_t bend = 1; bend <= last; ++bend) {
        length += glm::distance(bends_[bend], bends_[bend + 1]);
    }
    edge.approach = {bends_[1],
                     bends_[1] + standOff,
                     bends_[last],
                     length,
                     tree.passedBy(way.cost, way.length),
                     std::pow(10.F, -gapDecibels / 10)};
    return edge;
}

void PartFinder::tryCandidates(AreaView& view) {
    const auto byUpperBound = [](const QueuedNode& a, const QueuedNode& b) {
        return std::tie(a.upperBound, a.label, a.kind) < std::tie(b.upperBound, b.label, b.kind);
    };
    std::ranges::make_heap(candidates_, byUpperBound);
    std::size_t inSight = 0;
    std::size_t hidden = 0;
    for (auto end = candidates_.end(); end != candidates_.begin(); --end) {
        std::pop_heap(candidates_.begin(), end, byUpperBound);
        const QueuedNode& candidate = end[-1];
        if (!found_.empty() &&
            candidate.upperBound <= rivalFloor(found_.front().part.loudness, ideal_)) {
            break;
        }
        const ShortestPathTree::Label& way = candidate.tree->label(candidate.label);
        const bool sameHeight = candidate.kind == EdgeCandidate::Kind::sameHeight;
        const Vec3 last =
            sameHeight
                ? EdgeSpan::allAlong(candidate.tree->graph().node(way.node)).atHeightOf(view.ear())
                : candidate.tree->lastLeg(way).from;
        const float least = leastFor(unitOr(last - view.ear(), Vec3(0)));
        if (candidate.upperBound <= (sameHeight ? 1 : worthTrying) * least) {
            continue;
        }
        const bool seen = sameHeight || way.parent == noLabel;
        std::size_t& tried = seen ? inSight : hidden;
        if (tried >= (seen ? mostTriedInSight : mostTriedHidden)) {
            continue;
        }
        view.work += workPerEdge;
        EdgeCandidate edge = edgeOf(view, candidate);
        if (sameHeight ||
            (edge.upperBound(view) > least &&
             mayOpenOnArea(view, nodeNow(candidate.tree->graph(), way.node, view.level())))) {
            ++tried;
            if (edge.approach && &candidate.tree->graph().level() != &view.level()) {
                edge.approach->passed = std::min(edge.approach->passed,
                                                 passedNow(view, *candidate.tree, candidate.label));
            }
            tryEdge(view, edge, least);
        }
    }
}

std::span<const PartFinder::Found> PartFinder::choose() {
    if (found_.size() < 2) {
        return found_;
    }
    const AreaPart& loudest = found_.front().part;
    // Of two rivals, the one that lies farther from the loudest part changes the direction more.
    const auto pull = [&](const Found& rival) {
        return rivalWeight(rival.part.loudness, loudest.loudness, ideal_) *
               apartWeight(rival.part.arrival, loudest.arrival) *
               glm::distance(rival.part.arrival, loudest.arrival);
    };
    std::swap(found_[1], *std::ranges::max_element(std::span(found_).subspan(1), {}, pull));
    return std::span(found_).first(pull(found_[1]) > 0 ? 2 : 1);
}

PartFinder::Result PartFinder::find(AreaView& view, const SearchSnapshot* snapshot,
                                    VisibleAreaNodes& areaNodes, std::span<const Found> known,
                                    bool hurried) {
    ideal_ = view.idealLoudness();
    found_.clear();
    candidates_.clear();
    for (const Found& part : known) {
        add(part);
    }
    tryNearest(view);
    trySides(view);
    if (snapshot == nullptr) {
        return {choose(), true};
    }

    const bool wrapped = ++searchNumber_ == 0;
    searchNumber_ += wrapped ? 1 : 0;
    for (Vector<std::uint32_t>& gathered : gatheredIn_) {
        gathered.resize(wrapped ? 0 : gathered.size());
        gathered.resize(std::max<std::size_t>(gathered.size(), snapshot->graph().count()));
    }
    main_ = &snapshot->main();
    origin_ = snapshot->origin().world;
    const bool complete = gatherAreaNodes(view, *snapshot, areaNodes, hurried);
    // Inside an outdoor area, open sky begins at an edge, which has area nodes. Otherwise the shape
    // may be seen past an edge that is far from any area node.
    if (!view.traits().outdoors || view.nearest() != view.ear()) {
        gatherInSight(view, *snapshot);
    }
    view.work += static_cast<std::uint32_t>(candidates_.size()) / candidatesPerWork;
    tryCandidates(view);
    return {choose(), complete};
}

} // namespace earshot::detail
