#include "paths/search/search_graph.h"

#include <algorithm>
#include <numeric>

#include "base/sort.h"
#include "geometry/sight_tester.h"

namespace earshot::detail {
namespace {

// A node of a door or moving body is tested against about this many of the nearest nodes in the
// level's graph, and on other bodies.
constexpr Reach fixedReach{100, 0};
constexpr Reach placedReach{40, 0};
constexpr std::size_t raysPerStep = 1500;
constexpr std::size_t raysPerPlacedNode = 2;
constexpr std::size_t raysPerDoorGaps = 10;

Obstacles unmappedObstacles(std::uint32_t layers) {
    return {.layers = layers, .resting = false, .slim = false, .doors = true};
}

} // namespace

// Whether a door's node is in open air. No path can go around the rim of a door shut in its frame.
bool SearchGraph::isExposed(const Body& body, const EdgeNode& node) const {
    constexpr double offEdge = 0.002; // metres
    constexpr double inset = 0.02;
    const Obstacles all{.layers = layers_, .slim = false, .doors = true};
    const auto covered = [&](const Vec3& point, double depth) {
        return level_->blocked(point + Vec3(node.outward) * offEdge,
                               point + Vec3(node.outward) * depth, all);
    };
    if (covered(node.point, 1.5 * node.standOff)) {
        return false;
    }
    // Reject a horizontal edge whose end is covered. A path over the top of a door would slide
    // towards the hinge, and be pinched off under the lintel.
    const Edge& edge = node.edge;
    const bool upright = std::abs(edge.along.y) > 0.9;
    return !body.door || upright ||
           (!covered(edge.origin + edge.along * inset, node.standOff) &&
            !covered(edge.origin + edge.along * (edge.length - inset), node.standOff));
}

void SearchGraph::place(const Body& body, Role role,
                        const std::shared_ptr<const EdgeGraph>& graph) {
    const Mat3 turn = MeshGraphs::rotationOf(body);
    const auto placed = [&](const EdgeNode& own) {
        EdgeNode node = own.moved(turn, body.position);
        node.edge.body = body.id;
        node.line += static_cast<std::uint32_t>(scramble(body.id));
        return node;
    };
    const std::uint32_t offset = count();
    const bool linked = role == Role::solid;
    if (linked) {
        linkedGraphs_.push_back(graph);
        for (std::size_t index = 0; index < graph->nodes.size(); ++index) {
            placed_.push_back(placed(graph->nodes[index]));
            ownArcs_.push_back({graph->arcs[index], offset});
        }
    }
    // A small body may span several cells of its own graph, but needs only one cell here.
    const bool small = glm::distance(body.bounds.min, body.bounds.max) < NodeCell::size;
    const std::size_t firstCell = cells_.size();
    for (const NodeCell& own : graph->cells) {
        if (!small || cells_.size() == firstCell) {
            NodeCell& cell = cells_.emplace_back();
            cell.centre = small ? body.bounds.centre() : body.position + turn * own.centre;
            cell.landmarks = linked && !small ? own.landmarks : 0;
            linkedBodyOfCell_.push_back(linked ? body.id : 0);
        }
        for (const std::uint32_t index : own.nodes) {
            if (linked) {
                cells_.back().add(offset + index, placed_[offset + index - fixedCount()]);
            } else if (const EdgeNode node = placed(graph->nodes[index]); isExposed(body, node)) {
                cells_.back().add(count(), node);
                placed_.push_back(node);
                ownArcs_.emplace_back();
            }
        }
    }
}

// Finds the cross arcs of one cell, and returns the number of rays cast.
std::size_t SearchGraph::link(std::uint32_t cell, Vector<CrossArc>& arcs,
                              Vector<std::uint64_t>& scratch) const {
    const NodeCell& here = cells_[cell];
    if (here.nodes.empty()) {
        return 0;
    }
    Vector<std::uint32_t> others;
    const auto gather = [&](const NodeCell& there) {
        others.insert(others.end(), there.nodes.begin(), there.nodes.end());
    };
    forCellsInReach(fixed_->cells, here.centre, fixedReach, scratch,
                    [&](std::uint32_t other, bool) { gather(fixed_->cells[other]); });
    forCellsInReach(std::span(cells_).first(cell + 1), here.centre, placedReach, scratch,
                    [&](std::uint32_t other, bool) {
                        if (linkedBodyOfCell_[cell] == 0 ||
                            linkedBodyOfCell_[cell] != linkedBodyOfCell_[other]) {
                            gather(cells_[other]);
                        }
                    });
    std::size_t rays = 0;
    for (const std::uint32_t index : here.nodes) {
        const EdgeNode& from = node(index);
        SightTester sight(*level_, Obstacles::searched(layers_), from.position());
        for (const std::uint32_t other : others) {
            const EdgeNode& to = node(other);
            if (other < index && from.line != to.line && mayJoin(from, to) &&
                sight.sees(to.position())) {
                const auto [out, back] = arcsBetween(from, index, to, other);
                arcs.push_back({index, out});
                arcs.push_back({other, back});
            }
        }
        rays += sight.rays();
    }
    return rays;
}

void SearchGraph::buildAdjacency(const Vector<CrossArc>& arcs) {
    if (arcs.empty()) {
        return;
    }
    firstCrossArc_.assign(count() + 1, 0);
    for (const CrossArc& each : arcs) {
        ++firstCrossArc_[each.from];
    }
    std::partial_sum(firstCrossArc_.begin(), firstCrossArc_.end(), firstCrossArc_.begin());
    crossArcs_.resize(arcs.size());
    for (const CrossArc& each : arcs) {
        crossArcs_[--firstCrossArc_[each.from]] = each.arc;
    }
    for (std::uint32_t from = 0; from < count(); ++from) {
        sortByAngle(
            std::span(crossArcs_)
                .subspan(firstCrossArc_[from], firstCrossArc_[from + 1] - firstCrossArc_[from]),
            [&](std::uint32_t to) -> const Vec3& { return node(to).point; });
    }
}

bool SearchGraph::isQuickToBuild(const PathContext& context, const Bounds& region) {
    constexpr std::size_t fewFaces = 256;
    const double totalArea = MeshGraphs::totalAreaOf(*context.level, context.settings.layers);
    return !context.level->anyObstacleNear(
        region, unmappedObstacles(context.settings.layers), [&](const Body& body, Role role) {
            return body.mesh->faces().size() > fewFaces &&
                   !context.nav.meshGraphs->find(body, role, totalArea);
        });
}

Steps SearchGraph::build(Bounds region, Bounds doorRegion) {
    struct Part {
        const Body* body;
        Role role;
    };
    Vector<Part> parts;
    Vector<const Body*> farDoors;
    level_->anyObstacleNear(region, unmappedObstacles(layers_), [&](const Body& body, Role role) {
        (role == Role::solid ? hasMovers_ : hasDoors_) = true;
        if (role == Role::solid || body.bounds.overlaps(doorRegion)) {
            parts.push_back({&body, role});
        } else if (body.door) {
            farDoors.push_back(&body);
        }
        return false;
    });
    // Sort by position, so that the order in which the bodies were created does not matter.
    sortItems(parts, {}, [](const Part& part) {
        const Bounds& b = part.body->bounds;
        return std::tuple(part.role, b.min.x, b.min.y, b.min.z, b.max.x, b.max.y, b.max.z,
                          part.body->id);
    });

    const double totalArea = hasMovers_ ? MeshGraphs::totalAreaOf(*level_, layers_) : 0;
    StepCounter work(raysPerStep);
    for (const Part& part : parts) {
        std::shared_ptr<const EdgeGraph> graph =
            meshGraphs_->find(*part.body, part.role, totalArea);
        if (!graph) {
            co_yield meshGraphs_->build(*part.body, part.role, totalArea, graph);
        }
        const std::size_t first = placed_.size();
        place(*part.body, part.role, graph);
        doorGaps_.resize(hasDoors_ ? count() : 0);
        if (part.body->door) {
            addDoorGaps(*part.body, *fixed_, std::span(placed_).subspan(first),
                        fixedCount() + static_cast<std::uint32_t>(first), doorGaps_);
        }

        solidCount_ =
            part.role == Role::solid ? static_cast<std::uint32_t>(placed_.size()) : solidCount_;
        if (work.add(raysPerPlacedNode * graph->nodes.size())) {
            co_yield Pause{};
        }
    }

    doorGaps_.resize(hasDoors_ ? count() : 0);
    for (const Body* door : farDoors) {
        addDoorGaps(*door, *fixed_, {}, 0, doorGaps_);
        if (work.add(raysPerDoorGaps)) {
            co_yield Pause{};
        }
    }

    Vector<CrossArc> arcs;
    Vector<std::uint64_t> scratch;
    for (std::uint32_t cell = 0; cell < cells_.size(); ++cell) {
        if (work.add(link(cell, arcs, scratch))) {
            co_yield Pause{};
        }
    }
    buildAdjacency(arcs);
}

} // namespace earshot::detail
