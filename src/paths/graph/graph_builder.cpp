#include "paths/graph/graph_builder.h"

#include <algorithm>

#include "base/sort.h"
#include "geometry/faces_in.h"
#include "voxels/open_ground.h"

namespace earshot::detail {
namespace {

// A search of this many nodes takes some tens of milliseconds. Beyond the nodes, paths come from
// the voxels alone.
constexpr std::size_t nodesPerListener = 24'000;
// Each cell counts as this many extra nodes, since even an empty cell takes time to visit.
constexpr std::size_t nodesPerCell = 2;
// Existing cells are kept up to this multiple of the node limit, so that a listener who walks back
// and forth does not rebuild them.
constexpr double keptBeyondLimit = 1.25;
constexpr std::size_t mostGroundFaces = 256;
// These costs are in units of about one ray.
constexpr std::size_t workPerCandidate = 8;
constexpr std::size_t workPerStep = 2000;

// With this voxel size, an AirCell of scale 0 covers exactly one cell of the graph.
Bounds boundsOf(const AirCell& cube) { return cube.bounds(NodeCell::size / tileVoxels); }

// Returns the region in which a change can create or hide a node of this cube.
Bounds surroundingsOf(const AirCell& cube) {
    return boundsOf(cube).grown(3 * EdgeNode::mostStandOff);
}

// Moves the landmarks to the front and returns their count. Landmarks are the highest-weighted
// nodes that face different directions or are hidden from each other.
std::size_t chooseLandmarks(Vector<EdgeNode>& nodes, const Level& level,
                            const Obstacles& obstacles) {
    constexpr std::size_t mostLandmarks = 6;
    constexpr float sameWay = 0.7F; // the cosine of 45 degrees
    std::size_t count = 0;
    for (std::size_t i = 0; i < nodes.size() && count < mostLandmarks; ++i) {
        if (std::ranges::none_of(std::span(nodes).first(count), [&](const EdgeNode& node) {
                return glm::dot(node.outward, nodes[i].outward) > sameWay &&
                       !level.blocked(node.position(), nodes[i].position(), obstacles);
            })) {
            nodes[i].range = EdgeNode().range;
            std::swap(nodes[i], nodes[count++]);
        }
    }
    return count;
}

} // namespace

// The working state of one update().
struct GraphBuilder::Pass {
    Pass(const Level& of, const MapFocus& round, Allowance allowed, const GraphSettings& settings)
        : level(of), focus(round), allowance(allowed),
          finder(of, Obstacles::mapped(settings.layers), settings.crackWidth),
          limit(std::min(nodesPerListener * round.points.size(),
                         settings.memoryBudget / bytesPerNode)) {}

    const Level& level;
    const MapFocus& focus;
    Allowance allowance;
    EdgeFinder finder;
    std::size_t limit; // the limit on coverage.size

    std::size_t newWork = 0;
    std::size_t editWork = 0;

