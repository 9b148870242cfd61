#include "paths/track/path_finder.h"

namespace earshot::detail {
namespace {

constexpr std::size_t mostCandidatesTried = 7;
constexpr float overlaySight = 15;
constexpr float never = std::numeric_limits<float>::infinity();

Bend bendAt(const EdgeNode& node, const Vec3& before, const Vec3& after) {
    if (node.edge.length == 0) {
        return Bend::loose(node.position());
    }
    Bend bend;
    bend.edge = node.edge;
    bend.t = glm::dot(node.point - node.edge.origin, node.edge.along);
    bend.at = node.point + Vec3(node.outward) * static_cast<double>(node.edge.gap);
    const Vec3 travel = towards(before, node.position()) + towards(node.position(), after);
    bend.side = glm::dot(Vec3(node.across), travel) > 0 ? -1 : 1;
    return bend;
}

const Vec3& earOf(const PathEnds& ends) { return ends.reversed ? ends.source : ends.listener; }

const Vec3& pivotOf(const Chain& chain, const PathEnds& ends) {
    return chain[ends.reversed ? 1 : chain.size() - 2].at;
}

bool isAsOpen(const Path& path, float passed) {
    return path.live() && path.passed()[kilohertzBand] >= 0.8F * passed;
}

} // namespace

void PathFinder::collectAt(const SearchRequest& request, const ShortestPathTree& field,
                           const VisibleNodes::Seen& seen, bool sightKnown) {
    if (!(field.leastCost(seen.node) + seen.distance < leastCost_ + ShortestPathTree::window)) {
        return;
    }
    const PathContext& frame = request.frame;
    const Vec3& source = request.ends.source;
    float doorCost = 0;
    if (!sightKnown || field.doors() == Doors::weigh || frame.level->hasMovingSolids()) {
        const Vec3 position = field.node(seen.node).position();
        if (!sightKnown && frame.level->blocked(source, position, frame.solids())) {
            return;
        }
        doorCost = doorCostOf(*frame.level, frame.settings.layers, field.doors(), source, position);
    }
    const std::uint32_t first = field.firstLabel(seen.node);
    for (std::uint32_t index = first; index < first + field.labelCount(seen.node); ++index) {
        const ShortestPathTree::Label& label = field.label(index);
        const float cost = label.cost + seen.distance + doorCost;
        if (cost < leastCost_ + ShortestPathTree::window) {
            const bool taut =
                !label.doubledBack && EdgeNode::wraps(label.angle, seen.angle, seen.tolerance);
            if (taut || cost < leastCost_) {
                candidates_.push_back({cost, label.length + seen.distance, index, taut});
                leastCost_ = std::min(leastCost_, cost);
            }
        }
    }
}

void PathFinder::collect(const SearchRequest& request, const ShortestPathTree& field,
                         const VisibleNodes& sight) {
    candidates_.clear();
    leastCost_ = never;
    // The likeliest node goes first, so that few others need their labels or their tolls.
    const auto hope = [&](const VisibleNodes::Seen& seen) {
        return field.leastCost(seen.node) + seen.distance;
    };
    if (!sight.seen().empty()) {
        const VisibleNodes::Seen& likeliest = *std::ranges::min_element(sight.seen(), {}, hope);
        const float worstHope = hope(likeliest) + ShortestPathTree::window;
        for (const VisibleNodes::Seen& seen : sight.seen()) {
            if (hope(seen) < worstHope) {
                field.prefetchLabels(seen.node);
            }
        }
        collectAt(request, field, likeliest, true);
        for (const VisibleNodes::Seen& seen : sight.seen()) {
            if (&seen != &likeliest) {
                collectAt(request, field, seen, true);
            }
        }
    }
    const auto overlaid =
        static_cast<std::uint32_t>(request.ear.snapshot()->nav->graph->nodes.size());
    for (std::uint32_t index = overlaid; index < field.nodeCount(); ++index) {
        const EdgeNode& node = field.node(index);
        const Vec3f leg(request.ends.source - node.point);
        const float distance = glm::length(leg);
        // One beside the listener matters however far the source is.
        if ((distance < overlaySight || field.leastCost(index) < overlaySight / 3) &&
            node.tangent(leg) &&
            field.leastCost(index) + distance < leastCost_ + ShortestPathTree::window) {
            collectAt(request, field, {index, distance, node.angle(leg), node.tolerance}, false);
        }
    }
    std::erase_if(candidates_, [&](const Candidate& offer) {
        return offer.cost > leastCost_ + (offer.taut ? ShortestPathTree::window : 0);
    });
    std::ranges::sort(candidates_, {},
                      [](const Candidate& offer) { return std::pair(offer.cost, offer.label); });
}

// Judged by the graph's rough lengths and directions, against the cheaper offers.
bool PathFinder::worthTrying(const SearchRequest& request, const ShortestPathTree& field,
                             const Candidate& offer) const {
    const ShortestPathTree::Label& label = field.label(offer.label);
    int alike = 0;
    for (const Candidate& other : taken_) {
        const ShortestPathTree::Label& rival = field.label(other.label);
        const auto direction = [&](const ShortestPathTree::Label& of) {
            return towards(request.ends.source, field.node(of.node).point);
        };
        const float apart =
            request.ends.reversed
                ? static_cast<float>(glm::distance(direction(label), direction(rival)))
                : field.difference(label, rival);
        const float margin =
            lengthMarginOf(other.length - static_cast<float>(request.ends.distance));
        if (rival.signature == label.signature ||
            offer.cost - other.cost > (margin + 0.2F) * apart + ShortestPathTree::error) {
            return false;
        }
        alike += apart < 0.06F ? 1 : 0;
    }
    // Ways that arrive alike differ at the source's end, where a listener's steps change nothing.
    return alike < (request.thorough || request.sourceMoves ? 3 : 1);
}

void PathFinder::consider(const SearchRequest& request, const ShortestPathTree& field,
                          const VisibleNodes& sight) {
    collect(request, field, sight);
    taken_.clear();
    for (const Candidate& offer : candidates_) {
        if (taken_.size() < mostCandidatesTried && worthTrying(request, field, offer)) {
            taken_.push_back(offer);
            tryCandidate(request, field, offer, sight.point());
        }
    }
}

void PathFinder::traceSeed(const PathEnds& ends, const ShortestPathTree& field,
                           std::uint32_t label) {
    nodes_.clear();
    for (std::uint32_t at = label; at != ShortestPathTree::none; at = field.label(at).parent) {
        nodes_.push_back(field.label(at).node);
    }
    seed_.assign(1, Bend::loose(ends.source));
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        const Vec3 before = i == 0 ? ends.source : field.node(nodes_[i - 1]).position();
        const Vec3 after =
            i + 1 == nodes_.size() ? ends.listener : field.node(nodes_[i + 1]).position();
        seed_.push_back(bendAt(field.node(nodes_[i]), before, after));
    }
    seed_.push_back(Bend::loose(ends.listener));
}

