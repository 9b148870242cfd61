#include "paths/graph/arc_linker.h"

#include <algorithm>
#include <cassert>
#include <numbers>
#include <tuple>

#include "geometry/sight_tester.h"

namespace earshot::detail {
namespace {

// Arcs can be this short because a search makes longer legs by cutting corners. Cells that share an
// edge, whose centres are √2 cell sizes apart, are always joined.
constexpr Reach arcReach{500, 200, 1.45};
// This many tangent tests between nodes cost about as much as one ray.
constexpr std::size_t pairsPerRay = 16;
constexpr std::size_t raysPerLinkStep = 2000;

// Metres to each side of an arc, at which rays check that it does not pass through a crack.
constexpr double crackMargin = 0.02;

// Whether a clear leg is clear only by luck, because it passes through a hairline crack between two
// pieces of a wall. Among millions of legs a few do, and one such arc would unseal a room. A leg
// that merely grazes an edge has room on its other side.
bool threadsCrack(const Level& level, const Obstacles& obstacles, const Vec3& from, const Vec3& to,
                  std::size_t& rays) {
    // An odd direction, so that the rays are seldom moved along a crack instead of across it.
    const Vec3 skew(0.58, 0.71, 0.4);
    const Vec3 aside = unitOr(glm::cross(to - from, skew), Vec3(0, 1, 0)) * crackMargin;
    const auto blockedAt = [&](const Vec3& shift) {
        ++rays;
        return level.blocked(from + shift, to + shift, obstacles);
    };
    return blockedAt(aside) && blockedAt(-aside);
}

// Whether a leg leaves a node straight back over its edge, as it can only over a sheet's face.
bool runsOverFace(const EdgeNode& node, const Vec3f& leg) {
    constexpr float flattest = 1e-3F; // radians
    return std::abs(glm::dot(leg, node.across)) < -flattest * glm::dot(leg, node.outward);
}

struct AllLegs {
    static bool mayHold(const Vec3f& /*leg*/) { return true; }
    static bool holds(const EdgeNode& /*to*/) { return true; }
};

// Selects the legs from one node that pass through a changed region. The region's bounding sphere
// rejects nearly all other legs, without reading the node at the far end.
class LegsPast {
public:
    LegsPast(const EdgeNode& from, const Bounds& change)
        : from_(from), change_(change), toBall_(change.centre() - from.point) {
        constexpr float rounding = 0.01F;
        const float radius = static_cast<float>(glm::distance(change.min, change.max)) / 2 +
                             EdgeNode::mostStandOff + rounding;
        leastLength_ = glm::length(toBall_) - radius;
        tangentSquared_ = glm::dot(toBall_, toBall_) - radius * radius;
        const float offEdge = glm::length(glm::cross(toBall_, Vec3f(from.edge.along)));
        angle_ = from.angle(toBall_);
        halfAngle_ = offEdge > radius ? std::asin(radius / offEdge) + rounding : pi;
    }

    bool mayHold(const Vec3f& leg) const {
        const float along = glm::dot(leg, toBall_);
        const float squared = glm::dot(leg, leg);
        return leastLength_ <= 0 || (along * std::abs(along) >= tangentSquared_ * squared &&
                                     squared >= leastLength_ * leastLength_);
    }
    bool mayHold(const Arc& arc) const {
        const float apart = std::abs(arc.here * Arc::angleUnit - angle_);
        return arc.length >= leastLength_ && std::min(apart, 2 * pi - apart) <= halfAngle_;
    }
    // Orders the ends so that rounding gives the same answer in both directions.
    bool holds(const EdgeNode& to) const {
        return &from_ < &to ? change_.touchedBy(from_.position(), to.position())
                            : change_.touchedBy(to.position(), from_.position());
    }

private:
    static constexpr float pi = std::numbers::pi_v<float>;

