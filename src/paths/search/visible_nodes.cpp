#include "paths/search/visible_nodes.h"

#include <utility>

#include "geometry/sight_tester.h"

namespace earshot::detail {

std::uint32_t VisibleNodes::scan(const EdgeGraph& graph, const Level& level, std::uint32_t layers,
                                 const Vec3& point, Reach reach, bool nearby,
                                 FunctionRef<bool(std::uint32_t, float)> matters,
                                 Scratch& scratch) {
    // In a wide open space the first nodes give enough paths, so only their arcs are followed.
    constexpr std::size_t mostToSpreadFrom = 96;
    constexpr float straightOn = 0.7F; // radians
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

    SightTester sight(level, Obstacles::mapped(layers), point);
    const auto test = [&](std::uint32_t index) {
        if (std::exchange(scratch.testedIn[index], scratch.scan) == scratch.scan) {
            return;
        }
        const EdgeNode& node = graph.nodes[index];
        const Vec3f leg(point - node.point);
        if (node.tangent(leg) && matters(index, glm::length(leg)) && sight.sees(node.position())) {
            seen_.push_back(SeenNode::of(index, node, point));
            extent_.add(node.point);
            prefetchHeldArcs(graph.arcs[index], seen_.back().angle);
        }
    };
    forCellsInReach(graph.cells, point, reach, scratch.cells, [&](std::uint32_t index, bool whole) {
        const NodeCell& cell = graph.cells[index];
        const Vec3f toCentre(cell.centre - point);
        for (std::size_t place = 0; place < (whole ? cell.nodes.size() : cell.landmarks); ++place) {
            if (sight.inShadow(toCentre + cell.sightOffsets[place])) {
                scratch.testedIn[cell.nodes[place]] = scratch.scan;
            } else {
                test(cell.nodes[place]);
            }
        }
    });
    for (const SeenNode& seen : scratch.before) {
        test(seen.node);
    }
    // A distant visible node is seen past a nearer edge, so follow arcs that continue the sight
    // line.
    for (std::size_t i = 0; i < std::min(seen_.size(), mostToSpreadFrom); ++i) {
        const SeenNode seen = seen_[i];
        forHeldArcs(graph.arcs[seen.node], seen.angle, straightOn, [&](const Arc& arc) {
            const float turn =
                std::abs(seen.angle - arc.here * Arc::angleUnit) - std::numbers::pi_v<float>;
            if (turn < straightOn) {
                test(arc.to);
            }
        });
    }
    revision_ = scannedAt_ = graph.history.revision();
    return sight.rays();
}

bool VisibleNodes::holdsFor(const EdgeGraph& graph) const {
    if (revision_ && *revision_ != graph.history.revision()) {
        const bool untouched = !seen_.empty() && !graph.history.touchesSince(
                                                     *revision_, extent_.grown(NodeCell::size));
        revision_ = untouched ? std::optional(graph.history.revision()) : std::nullopt;
    }
    return revision_.has_value();
}

} // namespace earshot::detail