// Most new offers are a known path by other nodes, such as a lintel's for a jamb's.
const Path* PathFinder::besideSeed(const SearchRequest& request, const PathSummary& seed) const {
    if (request.thorough || request.ends.reversed) {
        return nullptr;
    }
    for (const Path& path : request.set.paths) {
        request.shortener.collision.obstacles.doors = ~path.doors();
        if (isAsOpen(path, seed.passed) && path.length() < seed.length &&
            glm::distance(path.arrival(), seed.arrival) < 0.4F &&
            runsBeside(seed_, path.chain(), request.shortener.collision)) {
            return &path;
        }
    }
    return nullptr;
}

void PathFinder::tryCandidate(const SearchRequest& request, const ShortestPathTree& field,
                              const Candidate& offer, const Vec3& seenFrom) {
    const PathEnds& ends = request.ends;
    PathSet& set = request.set;
    const ShortestPathTree::Label& label = field.label(offer.label);
    // The same nodes can stand for a way through a door's leaf, and for one just round it.
    const std::uint32_t signature =
        label.signature + (field.doors() == Doors::weigh
                               ? 1 + static_cast<std::uint32_t>(offer.cost - offer.length)
                               : 0);
    const PathSet::Attempt* earlier = set.attempt(signature);
    if (earlier != nullptr && set.findLive(earlier->path) != nullptr) {
        return;
    }
    // Both ends may have moved on since the graph's length was found.
    const Vec3& lastNode = field.lastLeg(label).from;
    const auto length =
        static_cast<float>(label.length + glm::distance(field.node(label.node).point, ends.source) +
                           glm::distance(lastNode, ends.listener) -
                           glm::distance(lastNode, request.ear.snapshot()->origin));
    const auto summary = [&](const PathSet::Attempt& attempt) -> PathSummary {
        const Vec3 pivot = ends.listener + Vec3(attempt.pivot);
        return {length + attempt.excess, Vec3f(towards(earOf(ends), pivot)), attempt.passed};
    };
    if (earlier != nullptr &&
        (std::isinf(earlier->excess) ||
         dominated(summary(*earlier), set.paths, ends.distance, request.sourceMoves))) {
        return;
    }

    traceSeed(ends, field, offer.label);

    PathSet::Attempt attempt{.signature = signature};
    const float passes =
        field.doors() == Doors::weigh ? std::pow(10.F, (offer.length - offer.cost) / 10) : 0;
    if (const Path* path =
            besideSeed(request, {length, Vec3f(towards(ends.listener, lastNode)), passes})) {
        set.remember({signature, path->id(), path->length() - length, path->passed()[kilohertzBand],
                      0, Vec3f(pivotOf(path->chain(), ends) - ends.listener)});
        return;
    }
    const auto measure = [&] {
        attempt.excess = static_cast<float>(lengthOf(chain_)) - length;
        attempt.pivot = Vec3f(pivotOf(chain_, ends) - ends.listener);
    };
    chain_ = seed_;
    request.shortener.guess(chain_);
    measure();
    const Vec3f arrival = summary(attempt).arrival;
    attempt.path = set.follows(chain_, arrival, request.thorough);
    if (attempt.path != 0 && !isAsOpen(*set.findLive(attempt.path), passes)) {
        attempt.path = 0;
    }
    // The graph offers rivals a little before the edge that makes them one holds them.
    const bool notYet =
        taken_.size() > 1 && !request.thorough && !ends.reversed &&
        field.doors() == Doors::ignore &&
        chain_[chain_.size() - 2].edge.origin != seed_[seed_.size() - 2].edge.origin &&
        std::ranges::any_of(set.paths, [&](const Path& path) {
            return path.live() && glm::distance(path.arrival(), arrival) < 0.15F;
        });
    if (attempt.path == 0 && notYet) {
        attempt.excess = never;
    } else if (attempt.path == 0 &&
               !dominated(summary(attempt), set.paths, ends.distance, request.sourceMoves)) {
        if (walkNodes(request, field, seenFrom, arrival) && tighten(request)) {
            measure();
            attempt.path = set.add(chain_, request.frame, ends);
            attempt.passed = set.findLive(attempt.path)->passed()[kilohertzBand];
        } else {
            attempt.excess = never;
        }
    }
    set.remember(attempt);
}