    Vector<std::uint32_t> replaced; // edited cells, which are relinked in this same update
    Vector<Triangle> faces;
    EdgeGraph::Coverage coverage;
};

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
void GraphBuilder::invalidate(Region& region, const AirCell& cube, const Bounds& edit) {
    if (region.kind == Region::Kind::unknown || !surroundingsOf(cube).overlaps(edit)) {
        return;
    }
    region.stale = true;
    for (std::size_t index = 0; index < region.children.size(); ++index) {
        invalidate(region.children[index], cube.child(static_cast<int>(index)), edit);
    }
    if (&region == &root_) {
        edits_.push_back(edit);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
void GraphBuilder::release(Region& region, const AirCell& cube) {
    for (std::size_t index = 0; index < region.children.size(); ++index) {
        release(region.children[index], cube.child(static_cast<int>(index)));
    }
    if (region.cell != none) {
        linker_.removeCell(region.cell);
        std::erase(unlinked_, region.cell);
        revised_.push_back(boundsOf(cube));
        changed_ = true;
    }
    region = {};
}

void GraphBuilder::findNodesIn(Pass& pass, Region& region, const Bounds& bounds) {
    std::size_t& work = region.stale ? pass.editWork : pass.newWork;
    const bool edited = region.stale;
    region.kind = Region::Kind::cell;
    region.stale = false;

    // Look past the cell's border, because a curved surface is judged with the patches it touches.
    const Bounds around = bounds.grown(EdgeFinder::patchSize);
    Vector<Triangle>& faces = pass.faces;
    const bool varied =
        !gatherAlikeSlopes(pass.level, settings_.layers, around, mostGroundFaces, faces);
    work += faces.size();
    if (faces.empty() || (!varied && isOpenGround(faces, around))) {
        region.hilly = !faces.empty() && !isFlat(faces);
        return;
    }

    pass.level.anyObstacleNear(around, Obstacles::mapped(settings_.layers),
                               [&](const Body& body, Role role) {
                                   pass.finder.add(body, role, around);
                                   return false;
                               });
    work += pass.finder.faceCount();
    Vector<EdgeNode> nodes;
    for (const EdgeFinder::Candidate& candidate : pass.finder.takeCandidates()) {
        const Vec3& point = candidate.point;
        if (glm::all(glm::greaterThanEqual(point, bounds.min)) &&
            glm::all(glm::lessThan(point, bounds.max)) &&
            nodes.size() < settings_.mostNodesInCell &&
            (!settings_.volume || settings_.volume->contains(point))) {
            pass.finder.admit(candidate, nodes);
            work += workPerCandidate;
        }
    }
    if (!nodes.empty()) {
        const std::size_t landmarks =
            chooseLandmarks(nodes, pass.level, Obstacles::mapped(settings_.layers));
        region.cell = linker_.addCell(bounds.centre(), nodes, landmarks);
        (edited ? pass.replaced : unlinked_).push_back(region.cell);
        revised_.push_back(bounds);
        changed_ = true;
    }
}

void GraphBuilder::visitCell(Pass& pass, Region& region, const Bounds& bounds) {
    if (region.stale && pass.editWork > pass.allowance.forEdits) {
        editsLeft_ = true;
    } else if (region.stale || region.kind == Region::Kind::unknown) {
        if (region.cell != none) {
            linker_.removeCell(region.cell);
            std::erase(unlinked_, std::exchange(region.cell, none));
            revised_.push_back(bounds);
            changed_ = true;
        }
        region.hilly = false;
        findNodesIn(pass, region, bounds);
    }
    const std::size_t count = region.cell != none ? linker_.cell(region.cell).nodes.size() : 0;
    pass.coverage.size += nodesPerCell + count;
    pass.coverage.hills = pass.coverage.hills || region.hilly;
    pass.coverage.fullCells += count >= settings_.mostNodesInCell ? 1 : 0;
}

Steps GraphBuilder::findNodes(Pass& pass) {
    struct Visit {
        double distance;
        Region* region;
        AirCell cube;
        bool operator<(const Visit& other) const {
            return distance != other.distance ? distance > other.distance : other.cube < cube;
        }
    };
    Vector<Visit> waiting(1, Visit{0, &root_, {}});
    StepCounter steps(workPerStep);
    while (!waiting.empty()) {
        std::pop_heap(waiting.begin(), waiting.end());
        const Visit visit = waiting.back();
        waiting.pop_back();
        Region& region = *visit.region;
        const Bounds bounds = boundsOf(visit.cube);
        const std::size_t workBefore = pass.newWork + pass.editWork;

        const bool unknown = region.kind == Region::Kind::unknown;
        if (unknown || region.stale) {
            if (!hasMappedFacesIn(pass.level, settings_.layers, bounds.grown(0.01))) {
                release(region, visit.cube);
                region.kind = Region::Kind::empty;
            } else if (region.kind == Region::Kind::empty) {
                region.kind = Region::Kind::unknown; // still stale, so the work counts as an edit
            }
        }
        if (region.kind == Region::Kind::empty) {
            continue;
        }
        const double limit = static_cast<double>(pass.limit) * (unknown ? 1 : keptBeyondLimit);
        const bool waits = unknown && pass.newWork > pass.allowance.forNewCells;
        if (visit.distance > pass.focus.reach || static_cast<double>(pass.coverage.size) > limit) {
            pass.coverage.radius = std::min(pass.coverage.radius, visit.distance);
            pass.coverage.cut = pass.coverage.cut || visit.distance <= pass.focus.reach;
            release(region, visit.cube);
        } else if (waits) {
            pass.coverage.radius = std::min(pass.coverage.radius, visit.distance);
            newCellsLeft_ = true;
        } else if (visit.cube.scale == 0) {
            visitCell(pass, region, bounds);
        } else {
            region.kind = Region::Kind::branch;
            region.stale = false;
            region.children.resize(8);
            for (int index = 0; index < 8; ++index) {
                const AirCell child = visit.cube.child(index);
                waiting.push_back(
                    {pass.focus.distanceTo(boundsOf(child)), &region.children[index], child});
                std::push_heap(waiting.begin(), waiting.end());
            }
        }
        if (steps.add(1 + pass.newWork + pass.editWork - workBefore)) {
            co_yield Pause{};
        }
    }
}

Steps GraphBuilder::update(const Level& level, const MapFocus& focus, Allowance allowance) {
    Pass pass(level, focus, allowance, settings_);
    newCellsLeft_ = editsLeft_ = false;
    co_yield findNodes(pass);

    // An edit may hide or reveal arcs whose ends are far from it.
    sortItems(edits_, std::greater(), [&](const Bounds& edit) { return focus.distanceTo(edit); });
    for (std::size_t work = 0; !edits_.empty() && work <= allowance.forEdits; edits_.pop_back()) {
        if (focus.distanceTo(edits_.back()) <= std::min(focus.reach, 2 * pass.coverage.radius)) {
            co_yield linker_.retest(level, edits_.back(), work);
            revised_.push_back(edits_.back());
            changed_ = true;
        }
    }
    editsLeft_ = editsLeft_ || !edits_.empty();

    // A cell's arcs go to its nearest nodes, so new cells are linked only once all have been found.
    sortItems(unlinked_, std::greater(), [&](std::uint32_t cell) {
        const Vec3& centre = linker_.cell(cell).centre;
        return std::pair(focus.distanceTo({centre, centre}), cell);
    });
    for (const std::uint32_t cell : pass.replaced) {
        co_yield linker_.link(level, cell, pass.editWork);
    }
    while (!newCellsLeft_ && !unlinked_.empty() && pass.newWork <= allowance.forNewCells) {
        if (settings_.linked) {
            co_yield linker_.link(level, unlinked_.back(), pass.newWork);
        }
        unlinked_.pop_back();
        changed_ = true;
    }
    newCellsLeft_ = newCellsLeft_ || !unlinked_.empty();
    pass.coverage.linked = unlinked_.empty();
    // The radius changes with every step of a listener, so it alone does not cause a new snapshot.
    changed_ =
        changed_ || pass.coverage.hills != coverage_.hills || pass.coverage.cut != coverage_.cut;
    coverage_ = pass.coverage;
}

float GraphBuilder::progress() const {

    if (!newCellsLeft_) {
        return editsLeft_ ? nearlyDone : 1;
    }
    const auto cells = static_cast<float>(linker_.cellCount());
    return nearlyDone * (cells - static_cast<float>(unlinked_.size())) / (cells + 1);
}

std::shared_ptr<const EdgeGraph> GraphBuilder::takeSnapshot() {
    if (!std::exchange(changed_, false)) {
        return nullptr;
    }
    auto graph = makeShared<EdgeGraph>();
    linker_.copyInto(*graph);
    history_.add(std::exchange(revised_, {}));
    graph->history = history_;
    graph->coverage = coverage_;
    return graph;
}

} // namespace earshot::detail
