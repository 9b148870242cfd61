// PathFinder's extra search for a settled source. A routine search looks only at nodes near the
// source, and trusts the graph's lengths to choose between paths that arrive alike. This search
// considers every node, and compares tightened lengths.
#include <numbers>

#include "base/sort.h"
#include "paths/track/path_finder.h"

namespace earshot::detail {
namespace {

// These are fractions of the shortest known length. A far shorter graph path cannot start at a
// visible node. A slightly longer one may only be zigzagging between its nodes.
constexpr float leastShareWorthALook = 0.8F;
constexpr float mostShareWorthALook = 1.02F;
constexpr float shareWorthHaving = 0.998F;
// A guess costs no rays, whereas tightening costs some hundreds.
constexpr std::size_t mostWaysGuessed = 32;
constexpr std::size_t mostWaysTightened = 6;

} // namespace

// Collects the open paths of `least` to `most` metres, however distant their first nodes are.
void PathFinder::collectWithin(const SearchRequest& request, const ShortestPathTree& tree,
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
                candidates_.push_back({length, length, at, true, false});
            }
        }
        if (candidates_.size() > before && !sight.sees(node.position())) {
            candidates_.resize(before);
        }
    };

    candidates_.clear();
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

void PathFinder::improve(const SearchRequest& request, const ShortestPathTree& tree) {
    const float known = request.set.shortestLength();
    if (std::isinf(known)) {
        return;
    }
    collectWithin(request, tree, leastShareWorthALook * known,
                  mostShareWorthALook * known + 2 * ShortestPathTree::error);

    taken_.clear();
    std::size_t tightened = 0;
    for (const Candidate& candidate : candidates_) {
        if (taken_.size() == mostWaysGuessed || tightened == mostWaysTightened) {
            break;
        }
        const std::uint32_t signature = tree.label(candidate.label).signature;
        const auto sameWay = [&](const Candidate& other) {
            return tree.label(other.label).signature == signature;
        };
        if (request.set.attempt(signatureOf(tree, candidate)) != nullptr ||
            std::ranges::any_of(taken_, sameWay)) {
            continue;
        }
        taken_.push_back(candidate);
        seed_.trace(request, tree, candidate.label);
        chain_ = seed_.chain;
        request.shortener.guess(chain_);
        const float wanted = shareWorthHaving * request.set.shortestLength();
        if (lengthOf(chain_) > wanted) {
            continue;
        }
        ++tightened;
        chooseDoors(request, tree, candidate);
        if (!walkNodes(request, request.ends.source, Vec3f(0))) {
            continue;
        }
        request.shortener.tighten(chain_, true);
        if (lengthOf(chain_) < wanted) {
            addTightened(request);
        }
    }
}

} // namespace earshot::detail