// A rival mostly starts as some path does, whose bends need not be found again. Puts that part in
// chain_, and gives the number of nodes that it stands for.
std::size_t PathFinder::branchOff(const SearchRequest& request, const Vec3f& arrival) {
    std::size_t most = 0;
    chain_.assign(1, Bend::loose(request.ends.source));
    const auto& paths = request.set.paths;
    const auto usable = [&](const Path& path) {
        return path.live() && (path.doors() & request.shortener.collision.obstacles.doors) == 0;
    };
    if (request.thorough || request.ends.reversed ||
        std::ranges::any_of(paths, [&](const Path& path) {
            return usable(path) && glm::distance(path.arrival(), arrival) < 0.03F;
        })) {
        return 0; // what is new about it is how it starts
    }
    for (const Path& path : paths) {
        const Chain& known = path.chain();
        for (std::size_t i = nodes_.size() - 1; i > most && usable(path) && path.weight > 0; --i) {
            const auto shared = std::ranges::find_if(known, [&](const Bend& bend) {
                return lengthSquared(bend.at - seed_[i].at) < 1 &&
                       bend.edge.inLineWith(seed_[i].edge);
            });
            // A door may have opened a shorter start since that path was found.
            if (shared != known.end() &&
                lengthOf({known.begin(), shared + 1}) < lengthOf(std::span(seed_).first(i + 1)) +
                                                            glm::distance(shared->at, seed_[i].at) +
                                                            ShortestPathTree::error) {
                chain_.assign(known.begin(), shared + 1);
                most = i;
            }
        }
    }
    return most;
}

