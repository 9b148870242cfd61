#include "world/ambience/narrow_openings.h"

#include "base/sort.h"

namespace earshot::detail {
namespace {

// Metres. A path through a narrow opening passes at least this near to some node on its rim.
constexpr double rimReach = 1.3;
// Metres along an edge for which a node's measurement of a door's gap holds. Nodes are a metre
// apart.
constexpr float doorGapReach = 0.75F;
// An edge is a jamb rather than a lintel if the y of its unit vector is larger than this.
constexpr float steepestLintel = 0.5F;
// Metres by which a measurement is shifted along its edge. Nodes lie at round numbers, where the
// slice through the opening might run through vertices.
constexpr double offVertices = 0.0013;
// An opening's loss fades to nothing over this many metres as the listener nears it, so that
// walking through causes no jump.
constexpr double lossEndsOver = 1;
// Metres along a path. Rims within the first distance belong to one opening, as in a thick wall,
// and rims beyond the second to two. Ordinary paths use the same rule.
constexpr double sameOpeningWithin = 1;
constexpr double otherOpeningFrom = 2;
// Metres. A part may lie exactly in the plane of its opening, so the path starts this far behind
// the part.
constexpr double behindPart = 0.02;
// Square metres. No opening counts as smaller.
constexpr float leastOpeningArea = 1e-4F;

bool crossesDoor(const NarrowOpenings::Request& request, const Vec3& from, const Vec3& to) {
    bool crosses = false;
    request.context.level->forDoorCrossings(from, to, request.context.settings.layers, {},
                                            [&](const DoorCrossing&) { crosses = true; });
    return crosses;
}

// Where a leg crosses the plane of an opening.
struct PlaneCrossing {
    double share;  // the share of the leg that comes before the plane
    double across; // metres from the rim
    double along;
};

// `from` and `to` are relative to the rim. There is no crossing if the leg passes behind the rim,
// or past an end of the opening.
std::optional<PlaneCrossing> crossingOf(const Opening& opening, const Vec3& along, const Vec3& from,
                                        const Vec3& to) {
    const Vec3 across(opening.across);
    const Vec3 normal = glm::cross(along, across);
    const double before = glm::dot(from, normal);
    const double after = glm::dot(to, normal);
    if ((before < 0) == (after < 0)) {
        return std::nullopt;
    }
    const double share = before / (before - after);
    const Vec3 point = glm::mix(from, to, share);
    const PlaneCrossing crossing{share, glm::dot(point, across), glm::dot(point, along)};
    return crossing.across > 0 && crossing.along > opening.low && crossing.along < opening.high
               ? std::optional(crossing)
               : std::nullopt;
}

} // namespace

std::span<NarrowOpenings::Rim> NarrowOpenings::rimsOf(const PathContext& context,
                                                      std::uint32_t cell) {
    const EdgeGraph& graph = *context.nav.graph;
    const Level& level = *context.level;
    const NodeCell& nodes = graph.cells[cell];
    Cell& kept = cells_[cell];
    const Bounds region = Bounds{nodes.centre, nodes.centre}.grown(NodeCell::size / 2 + moverReach);
    const std::optional<std::uint64_t> revision = std::exchange(kept.revision, std::nullopt);
    const bool remapped =
        !revision || kept.centre != nodes.centre ||
        (*revision != graph.history.revision() && graph.history.touchesSince(*revision, region));
    if (remapped) {
        kept.rims.clear();
        for (const std::uint32_t node : nodes.nodes) {
            if (graph.nodes[node].gap.decibels > 0) {
                kept.rims.push_back({graph.nodes[node].point, node, false});
            }
        }
    }
    if (remapped || (kept.levelVersion != level.version() &&
                     level.changes().touch(region, kept.levelVersion, ChangeKind::obstacle))) {
        std::erase_if(kept.rims, [](const Rim& rim) { return rim.besideDoor; });
        const bool hasDoor = level.hasPassableFaces() && level.hasPassableNear(region);
        for (std::size_t place = 0; hasDoor && place < nodes.nodes.size(); ++place) {
            const Vec3 point = nodes.centre + Vec3(nodes.offsets[place]);
            if (level.hasPassableNear(Bounds{point, point}.grown(moverReach))) {
                kept.rims.push_back(
                    {graph.nodes[nodes.nodes[place]].point, nodes.nodes[place], true});
            }
        }
    }
    kept.centre = nodes.centre;
    kept.levelVersion = level.version();
    kept.revision = graph.history.revision(); // set last, in case memory runs out above
    return kept.rims;
}

// Measures the opening at `shift` metres along the rim's edge.
Opening NarrowOpenings::measure(const Request& request, const Rim& rim, double shift) {
    const PathContext& context = request.context;
    const EdgeNode& node = context.nav.graph->nodes[rim.node];
    Bend bend;
    bend.edge = node.edge;
    bend.t = glm::dot(node.point - node.edge.origin, node.edge.along) + shift;
    bend.at = bend.onEdge();
    bend.side = -1; // along x across points into the edge
    ++request.work;
    if (!rim.besideDoor) {
        return request.finder.narrowestAt(*context.level, context.settings.layers, node.edge,
                                          bend.t);
    }
    // Measure with a straight path that grazes the edge, which finds whatever lies opposite the
    // edge.
    const Vec3 across(node.across);
    probe_.assign({Bend::loose(bend.at - across), bend, Bend::loose(bend.at + across)});
    Obstacles obstacles = context.solids();
    obstacles.passed = request.ignored;
    Opening opening = request.finder.at(*context.level, obstacles, probe_, 1);
    opening.low = std::max(opening.low, -doorGapReach);
    opening.high = std::min(opening.high, doorGapReach);
    return opening;
}

// Returns a passage only if the leg goes through the rim's opening.
std::optional<NarrowOpenings::Passage> NarrowOpenings::passageOf(const Request& request, Rim& rim,
                                                                 const Vec3& from, const Vec3& to) {
    if (!rim.measured) {
        rim.opening = measure(request, rim, offVertices);
        rim.along = Vec3f(request.context.nav.graph->nodes[rim.node].edge.along);
        rim.measured = true;
    }
    Opening opening = rim.opening;
    const std::optional<PlaneCrossing> crossing =
        crossingOf(opening, Vec3(rim.along), from - rim.point, to - rim.point);
    if (!crossing || opening.area >= wideOpening) {
        return std::nullopt;
    }
    // The gap between a lintel and the top of a door is a wedge, so it is measured at the leg.
    if (rim.besideDoor && std::abs(rim.along.y) < steepestLintel && crossing->across < moverReach) {
        opening = measure(request, rim, crossing->along);
    }
    // A path through the door itself does not also lose energy to the gap beside it.
    if (crossing->across >= opening.width || (rim.besideDoor && crossesDoor(request, from, to))) {
        return std::nullopt;
    }
    return Passage{(1 - crossing->share) * glm::distance(from, to),
                   std::log(wideOpening / std::max(opening.area, leastOpeningArea))};
}

// `toListener` is the metres of path from the leg's end to the listener.
void NarrowOpenings::addPassages(const Request& request, const Vec3& from, const Vec3& to,
                                 double toListener) {
    const EdgeGraph& graph = *request.context.nav.graph;
    const auto isWithin = [&](const Vec3& point, double reach) {
        return lengthSquared(nearestOnSegment(from, to, point) - point) < reach * reach;
    };
    const Bounds near = Bounds::spanning(from, to).grown(rimReach);
    graph.cellTree.any(near, [&](std::uint32_t cell) {
        if (!isWithin(graph.cells[cell].centre, NodeCell::size + rimReach)) {
            return false;
        }
        for (Rim& rim : rimsOf(request.context, cell)) {
            if ((rim.measured && rim.opening.area >= wideOpening) || !near.contains(rim.point) ||
                !isWithin(rim.point, rimReach)) {
                continue;
            }
            if (const std::optional<Passage> passage = passageOf(request, rim, from, to)) {
                const double left = toListener + passage->toListener;
                passages_.push_back({left, passage->loss * std::min(1.0, left / lossEndsOver)});
            }
        }
        return false;
    });
}

float NarrowOpenings::keptAlong(const Request& request, std::span<const Vec3> way) {
    const EdgeGraph* graph = request.context.nav.graph.get();
    if (graph == nullptr || way.size() < 2 || way.front() == way.back()) {
        return 1;
    }
    cells_.resize(graph->cells.size());
    passages_.clear();
    double toListener = 0;
    for (std::size_t end = way.size() - 1; end > 0; --end) {
        const Vec3& from = way[end - 1];
        const double behind = end == 1 ? behindPart : 0;
        addPassages(request, from + towards(way[end], from) * behind, way[end], toListener);
        toListener += glm::distance(from, way[end]);
    }

    // Of the rims of one opening, only the one with the narrowest measurement counts.
    sortItems(passages_, {},
              [](const Passage& passage) { return std::pair(-passage.loss, passage.toListener); });
    double total = 0;
    for (std::size_t index = 0; index < passages_.size(); ++index) {
        double apart = otherOpeningFrom;
        for (const Passage& narrower : std::span(passages_).first(index)) {
            apart = std::min(apart, std::abs(narrower.toListener - passages_[index].toListener));
        }
        total += passages_[index].loss * std::max(0.0, apart - sameOpeningWithin) /
                 (otherOpeningFrom - sameOpeningWithin);
    }
    return static_cast<float>(std::exp(-total));
}

} // namespace earshot::detail
