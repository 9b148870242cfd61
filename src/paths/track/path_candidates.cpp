#include "paths/track/path_candidates.h"

#include <numbers>

#include "acoustics/diffraction.h"
#include "base/sort.h"

namespace earshot::detail {
namespace {

constexpr std::size_t mostCandidatesTried = 7;
constexpr std::size_t mostTriedWithSeparateWays = 11;
// A source tests about this many of the nodes on doors and moving bodies.
constexpr Reach placedNodesReach{400, 200};
// Only a leg of at least this many metres may end at a node that the source's scan missed.
constexpr float shortestFarLeg = 8;
// A distance between unit directions, which approximates an angle in radians.
constexpr float alikeArrival = 0.06F;
// Extra margin for the graph's rough directions, in metres per unit of distance between directions.
constexpr float directionError = 0.2F;

} // namespace

void PathCandidates::collectAt(const ShortestPathTree& tree, const SeenNode& seen) {
    if (!(tree.leastCost(seen.node) + seen.distance < costLimit())) {
        return;
    }
    const bool hasCosts = tree.weighsDoors() || tree.graph().hasMovers();
    const float extra =
        hasCosts ? tree.legCost(source_, tree.graph().node(seen.node).position()) : 0;
    const std::uint32_t first = tree.firstLabel(seen.node);
    for (std::uint32_t index = first; index < first + tree.labelCount(seen.node); ++index) {
        const ShortestPathTree::Label& label = tree.label(index);
        const float cost =
            label.cost + seen.distance + (extra > 0 ? extra : tree.gapCost(label, seen.angle));
        if (cost < costLimit() && cost < tree.completeBelow()) {
            const bool nearlyWraps =
                !label.doubledBack && EdgeNode::wraps(label.angle, seen.angle, seen.tolerance);
            if (nearlyWraps || cost < leastCost_) {
                candidates_.push_back({cost, label.length + seen.distance, index, nearlyWraps,
                                       EdgeNode::wraps(label.angle, seen.angle, 0)});
                if (cost < leastCost_) {
                    leastCost_ = cost;
                    margin_ = seeksSeparate_ ? separateMarginOf(cost) + ShortestPathTree::error
                                             : ShortestPathTree::window;
                }
            }
        }
    }
}

void PathCandidates::collectIfSeen(const ShortestPathTree& tree, std::uint32_t index,
                                   SightTester& sight) {
    const EdgeNode& node = tree.graph().node(index);
    const Vec3f leg(source_ - node.point);
    if (tree.leastCost(index) + glm::length(leg) < leastCost_ + ShortestPathTree::window &&
        node.tangent(leg) && sight.sees(node.position())) {
        collectAt(tree, SeenNode::of(index, node, source_));
    }
}

void PathCandidates::collect(const SearchRequest& request, const ShortestPathTree& tree,
                             const VisibleNodes& visible) {
    const SearchGraph& graph = tree.graph();
    source_ = request.sourceThen();
    candidates_.clear();
    taken_.clear();
    leastCost_ = std::numeric_limits<float>::infinity();
    seeksSeparate_ = &tree == &request.origin.snapshot->main();

    // Try the likeliest node first. Its cost lets most others skip their labels and door tests.
    const auto hope = [&](const SeenNode& seen) {
        return tree.leastCost(seen.node) + seen.distance;
    };
    if (!visible.seen().empty()) {
        const SeenNode& likeliest = *std::ranges::min_element(visible.seen(), {}, hope);
        collectAt(tree, likeliest);
        for (const SeenNode& seen : visible.seen()) {
            if (&seen != &likeliest) {
                collectAt(tree, seen);
            }
        }
    }

    std::optional<SightTester> tester;
    const auto sight = [&]() -> SightTester& {
        return tester ? *tester
                      : tester.emplace(graph.level(), Obstacles::searched(graph.layers()), source_);
    };
    if (tree.weighsDoors() || graph.hasMovers()) {
        forCellsInReach(
            graph.placedCells(), source_, placedNodesReach, cells_,
            [&](std::uint32_t index, bool whole) {
                const NodeCell& cell = graph.placedCells()[index];
                for (const std::uint32_t node :
                     std::span(cell.nodes).first(whole ? cell.nodes.size() : cell.landmarks)) {
                    collectIfSeen(tree, node, sight());
                }
            });
    }

    // A path that does not wrap its first node may go straight to the second, however far that is.
    tested_.clear();
    for (std::size_t index = 0; index < candidates_.size();
         ++index) { // NOLINT(*-loop-convert): it grows
        const Candidate candidate = candidates_[index];
        const std::uint32_t parent = tree.label(candidate.label).parent;
        if (candidate.wraps || parent == ShortestPathTree::none ||
            candidate.cost > leastCost_ + ShortestPathTree::window) {
            continue;
        }
        const std::uint32_t node = tree.label(parent).node;
        if (glm::distance(graph.node(node).point, source_) > shortestFarLeg &&
            std::ranges::find(tested_, node) == tested_.end() &&
            std::ranges::find(visible.seen(), node, &SeenNode::node) == visible.seen().end()) {
            tested_.push_back(node);
            collectIfSeen(tree, node, sight());
        }
    }
    request.shortener.collision.rays += tester ? tester->rays() : 0;

    std::erase_if(candidates_, [&](const Candidate& candidate) {
        return candidate.cost > (candidate.nearlyWraps ? costLimit() : leastCost_);
    });
    sortItems(candidates_, {}, [](const Candidate& c) { return std::pair(c.cost, c.label); });
}

void PathCandidates::collectWithin(const SearchRequest& request, const ShortestPathTree& tree,
                                   float least, float most) {
    constexpr double cellDiagonal = std::numbers::sqrt3 * NodeCell::size;
    const SearchGraph& graph = tree.graph();
    const Vec3& origin = request.origin.snapshot->origin().world;
    source_ = request.sourceThen();
    SightTester sight(graph.level(), Obstacles::searched(graph.layers()), source_);
    const auto collectFrom = [&](std::uint32_t index) {
        const EdgeNode& node = graph.node(index);
        const SeenNode seen = SeenNode::of(index, node, source_);
        const std::size_t before = candidates_.size();
        const std::uint32_t first = tree.firstLabel(index);
        for (std::uint32_t at = first; at < first + tree.labelCount(index); ++at) {
            const ShortestPathTree::Label& label = tree.label(at);
            const float length = label.cost + seen.distance;
            if (length <= most && label.cost <= label.length &&
                EdgeNode::wraps(label.angle, seen.angle, seen.tolerance)) {
                candidates_.push_back({length, length, at, true, true});
            }
        }
        if (candidates_.size() > before && !sight.sees(node.position())) {
            candidates_.resize(before);
        }
    };

    candidates_.clear();
    taken_.clear();
    for (const NodeCell& cell : graph.fixed().cells) {
        if (glm::distance(source_, cell.centre) + glm::distance(cell.centre, origin) >
            most + cellDiagonal) {
            continue;
        }
        for (std::size_t place = 0; place < cell.nodes.size(); ++place) {
            const std::uint32_t index = cell.nodes[place];
            const Vec3f leg = Vec3f(source_ - cell.centre) - cell.offsets[place];
            const float length = tree.leastCost(index) + glm::length(leg);
            if (length >= least && length <= most && graph.node(index).tangent(leg)) {
                collectFrom(index);
            }
        }
    }
    request.shortener.collision.rays += sight.rays();
    sortItems(candidates_, {}, [](const Candidate& c) { return std::pair(c.cost, c.label); });
}

// Whether a candidate could be heard beside the cheaper candidates, judging by the graph's rough
// lengths and directions.
bool PathCandidates::worthTrying(const SearchRequest& request, const ShortestPathTree& tree,
                                 const Candidate& candidate) const {
    const ShortestPathTree::Label& label = tree.label(candidate.label);
    int alike = 0;
    for (const Candidate& other : taken_) {
        const ShortestPathTree::Label& rival = tree.label(other.label);
        const auto direction = [&](const ShortestPathTree::Label& of) {
            return towards(source_, tree.graph().node(of.node).point);
        };
        const PathEnds& ends = request.ends;
        const float here =
            ends.reversed || ends.directional
                ? static_cast<float>(glm::distance(direction(label), direction(rival)))
                : 0;
        const float apart =
            std::max(here, !ends.reversed || ends.directional ? tree.difference(label, rival) : 0);
        const float margin =
            lengthMarginOf(other.length - static_cast<float>(request.ends.distance));
        if (rival.signature == label.signature ||
            candidate.cost - other.cost >
                (margin + directionError) * apart + ShortestPathTree::error) {
            return false;
        }
        alike += apart < alikeArrival ? 1 : 0;
    }
    // Paths that arrive alike differ only at the source's end, which a moving listener cannot
    // affect.
    return alike < (request.thorough || request.sourceMoves ? 3 : 1);
}

// Whether a candidate seems to share no opening with other paths: it arrives from a different
// direction than the cheaper candidates, and none of its nodes is near a known path.
bool PathCandidates::seemsSeparate(const SearchRequest& request, const ShortestPathTree& tree,
                                   const Candidate& candidate) const {
    const auto arrivesAlike = [&](const Candidate& other) {
        return tree.difference(tree.label(candidate.label), tree.label(other.label)) < alikeArrival;
    };
    if (!seeksSeparate_ || taken_.empty() || std::ranges::any_of(taken_, arrivesAlike)) {
        return false;
    }
    const Vec3 carried = request.ends.source - source_; // a vehicle's movement since the search
    for (std::uint32_t at = candidate.label; at != ShortestPathTree::none;
         at = tree.label(at).parent) {
        const EdgeNode& node = tree.graph().node(tree.label(at).node);
        if (request.set.passesBy(node.point + carried, node.edge.along)) {
            return false;
        }
    }
    return true;
}

bool PathCandidates::takeIfAudible(const SearchRequest& request, const ShortestPathTree& tree,
                                   Candidate& candidate) {
    if (taken_.size() == mostTriedWithSeparateWays) {
        return false;
    }
    candidate.separate = seemsSeparate(request, tree, candidate);
    const bool takes = candidate.separate || (taken_.size() < mostCandidatesTried &&
                                              worthTrying(request, tree, candidate));
    if (takes) {
        taken_.push_back(candidate);
    }
    return takes;
}

bool PathCandidates::takeIfNew(const ShortestPathTree& tree, const Candidate& candidate) {
    const bool takes = std::ranges::none_of(taken_, [&](const Candidate& other) {
        return tree.label(other.label).signature == tree.label(candidate.label).signature;
    });
    if (takes) {
        taken_.push_back(candidate);
    }
    return takes;
}

} // namespace earshot::detail
