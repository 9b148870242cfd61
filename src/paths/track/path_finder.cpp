#include "paths/track/path_finder.h"

#include "acoustics/diffraction.h"
#include "paths/track/door_tally.h"

namespace earshot::detail {
namespace {

// A path through doors is tried only if it is this many metres shorter than the known paths.
constexpr float leastGainThroughDoors = 0.05F;
// Metres that the ends move before a candidate that seems shorter than every path is retried.
constexpr float shortcutRetriedAfter = 0.25F;

// These thresholds are distances between unit directions, which approximate angles in radians.
constexpr float sameArrival = 0.03F;
constexpr float nearArrival = 0.15F;
constexpr float sameSideArrival = 0.4F;

const Vec3& earOf(const PathEnds& ends) { return ends.reversed ? ends.source : ends.listener; }

const Vec3& pivotOf(const Chain& chain, const PathEnds& ends) {
    return chain[ends.reversed ? 1 : chain.size() - 2].at;
}

Vec3f departureOf(const Chain& chain, const PathEnds& ends) {
    const std::size_t last = chain.size() - 1;
    return !ends.directional ? Vec3f(0)
                             : Vec3f(ends.reversed ? towards(chain[last].at, chain[last - 1].at)
                                                   : towards(chain[0].at, chain[1].at));
}

// Returns the metres by which a path has grown as the listener moved from the search's origin.
float walkedOff(const SearchRequest& request, const ShortestPathTree& tree, std::uint32_t label) {
    const Vec3& lastNode = tree.lastLeg(tree.label(label)).from;
    return static_cast<float>(glm::distance(lastNode, request.listenerThen()) -
                              glm::distance(lastNode, request.origin.snapshot->origin().world));
}

} // namespace

bool PathFinder::consider(const SearchRequest& request, const ShortestPathTree& tree,
                          const VisibleNodes& visible) {
    candidates_.collect(request, tree, visible);
    const bool throughDoors = tree.graph().hasDoors() && !tree.weighsDoors();
    const float longest = throughDoors ? request.set.shortestLength() - leastGainThroughDoors
                                       : std::numeric_limits<float>::infinity();
    for (Candidate& candidate : candidates_.all()) {
        if (candidate.length + walkedOff(request, tree, candidate.label) < longest &&
            candidates_.takeIfAudible(request, tree, candidate)) {
            tryCandidate(request, tree, candidate, visible.point());
        }
    }
    return !candidates_.all().empty();
}

// Decides which doors the seed goes through, and returns the share of energy that they pass.
float PathFinder::chooseDoors(const SearchRequest& request, const ShortestPathTree& tree,
                              const Candidate& candidate) {
    const PathContext& context = request.context;
    obstacles_ = context.solids();
    obstacles_.doors = tree.weighsDoors();
    const SearchGraph& graph = tree.graph();
    DoorTally doors(graph.level(), graph.layers(), request.ends.ignored);
    if (graph.hasDoors() && (!tree.weighsDoors() || candidate.cost > candidate.length)) {
        addDoorsOfWay(request, tree, candidate.label, doors);
    }
    doors.listDoors(passedDoors_);
    obstacles_.passed = passedDoors_;
    return doors.energy()[kilohertzBand];
}

// Returns the known path that the seed would tighten into, if any. Most new candidates are a known
// path through other nodes, such as a lintel's instead of a jamb's.
const Path* PathFinder::besideSeed(const SearchRequest& request, const PathSummary& seed) const {
    if (request.thorough || request.ends.reversed) {
        return nullptr;
    }
    CollisionContext& collision = request.shortener.collision;
    for (const Path& path : request.set.paths) {
        collision.obstacles = {.layers = obstacles_.layers,
                               .slim = false,
                               .doors = true,
                               .passed = path.passedDoors()};
        if (isAsOpen(path, seed.passed) && path.length() < seed.length &&
            glm::distance(path.arrival(), seed.arrival) < sameSideArrival &&
            runsBeside(seed_.chain, path.chain(), collision)) {
            return &path;
        }
    }
    return nullptr;
}

// The signature includes the loss, because the same nodes can lead through a door or around it.
std::uint32_t PathFinder::signatureOf(const ShortestPathTree& tree, const Candidate& candidate) {
    const auto loss = static_cast<std::uint32_t>(
        -10 * std::log10(tree.passedBy(candidate.cost, candidate.length) + leastEnergy) + 0.5F);
    return tree.label(candidate.label).signature + (tree.weighsDoors() || loss > 0 ? 1 + loss : 0);
}

// Whether a candidate seems audibly shorter than every known path. It casts no ray. The paths over
// and round a corner lie so close together that the other tests take them for one, but near the
// edge of a shadow their difference can be heard.
bool PathFinder::isShortcut(const SearchRequest& request, const ShortestPathTree& tree,
                            const Candidate& candidate) {
    const float shortest = request.set.shortestLength();
    const float detour = shortest - static_cast<float>(request.ends.distance);
    if (detour > shallowShadow || request.set.hasDirect()) {
        return false;
    }
    seed_.trace(request, tree, candidate.label);
    request.shortener.guess(seed_.chain);
    return seed_.chain.size() > 2 && lengthOf(seed_.chain) < shortest - audibleExcess(detour) &&
           std::ranges::none_of(seed_.chain, &Bend::offEdge);
}

void PathFinder::tryCandidate(const SearchRequest& request, const ShortestPathTree& tree,
                              const Candidate& candidate, const Vec3& seenFrom) {
    const PathEnds& ends = request.ends;
    PathSet& set = request.set;
    const ShortestPathTree::Label& label = tree.label(candidate.label);
    const std::uint32_t signature = signatureOf(tree, candidate);
    const PathSet::Attempt* earlier = set.attempt(signature);
    const bool shortcut = (earlier == nullptr || earlier->age > shortcutRetriedAfter) &&
                          isShortcut(request, tree, candidate);
    earlier = shortcut ? nullptr : earlier;
    if (earlier != nullptr && set.findLive(earlier->path) != nullptr) {
        return;
    }

    // Both ends may have moved on since the graph's length was found.
    const float length = label.length + walkedOff(request, tree, candidate.label) +
                         static_cast<float>(glm::distance(tree.graph().node(label.node).point,
                                                          candidates_.source()));
    const auto summary = [&](const PathSet::Attempt& attempt) -> PathSummary {
        const Vec3 pivot = ends.listener + Vec3(attempt.pivot);
        return {length + attempt.excess, Vec3f(towards(earOf(ends), pivot)), attempt.departure,
                attempt.passed};
    };
    // If the candidate was already tried as a separate path and has not survived, it is not
    // separate.
    const bool separate = candidate.separate && (earlier == nullptr || !earlier->asSeparate);
    if (earlier != nullptr &&
        (std::isinf(earlier->excess) ||
         set.dominates(summary(*earlier), separate, ends, request.sourceMoves))) {
        return;
    }

    seed_.trace(request, tree, candidate.label);
    PathSet::Attempt attempt{.signature = signature,
                             .passed = chooseDoors(request, tree, candidate)};
    const auto measure = [&](const Chain& chain) {
        attempt.excess = static_cast<float>(lengthOf(chain)) - length;
        attempt.pivot = Vec3f(pivotOf(chain, ends) - ends.listener);
        attempt.departure = departureOf(chain, ends);
    };
    const auto become = [&](const Path& path) {
        measure(path.chain());
        attempt.path = path.id;
        attempt.passed = path.passedAtKilohertz();
        attempt.asSeparate = candidate.separate;
    };
    const PathSummary seed{length, Vec3f(towards(ends.listener, seed_.nodes.back().point)),
                           Vec3f(0), attempt.passed};
    if (const Path* path = shortcut ? nullptr : besideSeed(request, seed)) {
        become(*path);
        set.remember(attempt);
        return;
    }

    chain_ = seed_.chain;
    request.shortener.guess(chain_);
    measure(chain_);
    const Vec3f arrival = summary(attempt).arrival;
    const Path* known = shortcut ? nullptr : set.follows(chain_, arrival, request.thorough);
    // The graph offers a rival slightly before the path really wraps the edge that makes it
    // distinct.
    const bool notYet =
        !shortcut && candidates_.takenCount() > 1 && !request.thorough && !ends.reversed &&
        chain_[chain_.size() - 2].edge.origin != seed_.chain[seed_.chain.size() - 2].edge.origin &&
        std::ranges::any_of(set.paths, [&](const Path& path) {
            return isAsOpen(path, attempt.passed) &&
                   glm::distance(path.arrival(), arrival) < nearArrival;
        });
    if (known != nullptr && isAsOpen(*known, attempt.passed)) {
        attempt.path = known->id;
        attempt.asSeparate = candidate.separate;
    } else if (notYet) {
        attempt.excess = std::numeric_limits<float>::infinity();
    } else if (!set.dominates(summary(attempt), candidate.separate, ends, request.sourceMoves)) {
        if (const Path* path =
                walkNodes(request, seenFrom, arrival) ? addTightened(request) : nullptr) {
            become(*path);
        } else {
            attempt.excess = std::numeric_limits<float>::infinity();
        }
    }
    set.remember(attempt);
}

// A rival usually starts like a known path, whose bends can be reused. Copies the shared start into
// chain_, and returns the number of the seed's nodes that it replaces.
std::size_t PathFinder::branchOff(const SearchRequest& request, const Vec3f& arrival) {
    std::size_t most = 0;
    chain_.assign(1, Bend::loose(request.ends.source));
    const Chain& seed = seed_.chain;
    const auto& paths = request.set.paths;
    const auto usable = [&](const Path& path) {
        return path.live() &&
               (!obstacles_.doors || std::ranges::all_of(path.passedDoors(), [&](ObjectId id) {
                   return isAmong(id, obstacles_.passed);
               }));
    };
    if (request.thorough || request.ends.reversed ||
        std::ranges::any_of(paths, [&](const Path& path) {
            return usable(path) && glm::distance(path.arrival(), arrival) < sameArrival;
        })) {
        return 0; // the candidate arrives like a known path, so its start must be what differs
    }
    for (const Path& path : paths) {
        const Chain& known = path.chain();
        for (std::size_t i = seed_.nodes.size() - 1; i > most && usable(path) && path.weight > 0;
             --i) {
            const auto shared = std::ranges::find_if(known, [&](const Bend& bend) {
                return lengthSquared(bend.at - seed[i].at) < 1 &&
                       bend.edge.inLineWith(seed[i].edge);
            });
            // A door may have opened a shorter start since that path was found.
            if (shared != known.end() &&
                lengthOf({known.begin(), shared + 1}) < lengthOf(std::span(seed).first(i + 1)) +
                                                            glm::distance(shared->at, seed[i].at) +
                                                            ShortestPathTree::error) {
                chain_.assign(known.begin(), shared + 1);
                most = i;
            }
        }
    }
    return most;
}

// Makes chain_ a clear path over the seed's edges, or returns false. On entry, chain_ holds a guess
// that may already be clear.
bool PathFinder::walkNodes(const SearchRequest& request, const Vec3& seenFrom,
                           const Vec3f& arrival) {
    const PathEnds& ends = request.ends;
    const Vector<EdgeNode>& nodes = seed_.nodes;
    PathShortener& shortener = request.shortener;
    shortener.collision.obstacles = obstacles_;
    if (shortener.complete(chain_)) {
        return true;
    }

    const std::size_t skipped = branchOff(request, arrival);
    const std::size_t kept = chain_.size();
    chain_.push_back(Bend::loose(nodes[skipped].position()));
    if (!shortener.collision.clear(chain_[kept - 1], chain_[kept])) {
        chain_.insert(chain_.end() - 1,
                      Bend::loose(skipped == 0 ? seenFrom : nodes[skipped - 1].position()));
    }
    const std::size_t first = chain_.size() - 1;
    seed_.appendNodes(skipped + 1, chain_);
    if (!shortener.collision.clear(chain_.back(), Bend::loose(ends.listener))) {
        for (const CarriedPoint& corner : request.origin.trailFromSnapshot) {
            chain_.push_back(Bend::loose(corner.in(*request.context.level)));
        }
    }
    chain_.push_back(Bend::loose(ends.listener));
    if (!shortener.clear(std::span(chain_).subspan(kept - 1))) {
        return shortener.repair(chain_);
    }
    seed_.moveOntoEdges(skipped, first, chain_, shortener);
    return true;
}

// Tightens chain_ and adds it to the set. Returns the path, or null if it leaves the volume.
const Path* PathFinder::addTightened(const SearchRequest& request) {
    request.shortener.tighten(chain_, request.thorough);
    Path path(chain_, request.context, request.ends, request.shortener.openings);
    return path.live() ? &request.set.add(std::move(path)) : nullptr;
}

void PathFinder::considerFlood(const SearchRequest& request, const AirEntries& entries) {
    traceFlood(request, entries, corners_, chain_);
    if (request.shortener.repair(chain_)) {
        addTightened(request);
    }
}

} // namespace earshot::detail
