#include "paths/search/door_gaps.h"

namespace earshot::detail {
namespace {

// A gap wider than this many metres loses too little to change which path is best.
constexpr double widestGap = 0.6;
// With a gap under this many metres, the door counts as shut, and a path pays the door's loss.
constexpr double shutGap = 0.03;
// A node covers this many metres of its edge in each direction, about half the spacing of nodes.
constexpr double nodeReach = 0.6;

// Records the gap from a node to a point, measured across the edge, if it loses more than `gap`.
void noteGap(const Body& door, const EdgeNode& node, const Vec3& point, NodeGap& gap) {
    const Vec3& along = node.edge.along;
    const double slide = glm::dot(point - node.point, along);
    const Vec3 across = point - node.point - along * slide;
    const double width = glm::length(across);
    if (std::abs(slide) > nodeReach || width < shutGap || width > widestGap) {
        return;
    }
    const NodeGap found = node.gapOf(Vec3f(across), width * lengthOfDoorAlong(door, along));
    gap = found.decibels > gap.decibels ? found : gap;
}

} // namespace

void addDoorGaps(const Body& door, const EdgeGraph& fixed, std::span<const EdgeNode> rim,
                 std::uint32_t firstOfRim, std::span<NodeGap> gaps) {
    constexpr double parallel = 0.95; // the cosine of 18 degrees
    const Bounds near = door.bounds.grown(widestGap);
    fixed.cellTree.any(near, [&](std::uint32_t cellIndex) {
        const NodeCell& cell = fixed.cells[cellIndex];
        for (std::size_t place = 0; place < cell.nodes.size(); ++place) {
            if (!near.contains(cell.centre + Vec3(cell.offsets[place]))) {
                continue;
            }
            const EdgeNode& node = fixed.nodes[cell.nodes[place]];
            noteGap(door, node, door.fromMesh(door.mesh->bounds().nearest(door.toMesh(node.point))),
                    gaps[cell.nodes[place]]);
            for (std::size_t own = 0; own < rim.size(); ++own) {
                if (std::abs(glm::dot(rim[own].edge.along, node.edge.along)) > parallel) {
                    noteGap(door, rim[own], node.point, gaps[firstOfRim + own]);
                }
            }
        }
        return false;
    });
}

} // namespace earshot::detail