// Makes chain_ a clear path past the nodes' edges. The guess in it may be one already.
bool PathFinder::walkNodes(const SearchRequest& request, const ShortestPathTree& field,
                           const Vec3& seenFrom, const Vec3f& arrival) {
    const PathEnds& ends = request.ends;
    PathShortener& shortener = request.shortener;
    std::uint64_t& solidDoors = shortener.collision.obstacles.doors;
    solidDoors = 0;
    if (field.doors() == Doors::weigh) {
        solidDoors = ~std::uint64_t{0};
        Vec3 from = ends.source;
        for (std::size_t i = 0; i <= nodes_.size(); ++i) {
            const Vec3 to = i < nodes_.size() ? field.node(nodes_[i]).position() : ends.listener;
            solidDoors &=
                ~request.frame.level->passage(from, to, request.frame.settings.layers, {}).doors;
            from = to;
        }
    }
    if (shortener.complete(chain_)) {
        return true;
    }

    const std::size_t skipped = branchOff(request, arrival);
    const std::size_t kept = chain_.size();
    chain_.push_back(Bend::loose(field.node(nodes_[skipped]).position()));
    if (!shortener.collision.clear(chain_[kept - 1], chain_[kept])) {
        chain_.insert(
            chain_.end() - 1,
            Bend::loose(skipped == 0 ? seenFrom : field.node(nodes_[skipped - 1]).position()));
    }
    const std::size_t first = chain_.size() - 1;
    for (std::size_t i = skipped + 1; i < nodes_.size(); ++i) {
        chain_.push_back(Bend::loose(field.node(nodes_[i]).position()));
    }
    if (!shortener.collision.clear(chain_.back(), Bend::loose(ends.listener))) {
        for (const Vec3& crumb : request.ear.trailFromSearch()) {
            chain_.push_back(Bend::loose(crumb));
        }
    }
    chain_.push_back(Bend::loose(ends.listener));
    if (!shortener.clear(std::span(chain_).subspan(kept - 1))) {
        return shortener.repair(chain_);
    }
    for (std::size_t i = nodes_.size(); i > skipped; --i) {
        if (seed_[i].held()) {
            shortener.move(chain_, first + i - 1 - skipped, seed_[i], false);
        }
    }
    return true;
}

bool PathFinder::tighten(const SearchRequest& request) {
    // The search may be older than the level, and an edge of it no longer there.
    for (Bend& bend : chain_) {
        if (bend.held()) {
            const auto edge = bend.edge.in(*request.frame.level, request.frame.settings.layers);
            bend = edge && edge->liesAs(bend.edge) ? bend : Bend::loose(bend.at);
        }
    }
    request.shortener.tighten(chain_, request.thorough);
    return std::ranges::all_of(chain_,
                               [&](const Bend& bend) { return request.frame.inVolume(bend.at); });
}

void PathFinder::considerFlood(const SearchRequest& request, const AirEntries& entries) {
    corners_.assign(1, request.ends.source);
    request.ear.snapshot()->flood->trace(request.ends.source, entries, corners_);
    const std::span<const Vec3> trail = request.ear.trailFromFlood();
    corners_.insert(corners_.end(), trail.begin(), trail.end());
    corners_.push_back(request.ends.listener);

    // Most corners are only the seams between boxes: skip those that a straight leg can.
    PathShortener& shortener = request.shortener;
    shortener.collision.obstacles.doors = 0;
    chain_.assign(1, Bend::loose(corners_[0]));
    for (std::size_t i = 1; i + 1 < corners_.size(); ++i) {
        if (!shortener.collision.clear(chain_.back(), Bend::loose(corners_[i + 1]))) {
            chain_.push_back(Bend::loose(corners_[i]));
        }
    }
    chain_.push_back(Bend::loose(corners_.back()));
    if ((shortener.clear(chain_) || shortener.repair(chain_)) && tighten(request)) {
        request.set.add(chain_, request.frame, request.ends);
    }
}

} // namespace earshot::detail