    const EdgeNode& from_;
    const Bounds& change_;
    Vec3f toBall_;
    float leastLength_ = 0;
    float tangentSquared_ = 0; // the squared length of a tangent from the node to the sphere
    float angle_ = 0;          // the angle of the sphere's centre around the node's edge
    float halfAngle_ = 0;
};

} // namespace

std::uint32_t ArcLinker::addCell(const Vec3& centre, std::span<const EdgeNode> nodes,
                                 std::size_t landmarks) {
    assert(!nodes.empty() && landmarks <= nodes.size());
    NodeCell added;
    added.centre = centre;
    added.landmarks = landmarks;
    for (const EdgeNode& node : nodes) {
        if (freeNodes_.empty()) {
            freeNodes_.push_back(static_cast<std::uint32_t>(nodes_.size()));
            nodes_.emplace_back();
            arcs_.emplace_back();
        }
        added.add(freeNodes_.back(), node);
        nodes_[freeNodes_.back()] = node;
        freeNodes_.pop_back();
    }
    if (freeCells_.empty()) {
        freeCells_.push_back(static_cast<std::uint32_t>(cells_.size()));
        cells_.emplace_back();
        partners_.emplace_back();
    }
    const std::uint32_t index = freeCells_.back();
    freeCells_.pop_back();
    cells_[index] = std::move(added);
    return index;
}

Vector<Arc>& ArcLinker::editArcs(std::uint32_t node) {
    ArcList& list = arcs_[node];
    if (!list.arcs || list.shared) {
        list = {list.arcs ? makeShared<Vector<Arc>>(*list.arcs) : makeShared<Vector<Arc>>(), false};
    }
    return *list.arcs;
}

template <class Drop> void ArcLinker::dropArcs(std::uint32_t node, const Drop& drop) {
    if (arcs_[node].arcs && std::ranges::any_of(*arcs_[node].arcs, drop)) {
        std::erase_if(editArcs(node), drop);
    }
}

void ArcLinker::removeCell(std::uint32_t cell) {
    Vector<std::uint32_t> neighbours;
    Vector<bool> removed(nodes_.size());
    for (const std::uint32_t node : cells_[cell].nodes) {
        if (arcs_[node].arcs) {
            for (const Arc& arc : *arcs_[node].arcs) {
                neighbours.push_back(arc.to);
            }
        }
        removed[node] = true;
        nodes_[node] = {};
        arcs_[node] = {};
        freeNodes_.push_back(node);
    }
    Vector<bool> done(nodes_.size());
    for (const std::uint32_t node : neighbours) {
        if (!done[node]) {
            done[node] = true;
            dropArcs(node, [&](const Arc& arc) { return removed[arc.to]; });
        }
    }
    for (const Partner& partner : std::exchange(partners_[cell], {})) {
        std::erase_if(partners_[partner.cell], [&](const Partner& p) { return p.cell == cell; });
    }
    cells_[cell] = {};
    freeCells_.push_back(cell);
}

template <class Wanted>
std::size_t ArcLinker::linkNode(const Level& level, std::uint32_t cell, std::size_t place,
                                std::span<const Partner> partners, const Wanted& wanted) {
    const std::uint32_t index = cells_[cell].nodes[place];
    const EdgeNode& from = nodes_[index];
    const bool landmark = place < cells_[cell].landmarks;
    const Obstacles obstacles = Obstacles::mapped(layers_);
    SightTester sight(level, obstacles, from.position());
    // A leg in the plane of a sheet hits it or not by rounding. So it is always cast from the same
    // end, whichever node is linked first.
    const auto sees = [&](const EdgeNode& to, const Vec3f& leg) {
        if (!runsOverFace(from, leg) && !runsOverFace(to, -leg)) {
            return sight.cast(to.position());
        }
        const auto [first, last] =
            std::minmax({from.position(), to.position()}, [](const Vec3& a, const Vec3& b) {
                return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z);
            });
        return !level.blocked(first, last, obstacles);
    };
    std::size_t pairs = 0;
    std::size_t crackRays = 0;
    for (const Partner& partner : partners) {
        const NodeCell& there = cells_[partner.cell];
        const Vec3f toCentre(there.centre - from.point);
        const Vec3f fromEye(there.centre - from.position());
        const std::size_t end = partner.whole ? there.nodes.size() : landmark ? there.landmarks : 0;
        const std::size_t begin = std::max(partner.cell == cell ? place + 1 : 0,
                                           partner.landmarksDone && landmark ? there.landmarks : 0);
        for (std::size_t other = begin; other < end; ++other, ++pairs) {
            const Vec3f leg = toCentre + there.offsets[other];
            if (!wanted.mayHold(leg) || !from.tangent(leg) ||
                sight.inShadow(fromEye + there.sightOffsets[other])) {
                continue;
            }
            const EdgeNode& to = nodes_[there.nodes[other]];
            if (from.line != to.line && mayJoin(from, to) && wanted.holds(to) && sees(to, leg) &&
                !threadsCrack(level, obstacles, from.position(), to.position(), crackRays)) {
                const auto [out, back] = arcsBetween(from, index, to, there.nodes[other]);
                editArcs(index).push_back(out);
                editArcs(there.nodes[other]).push_back(back);
            }
        }
    }
    return sight.rays() + crackRays + pairs / pairsPerRay;
}

