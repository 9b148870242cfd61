#include "world/ambience/visible_area_nodes.h"

namespace earshot::detail {

bool VisibleAreaNodes::seesArea(AreaView& view, const EdgeNode& node) {
    const Vec3 from = node.position();
    const std::optional<Vec3> point = view.inSight(from, view.shape().nearest(from));
    return point && view.sounds(*point, from);
}

std::span<const std::uint32_t> VisibleAreaNodes::of(const EdgeGraph& graph, std::uint32_t cell,
                                                    AreaView& mapped) {
    cells_.resize(graph.cells.size());
    Cell& kept = cells_[cell];
    const NodeCell& nodes = graph.cells[cell];
    const auto isTouched = [&](std::uint64_t since) {
        Bounds rays = Bounds::spanning(nodes.centre, mapped.shape().nearest(nodes.centre));
        rays.max.y = std::max(rays.max.y, mapped.traits().outdoors ? mapped.ceiling() : -infinity);
        return graph.history.touchesSince(since, rays.grown(NodeCell::size));
    };
    const std::uint64_t revision = graph.history.revision();
    if (!kept.revision || kept.centre != nodes.centre ||
        (*kept.revision != revision && isTouched(*kept.revision))) {
        kept.revision.reset(); // stays unset if memory runs out below
        kept.nodes.clear();
        for (const std::uint32_t node : nodes.nodes) {
            if (seesArea(mapped, graph.nodes[node])) {
                kept.nodes.push_back(node);
            }
        }
    }
    kept.centre = nodes.centre;
    kept.revision = revision;
    return kept.nodes;
}

} // namespace earshot::detail
