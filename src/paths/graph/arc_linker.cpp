#include "paths/graph/arc_linker.h"

#include <algorithm>
#include <cassert>

#include "geometry/sight_tester.h"

namespace earshot::detail {
namespace {

// A search makes longer legs than these by cutting corners.
constexpr Reach arcReach{500, 200};
// Testing a pair of nodes with no ray costs this fraction of one.
constexpr std::size_t pairsPerRay = 16;
constexpr std::size_t raysPerLinkStep = 2000;

} // namespace

std::uint32_t ArcLinker::addCell(const Vec3& centre, std::span<const EdgeNode> nodes,
                                 std::size_t landmarks) {
    assert(!nodes.empty() && landmarks <= nodes.size());
    NodeCell added{centre, {}, {}, landmarks};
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
    SightTester sight(level, Obstacles::mapped(layers_), from.position());
    std::size_t pairs = 0;
    for (const Partner& partner : partners) {
        const NodeCell& there = cells_[partner.cell];
        const std::size_t end = partner.whole ? there.nodes.size() : landmark ? there.landmarks : 0;
        const std::size_t begin = std::max(partner.cell == cell ? place + 1 : 0,
                                           partner.landmarksDone && landmark ? there.landmarks : 0);
        for (std::size_t other = begin; other < end; ++other, ++pairs) {
            const EdgeNode& to = nodes_[there.nodes[other]];
            if (from.line != to.line && mayJoin(from, to) && wanted(to) &&
                sight.sees(to.position())) {
                const auto [out, back] = arcsBetween(from, index, to, there.nodes[other]);
                editArcs(index).push_back(out);
                editArcs(there.nodes[other]).push_back(back);
            }
        }
    }
    return sight.rays() + pairs / pairsPerRay;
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
        if (steps.add(
                linkNode(level, cell, place, partners, [](const EdgeNode&) { return true; }))) {
            co_yield Pause{};
        }
    }
    work += steps.total();
    co_yield Pause{};
}

Steps ArcLinker::retest(const Level& level, Bounds change, std::size_t& work) {
    constexpr double rounding = 0.01;
    change = change.grown(rounding);
    const Bounds wide = change.grown(NodeCell::size / 2 + EdgeNode::mostStandOff);
    // The same either way round, whatever the rounding.
    const auto passes = [&](const EdgeNode& a, const EdgeNode& b) {
        return &a < &b ? change.touchedBy(a.position(), b.position())
                       : change.touchedBy(b.position(), a.position());
    };

    // Each pair of cells is linked from the later one, once both have lost the arcs in question.
    StepCounter steps(raysPerLinkStep);
    Vector<Partner> partners;
    for (std::uint32_t cell = 0; cell < cells_.size(); ++cell) {
        partners.clear();
        for (const Partner& partner : partners_[cell]) {
            if (wide.touchedBy(cells_[cell].centre, cells_[partner.cell].centre)) {
                partners.push_back(partner);
            }
        }
        for (std::size_t place = 0; !partners.empty() && place < cells_[cell].nodes.size();
             ++place) {
            const std::uint32_t node = cells_[cell].nodes[place];
            dropArcs(node, [&](const Arc& arc) { return passes(nodes_[node], nodes_[arc.to]); });
        }
        std::erase_if(partners, [&](const Partner& partner) { return partner.cell > cell; });
        for (std::size_t place = 0; !partners.empty() && place < cells_[cell].nodes.size();
             ++place) {
            const EdgeNode& from = nodes_[cells_[cell].nodes[place]];
            const auto wanted = [&](const EdgeNode& to) { return passes(from, to); };
            if (steps.add(linkNode(level, cell, place, partners, wanted))) {
                co_yield Pause{};
            }
        }
    }
    work += steps.total() + cells_.size();
}

void ArcLinker::copyInto(EdgeGraph& graph) {
    graph.nodes = nodes_;
    graph.cells = cells_;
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
            sortByAngle(*list.arcs);
            list.arcs->shrink_to_fit();
            sparse->choose(*list.arcs, nodes_);
        }
        graph.arcs[node] = *list.arcs;
        graph.arcOwners.push_back(list.arcs);
    }
    graph.sparseArcs = sparseArcs_ = std::move(sparse);
}

} // namespace earshot::detail
