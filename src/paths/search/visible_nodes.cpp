#include "paths/search/visible_nodes.h"

#include <utility>

#include "base/prefetch.h"

namespace earshot::detail {

void VisibleNodes::scan(const EdgeGraph& graph, const Level& level, std::uint32_t layers,
                        const Vec3& point, Reach reach, bool nearby,
                        FunctionRef<bool(std::uint32_t, float)> matters, Scratch& scratch) {
    // In a wide open place there are enough ways out without chasing every far one.
    constexpr std::size_t mostToSpreadFrom = 96;
    if (++scratch.scan == 0) {
        scratch.testedIn.clear();
        scratch.scan = 1;
    }
    scratch.testedIn.resize(std::max(scratch.testedIn.size(), graph.nodes.size()));
    scratch.before.assign(seen_.begin(), nearby ? seen_.end() : seen_.begin());
    seen_.clear();
    revision_.reset();
    point_ = point;
    extent_ = {point, point};

    const Obstacles resting{.layers = layers, .moving = false, .ignored = {}};
    const auto test = [&](std::uint32_t index) {
        if (std::exchange(scratch.testedIn[index], scratch.scan) == scratch.scan) {
            return;
        }
        const EdgeNode& node = graph.nodes[index];
        const Vec3f leg(point - node.point);
        if (node.tangent(leg) && matters(index, glm::length(leg)) &&
            !level.blocked(point, node.position(), resting)) {
            seen_.push_back({index, glm::length(leg), node.angle(leg), node.tolerance});
            extent_.add(node.point);
            prefetch(graph.arcs(index).data(), graph.arcs(index).size_bytes());
        }
    };
    forCellsInReach(graph.cells, point, reach, scratch.cells, [&](std::uint32_t index, bool whole) {
        const NodeCell& cell = graph.cells[index];
        std::ranges::for_each_n(
            cell.nodes.begin(),
            static_cast<std::ptrdiff_t>(whole ? cell.nodes.size() : cell.landmarks), test);
    });
    for (const Seen& seen : scratch.before) {
        test(seen.node);
    }
    // A far node in sight is seen past a nearer edge, so the arc to it runs on the same way.
    for (std::size_t i = 0; i < std::min(seen_.size(), mostToSpreadFrom); ++i) {
        const Seen seen = seen_[i];
        for (const Arc& arc : graph.arcs(seen.node)) {
            if (std::abs(std::abs(seen.angle - arc.here * Arc::angleUnit) - 3.14159F) < 0.7F) {
                test(arc.to);
            }
        }
    }
    revision_ = graph.revision;
}

bool VisibleNodes::holdsFor(const EdgeGraph& graph) const {
    return revision_ &&
           (*revision_ == graph.revision ||
            (!seen_.empty() && !graph.revisedSince(*revision_, extent_.grown(2 * NodeCell::size))));
}

} // namespace earshot::detail