void ArcLinker::notePartner(std::uint32_t owner, std::uint32_t cell, bool whole) {
    const auto known = std::ranges::find(partners_[owner], cell, &Partner::cell);
    (known == partners_[owner].end() ? partners_[owner].emplace_back() : *known) = {cell, whole};
}

Steps ArcLinker::link(const Level& level, std::uint32_t cell, std::size_t& work) {
    Vector<Partner> partners;
    forCellsInReach(
        cells_, cells_[cell].centre, arcReach, scratch_, [&](std::uint32_t other, bool whole) {
            const auto known = std::ranges::find(partners_[cell], other, &Partner::cell);
            const bool landmarksDone = known != partners_[cell].end();
            if (!landmarksDone || (whole && !known->whole)) {
                partners.push_back({other, whole, landmarksDone});
                notePartner(cell, other, whole);
                notePartner(other, cell, whole);
            }
        });
    StepCounter steps(raysPerLinkStep);
    for (std::size_t place = 0; place < cells_[cell].nodes.size(); ++place) {
        if (steps.add(linkNode(level, cell, place, partners, AllLegs()))) {
            co_yield Pause{};
        }
    }
    work += steps.total();
    co_yield Pause{};
}

Steps ArcLinker::retest(const Level& level, Bounds change, std::size_t& work) {
    constexpr double rounding = 0.01;
    change = change.grown(crackMargin + rounding);
    const Bounds wide = change.grown(NodeCell::size / 2 + EdgeNode::mostStandOff);

    // Relink each pair of cells from the later cell, after both have dropped the affected arcs.
    StepCounter steps(raysPerLinkStep);
    Vector<Partner> partners;
    for (std::uint32_t cell = 0; cell < cells_.size(); ++cell) {
        partners.clear();
        for (const Partner& partner : partners_[cell]) {
            if (wide.overlaps(Bounds::spanning(cells_[cell].centre, cells_[partner.cell].centre)) &&
                wide.touchedBy(cells_[cell].centre, cells_[partner.cell].centre)) {
                partners.push_back(partner);
            }
        }
        for (std::size_t place = 0; !partners.empty() && place < cells_[cell].nodes.size();
             ++place) {
            const std::uint32_t node = cells_[cell].nodes[place];
            const LegsPast legs(nodes_[node], change);
            dropArcs(node, [&](const Arc& arc) {
                return legs.mayHold(arc) && legs.holds(nodes_[arc.to]);
            });
        }
        std::erase_if(partners, [&](const Partner& partner) { return partner.cell > cell; });
        for (std::size_t place = 0; !partners.empty() && place < cells_[cell].nodes.size();
             ++place) {
            const LegsPast legs(nodes_[cells_[cell].nodes[place]], change);
            if (steps.add(linkNode(level, cell, place, partners, legs))) {
                co_yield Pause{};
            }
        }
    }
    work += steps.total() + cells_.size();
}

void ArcLinker::copyInto(EdgeGraph& graph) {
    graph.nodes = nodes_;
    graph.cells = cells_;
    Vector<BoundsTree::Item> cubes;
    for (std::uint32_t index = 0; index < cells_.size(); ++index) {
        if (const NodeCell& cell = cells_[index]; !cell.nodes.empty()) {
            cubes.push_back({Bounds{cell.centre, cell.centre}.grown(NodeCell::size / 2), index});
        }
    }
    graph.cellTree = BoundsTree(std::move(cubes));
    graph.liveNodes = static_cast<std::uint32_t>(nodes_.size() - freeNodes_.size());
    graph.arcs.resize(nodes_.size());
    graph.arcOwners.reserve(nodes_.size());
    auto sparse = makeShared<SparseArcs>();
    sparse->reserve(nodes_.size(), sparseArcs_ ? sparseArcs_->arcCount() : 0);
    for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
        ArcList& list = arcs_[node];
        if (!list.arcs) {
            sparse->keep({});
            continue;
        }
        if (std::exchange(list.shared, true)) {
            sparse->keep(sparseArcs_->of(node));
        } else {
            sortByAngle(*list.arcs,
                        [&](std::uint32_t to) -> const Vec3& { return nodes_[to].point; });
            list.arcs->shrink_to_fit();
            sparse->choose(*list.arcs, nodes_);
        }
        graph.arcs[node] = *list.arcs;
        graph.arcOwners.push_back(list.arcs);
    }
    graph.sparseArcs = sparseArcs_ = std::move(sparse);
}

} // namespace earshot::detail
