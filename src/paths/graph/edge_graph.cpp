#include "paths/graph/edge_graph.h"

#include <atomic>
#include <bit>

namespace earshot::detail {

void forCellsInReach(std::span<const NodeCell> cells, const Vec3& point, Reach reach,
                     Vector<std::uint64_t>& scratch, FunctionRef<void(std::uint32_t, bool)> visit) {
    // Metres. No leg of a path is longer with the default path_max_length. Without a limit, the
    // nodes around listeners that are far apart would be tested against each other.
    constexpr double farthest = 500;
    const auto always = static_cast<float>(std::pow(reach.cells * NodeCell::size, 2));
    scratch.clear();
    for (std::uint32_t cell = 0; cell < cells.size(); ++cell) {
        const double squared = lengthSquared(cells[cell].centre - point);
        if (squared < farthest * farthest && !cells[cell].nodes.empty()) {
            const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(squared));
            scratch.push_back(std::uint64_t{bits} << 32U | cell);
        }
    }
    std::make_heap(scratch.begin(), scratch.end(), std::greater());
    std::size_t nodes = 0;
    std::size_t landmarks = 0;
    for (auto end = scratch.end(); end != scratch.begin(); --end) {
        const auto cell = static_cast<std::uint32_t>(scratch[0]);
        const auto squared = std::bit_cast<float>(static_cast<std::uint32_t>(scratch[0] >> 32U));
        const bool whole = nodes < reach.nodes || squared < always;
        if (!whole && landmarks >= reach.landmarks) {
            break;
        }
        nodes += cells[cell].nodes.size();
        landmarks += whole ? 0 : cells[cell].landmarks;
        visit(cell, whole);
        std::pop_heap(scratch.begin(), end, std::greater());
    }
}

EdgeGraph::History::History() {
    // Each history has its own range of revision numbers, so two histories are never confused.
    static std::atomic<std::uint64_t> histories{0};
    revision_ = ++histories << 32U;
}

void EdgeGraph::History::add(Vector<Bounds> revised) {
    constexpr std::size_t revisionsKept = 16;
    revised_.push_back(makeShared<Vector<Bounds>>(std::move(revised)));
    if (revised_.size() > revisionsKept) {
        revised_.erase(revised_.begin());
    }
    ++revision_;
}

bool EdgeGraph::History::touchesSince(std::uint64_t earlier, const Bounds& region) const {
    const auto touches = [&](const std::shared_ptr<const Vector<Bounds>>& revised) {
        return std::ranges::any_of(*revised, [&](const Bounds& b) { return b.overlaps(region); });
    };
    return earlier > revision_ || revision_ - earlier > revised_.size() ||
           std::ranges::any_of(
               std::span(revised_).last(static_cast<std::size_t>(revision_ - earlier)), touches);
}

} // namespace earshot::detail
