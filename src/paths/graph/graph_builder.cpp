#include "paths/graph/graph_builder.h"

#include <map>

#include "paths/graph/edge_finder.h"

namespace earshot::detail {
namespace {

constexpr Reach arcReach{900, 400};
constexpr std::size_t mostNodesInCell = 160;
constexpr std::size_t mostLandmarksInCell = 6;
constexpr std::size_t revisionsKept = 16;

Vec3 cellCorner(const Vec3& point) { return glm::floor(point / NodeCell::size) * NodeCell::size; }

// The cells in which a change can make or hide a node.
Bounds cellsRound(const Bounds& change) {
    const Bounds near = change.grown(3 * EdgeNode::mostStandOff);
    return {cellCorner(near.min) + 1e-7, cellCorner(near.max) + (NodeCell::size - 1e-7)};
}

// Joins regions until none overlaps another.
Vector<Bounds> separateRegions(std::span<const Bounds> changes) {
    Vector<Bounds> regions;
    for (const Bounds& change : changes) {
        Bounds region = cellsRound(change);
        for (std::size_t count = 0; count != regions.size();) {
            count = regions.size();
            std::erase_if(regions, [&](const Bounds& other) {
                const bool overlaps = other.overlaps(region);
                region.add(overlaps ? other : Bounds{});
                return overlaps;
            });
        }
        regions.push_back(region);
    }
    return regions;
}

// A simple level can afford nodes on small round things too.
double leastCurvatureFor(const Level& level) {
    double faces = 0;
    level.forEachBody(
        [&](const auto& body) { faces += static_cast<double>(body->mesh->faces().size()); });
    return std::clamp(faces / 150'000, 0.2, 1.1);
}

} // namespace

void GraphBuilder::restart(const AirSettings& settings) {
    const std::uint64_t revision = revision_;
    *this = {};
    revision_ = revision + 1;
    layers_ = settings.layers;
    volume_ = settings.volume;
    crackWidth_ = settings.voxelSize / 4;
}

void GraphBuilder::revise(const Level& level, std::span<const Bounds> changes) {
    const Vector<Bounds> regions = separateRegions(changes);
    for (const Bounds& region : regions) {
        clearCells(region);
    }
    for (const Bounds& region : regions) {
        Bounds changed;
        for (const Bounds& change : changes) {
            changed.add(change.overlaps(region) ? change : Bounds{});
        }
        retestArcs(level, changed.grown(0.01));
        findNodes(level, region);
        ++revision_;
        revised_.push_back(region);
        if (revised_.size() > revisionsKept) {
            revised_.erase(revised_.begin());
        }
    }
}

void GraphBuilder::clearCells(const Bounds& region) {
    const auto cleared = [&](std::uint32_t cell) { return region.contains(cells_[cell].centre); };
    Vector<std::uint32_t> neighbours;
    for (std::uint32_t cell = 0; cell < cells_.size(); ++cell) {
        if (cells_[cell].nodes.empty() || !cleared(cell)) {
            continue;
        }
        for (const std::uint32_t node : cells_[cell].nodes) {
            nodes_[node] = {};
            arcs_[node] = Vector<Arc>();
            freeNodes_.push_back(node);
        }
        for (const Partner& partner : partners_[cell]) {
            neighbours.push_back(partner.cell);
        }
        cells_[cell].nodes.clear();
        partners_[cell].clear();
        freeCells_.push_back(cell);
    }
    std::ranges::sort(neighbours);
    neighbours.erase(std::unique(neighbours.begin(), neighbours.end()), neighbours.end());
    for (const std::uint32_t cell : neighbours) {
        std::erase_if(partners_[cell], [&](const Partner& p) { return cleared(p.cell); });
        for (const std::uint32_t node : cells_[cell].nodes) {
            std::erase_if(arcs_[node], [&](const Arc& arc) { return nodes_[arc.to].weight == 0; });
        }
    }
    std::erase_if(waiting_, cleared);
}

void GraphBuilder::findNodes(const Level& level, const Bounds& region) {
    EdgeFinder finder(level, obstacles(), leastCurvatureFor(level), crackWidth_);
    level.forBodiesNear(region, [&](const Body& body) {
        if (shapesAir(body, layers_)) {
            finder.add(body, Role::solid, region);
        }
    });
    using Key = std::array<double, 3>;
    std::map<Key, Vector<EdgeNode>, std::less<>,
             HostAllocator<std::pair<const Key, Vector<EdgeNode>>>>
        byCell;
    for (const EdgeFinder::Candidate& candidate : finder.takeCandidates()) {
        if (!volume_ || volume_->contains(candidate.point)) {
            const Vec3 corner = cellCorner(candidate.point);
            Vector<EdgeNode>& found = byCell[{corner.x, corner.y, corner.z}];
            if (found.size() < mostNodesInCell) {
                finder.admit(candidate, found);
            }
        }
    }
    for (auto& [corner, found] : byCell) {
        if (!found.empty()) {
            addCell(Vec3(corner[0], corner[1], corner[2]) + NodeCell::size / 2, found);
        }
    }
}

void GraphBuilder::addCell(const Vec3& centre, Vector<EdgeNode>& found) {
    NodeCell cell{centre, {}, 0};
    // The landmarks are the strongest nodes that face different ways.
    for (std::size_t i = 0; i < found.size() && cell.landmarks < mostLandmarksInCell; ++i) {
        if (std::ranges::none_of(std::span(found).first(cell.landmarks), [&](const EdgeNode& node) {
                return glm::dot(node.outward, found[i].outward) > 0.7F;
            })) {
            found[i].range = EdgeNode().range;
            std::swap(found[i], found[cell.landmarks++]);
        }
    }
    for (const EdgeNode& node : found) {
        if (freeNodes_.empty()) {
            freeNodes_.push_back(static_cast<std::uint32_t>(nodes_.size()));
            nodes_.emplace_back();
            arcs_.emplace_back();
        }
        cell.nodes.push_back(freeNodes_.back());
        nodes_[freeNodes_.back()] = node;
        freeNodes_.pop_back();
    }
    if (freeCells_.empty()) {
        freeCells_.push_back(static_cast<std::uint32_t>(cells_.size()));
        cells_.emplace_back();
        partners_.emplace_back();
    }
    cells_[freeCells_.back()] = std::move(cell);
    waiting_.push_back(freeCells_.back());
    freeCells_.pop_back();
}

template <class Wanted>
std::size_t GraphBuilder::linkPairs(const Level& level, std::uint32_t a, Partner b,
                                    const Wanted& wanted) {
    const NodeCell& here = cells_[a];
    const NodeCell& there = cells_[b.cell];
    const std::size_t countHere = b.whole ? here.nodes.size() : here.landmarks;
    const std::size_t countThere = b.whole ? there.nodes.size() : there.landmarks;
    const Obstacles resting = obstacles();
    std::size_t rays = 0;
    for (std::size_t i = 0; i < countHere; ++i) {
        const EdgeNode& from = nodes_[here.nodes[i]];
        for (std::size_t j = a == b.cell ? i + 1 : 0; j < countThere; ++j) {
            const EdgeNode& to = nodes_[there.nodes[j]];
            if (from.line == to.line || !mayJoin(from, to) || !wanted(i, j)) {
                continue;
            }
            ++rays;
            if (!level.blocked(from.position(), to.position(), resting)) {
                const auto [out, back] = arcsBetween(from, here.nodes[i], to, there.nodes[j]);
                arcs_[here.nodes[i]].push_back(out);
                arcs_[there.nodes[j]].push_back(back);
            }
        }
    }
    return rays;
}

void GraphBuilder::retestArcs(const Level& level, const Bounds& change) {
    const auto passes = [&](std::uint32_t a, std::uint32_t b) {
        return change.touchedBy(nodes_[std::min(a, b)].position(),
                                nodes_[std::max(a, b)].position());
    };
    const Bounds wide = change.grown(NodeCell::size / 2 + EdgeNode::mostStandOff);
    Vector<std::pair<std::uint32_t, Partner>> pairs;
    for (std::uint32_t cell = 0; cell < cells_.size(); ++cell) {
        const std::size_t before = pairs.size();
        for (const Partner& partner : partners_[cell]) {
            if (wide.touchedBy(cells_[cell].centre, cells_[partner.cell].centre)) {
                pairs.emplace_back(cell, partner);
            }
        }
        for (std::size_t i = 0; pairs.size() != before && i < cells_[cell].nodes.size(); ++i) {
            const std::uint32_t node = cells_[cell].nodes[i];
            std::erase_if(arcs_[node], [&](const Arc& arc) { return passes(node, arc.to); });
        }
    }
    for (const auto& pair : pairs) {
        if (pair.first <= pair.second.cell) {
            linkPairs(level, pair.first, pair.second, [&](std::size_t i, std::size_t j) {
                return passes(cells_[pair.first].nodes[i], cells_[pair.second.cell].nodes[j]);
            });
        }
    }
}

std::size_t GraphBuilder::linkCell(const Level& level, std::uint32_t cell) {
    std::size_t rays = 0;
    const auto record = [&](std::uint32_t owner, Partner partner) {
        const auto known = std::ranges::find(partners_[owner], partner.cell, &Partner::cell);
        (known == partners_[owner].end() ? partners_[owner].emplace_back() : *known) = partner;
    };
    forCellsInReach(cells_, cells_[cell].centre, arcReach, scratch_, [&](auto other, bool whole) {
        const auto known = std::ranges::find(partners_[cell], other, &Partner::cell);
        const bool landmarksDone = known != partners_[cell].end();
        if (landmarksDone && (known->whole || !whole)) {
            return;
        }
        rays += linkPairs(level, cell, {other, whole}, [&](std::size_t i, std::size_t j) {
            return !landmarksDone || i >= cells_[cell].landmarks || j >= cells_[other].landmarks;
        });
        record(cell, {other, whole});
        record(other, {cell, whole});
    });
    return rays;
}

void GraphBuilder::advance(const Level& level, std::span<const Vec3> foci, std::size_t rays,
                           const std::atomic<bool>& stop) {
    std::ranges::stable_sort(waiting_, std::greater(), [&](std::uint32_t cell) {
        double least = infinity;
        for (const Vec3& focus : foci) {
            least = std::min(least, lengthSquared(cells_[cell].centre - focus));
        }
        return least;
    });
    // At least one cell, so that a level that never stops changing is still refined.
    for (std::size_t cast = 0; !waiting_.empty() && cast < rays && (cast == 0 || !stop);) {
        cast += linkCell(level, waiting_.back());
        waiting_.pop_back();
    }
}

float GraphBuilder::progress() const {
    const auto cells = static_cast<float>(cells_.size() - freeCells_.size());
    return finished() ? 1 : 1 - static_cast<float>(waiting_.size()) / cells;
}

std::shared_ptr<const EdgeGraph> GraphBuilder::snapshot() {
    auto graph = makeShared<EdgeGraph>();
    graph->nodes = nodes_;
    graph->cells = cells_;
    graph->liveNodes = static_cast<std::uint32_t>(nodes_.size() - freeNodes_.size());
    graph->revision = revision_;
    graph->revised = revised_;
    for (const Vector<Arc>& arcs : arcs_) {
        graph->firstArc.push_back(graph->firstArc.back() + static_cast<std::uint32_t>(arcs.size()));
    }
    graph->allArcs.reserve(graph->firstArc.back());
    for (Vector<Arc>& arcs : arcs_) {
        sortByAngle(arcs);
        graph->allArcs.insert(graph->allArcs.end(), arcs.begin(), arcs.end());
    }
    return graph;
}

} // namespace earshot::detail
