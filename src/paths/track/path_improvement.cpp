// PathFinder's extra search for a settled source. A routine search looks only at nodes near the
// source, and trusts the graph's lengths to choose between paths that arrive alike. This search
// considers every node, and compares tightened lengths.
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

void PathFinder::improve(const SearchRequest& request, const ShortestPathTree& tree) {
    const float known = request.set.shortestLength();
    if (std::isinf(known)) {
        return;
    }
    candidates_.collectWithin(request, tree, leastShareWorthALook * known,
                              mostShareWorthALook * known + 2 * ShortestPathTree::error);

    std::size_t tightened = 0;
    for (const Candidate& candidate : candidates_.all()) {
        if (candidates_.takenCount() == mostWaysGuessed || tightened == mostWaysTightened) {
            break;
        }
        if (request.set.attempt(signatureOf(tree, candidate)) != nullptr ||
            !candidates_.takeIfNew(tree, candidate)) {
            continue;
        }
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
