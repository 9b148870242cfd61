#include "paths/track/path_estimator.h"

#include <numbers>

namespace earshot::detail {
namespace {

// The radii in metres that are searched in turn for a visible node: a room, a hall, a town square.
constexpr std::array searchRadii{6.0, 18.0, 54.0};
// The flood's path is always longer than the true path. So if it beats the graph's path by this
// many metres, the graph has missed a path.
constexpr double floodWinsBy = 0.5;
// Beyond this many metres of detour, diffraction has levelled off and a voxel path is good enough.
constexpr float levelledOff = 8;
// Beyond this fraction of path_max_length, a voxel path's slack could wrongly fade or cut the
// sound.
constexpr double safelyShort = 0.8;
// If sliding saves more than this many metres plus this fraction of the length, the path has
// probably cut through an obstacle.
constexpr double mostSlideGain = 1.5;
constexpr double mostSlideShare = 0.05;

} // namespace

void PathEstimator::gather(const SearchGraph& graph, const Vec3& source, double radius) {
    std::size_t count = 0;
    const auto within = static_cast<float>(radius * radius);
    // This loop is branchless, since whether a node is near is unpredictable. The distances stay
    // squared until the end of the function.
    const auto add = [&](const NodeCell& cell) {
        buffer_.resize(std::max(buffer_.size(), count + cell.nodes.size()));
        const Vec3f fromCentre(source - cell.centre);
        for (std::size_t place = 0; place < cell.nodes.size(); ++place) {
            const Vec3f leg = fromCentre - cell.offsets[place];
            const float squared = glm::dot(leg, leg);
            buffer_[count] = {cell.nodes[place], squared, cell.sightOffsets[place] - fromCentre,
                              NearNode::Sight::untested};
            count += squared < within ? 1 : 0;
        }
    };
    graph.fixed().cellTree.any(Bounds{source, source}.grown(radius), [&](std::uint32_t index) {
        const NodeCell& cell = graph.fixed().cells[index];
        if (lengthSquared(glm::max(glm::abs(cell.centre - source) - NodeCell::size / 2, 0.0)) <
            within) {
            add(cell);
        }
        return false;
    });
    // The cells of doors and moving bodies may be rotated, so test their bounding spheres.
    const double outer = radius + std::numbers::sqrt3 * NodeCell::size / 2;
    for (const NodeCell& cell : graph.placedCells()) {
        if (lengthSquared(cell.centre - source) < outer * outer) {
            add(cell);
        }
    }
    near_ = std::span(buffer_).first(count);
    for (NearNode& near : near_) {
        near.distance = std::sqrt(near.distance);
    }
}

PathEstimator::RoughPath PathEstimator::bestIn(const ShortestPathTree& tree, const Vec3& source,
                                               SightTester& sight) {
    const SearchGraph& graph = tree.graph();
    RoughPath best{&tree};
    const auto offer = [&](std::uint32_t label, float distance) {
        const ShortestPathTree::Label& way = tree.label(label);
        const EdgeNode& node = graph.node(way.node);
        float extra = tree.legCost(source, node.position());
        if (extra == 0 && graph.gap(way.node).decibels > 0) {
            extra = tree.gapCost(way, node.angle(Vec3f(source - node.point)));
        }
        const float cost = way.cost + distance + extra;
        const bool better = cost < best.cost;
        best = better ? RoughPath{&tree, label, cost, way.length + distance} : best;
        return better;
    };
    for (NearNode& near : near_) {
        if (tree.leastCost(near.node) + near.distance >= best.cost) {
            continue;
        }
        if (near.sight == NearNode::Sight::untested) {
            const EdgeNode& node = graph.node(near.node);
            near.sight = !sight.inShadow(near.offset) && node.tangent(Vec3f(source - node.point)) &&
                                 sight.cast(node.position())
                             ? NearNode::Sight::seen
                             : NearNode::Sight::hidden;
        }
        if (near.sight == NearNode::Sight::seen) {
            offer(tree.bestLabel(near.node), near.distance);
        }
    }
    // The true first bend may be a later node on the same path, so skip ahead while nodes are
    // visible.
    while (!std::isinf(best.cost) && tree.label(best.label).parent != ShortestPathTree::none) {
        const std::uint32_t parent = tree.label(best.label).parent;
        const EdgeNode& next = graph.node(tree.label(parent).node);
        if (!sight.sees(next.position()) ||
            !offer(parent, static_cast<float>(glm::distance(source, next.point)))) {
            break;
        }
    }
    return best.cost < tree.completeBelow() ? best : RoughPath{};
}

PathEstimator::RoughPath PathEstimator::findRoughPath(const SearchRequest& request) {
    const SearchSnapshot& snapshot = *request.origin.snapshot;
    // With no doors, the wide tree has the loudest paths.
    const ShortestPathTree& widest = snapshot.wide() != nullptr && !snapshot.graph().hasDoors()
                                         ? *snapshot.wide()
                                         : snapshot.widest();
    const Vec3 source = request.sourceThen();
    SightTester sight(snapshot.graph().level(), Obstacles::mapped(snapshot.graph().layers()),
                      source);
    RoughPath best;
    for (const double radius : searchRadii) {
        gather(snapshot.graph(), source, radius);
        best = bestIn(widest, source, sight);
        const auto seen = [](const NearNode& near) { return near.sight == NearNode::Sight::seen; };
        if (std::ranges::any_of(near_, seen) || !widest.complete()) {
            break;
        }
    }
    // The two trees that charge for doors differ in how far they go to avoid a door, so try both.
    const ShortestPathTree* second =
        &widest == &snapshot.main() ? snapshot.wide() : &snapshot.main();
    if (best.tree != nullptr && second != nullptr && second->weighsDoors() &&
        (best.cost > best.length || second == &snapshot.main())) {
        const auto loudness = [&](const RoughPath& way) {
            return loudnessOf(way.length, way.tree->passedBy(way.cost, way.length), request.ends);
        };
        const RoughPath other = bestIn(*second, source, sight);
        best = other.tree != nullptr && loudness(other) > loudness(best) ? other : best;
    }
    request.shortener.collision.rays += sight.rays();
    return best;
}

std::optional<PathEstimator::Estimate> PathEstimator::fromGraph(const SearchRequest& request) {
    const RoughPath way = findRoughPath(request);
    if (way.tree == nullptr) {
        return std::nullopt;
    }

    Bands passed = 1;
    if (way.cost > way.length && way.tree->weighsDoors()) {
        const SearchGraph& graph = way.tree->graph();
        DoorTally doors(graph.level(), graph.layers(), request.ends.ignored);
        addDoorsOfWay(request, *way.tree, way.label, doors);
        passed = doors.energy();
    }

    seed_.trace(request, *way.tree, way.label);
    chain_ = seed_.chain;
    request.shortener.guess(chain_);
    const double before = lengthOf(seed_.chain);
    const bool plausible =
        chain_.size() > 2 && before - lengthOf(chain_) < mostSlideGain + mostSlideShare * before;
    bool trusted = plausible && lengthOf(chain_) - request.ends.distance >= deepShadow;
    if (!plausible) {
        chain_ = seed_.chain;
    }
    // An untrusted guess may be audibly wrong, so tighten it against the level if that is cheap.
    PathShortener& shortener = request.shortener;
    shortener.collision.obstacles = request.context.solids();
    if (!trusted && passed == Bands(1)) {
        const std::size_t bends = chain_.size();
        const bool completed = plausible && shortener.complete(chain_);
        trusted = completed || clearAtNodes(request);
        // A guess that needed no extra bends is already tight.
        if (trusted && !(completed && chain_.size() == bends)) {
            shortener.tighten(chain_, false);
        }
    }
    if (chain_.size() == 2) {
        chain_ = seed_.chain; // the path goes around a door, which tightening ignored
    }
    // Any cost beyond the doors' loss was for narrow openings.
    const float narrowing =
        way.cost > way.length
            ? std::max(0.F, std::log(passed[kilohertzBand] /
                                     (way.tree->passedBy(way.cost, way.length) + leastEnergy)))
            : 0;
    return Estimate{Path::estimate(chain_, passed, narrowing, request.context, request.ends),
                    trusted};
}

// Makes chain_ a clear path that goes through the nodes' position()s, and then moves it onto their
// edges. On failure, returns false and sets chain_ to the seed.
bool PathEstimator::clearAtNodes(const SearchRequest& request) {
    chain_.assign(1, seed_.chain.front());
    seed_.appendNodes(0, chain_);
    chain_.push_back(seed_.chain.back());
    if (!request.shortener.clear(chain_)) {
        chain_ = seed_.chain;
        return false;
    }
    seed_.moveOntoEdges(0, 1, chain_, request.shortener);
    return true;
}

std::optional<PathEstimator::Estimate> PathEstimator::fromFlood(const SearchRequest& request,
                                                                const AirEntries& entries) {
    traceFlood(request, entries, corners_, chain_);
    if (chain_.size() == 2 || !request.shortener.clear(chain_)) {
        return std::nullopt;
    }
    DoorTally doors(*request.context.level, request.context.settings.layers, request.ends.ignored);
    for (std::size_t i = 1; i < chain_.size(); ++i) {
        doors.addLeg(chain_[i - 1].at, chain_[i].at);
    }
    Path path = Path::estimate(chain_, doors.energy(), 0, request.context, request.ends);
    const bool trusted = path.detour(request.ends.distance) >= levelledOff && path.doors() == 0 &&
                         path.length() < safelyShort * request.context.settings.maxLength;
    return Estimate{std::move(path), trusted};
}

std::optional<PathEstimator::Estimate> PathEstimator::estimate(const SearchRequest& request) {
    const SearchOrigin& origin = request.origin;
    const PathEnds& ends = request.ends;
    std::optional<Estimate> best = origin.snapshot ? fromGraph(request) : std::nullopt;
    // The flood ignores doors, so a shorter flood path may be quieter than a path around them.
    if (!origin.flood || (best && origin.snapshot->graph().hasDoors())) {
        return best;
    }
    const AirEntries entries = origin.flood->enter(ends.source, *request.context.level);
    const double length = origin.flood->length(ends.source, entries) +
                          glm::distance(origin.flood->origin(), ends.listener);
    if (length + floodWinsBy < (best ? best->path.length() : infinity) &&
        !origin.flood->crossesUnmapped(ends.source, entries)) {
        if (std::optional<Estimate> flooded = fromFlood(request, entries)) {
            return flooded;
        }
    }
    return best;
}

} // namespace earshot::detail
