#include "paths/track/path_seed.h"

namespace earshot::detail {
namespace {

// Returns the node moved to its edge's current pose.
EdgeNode placedNow(EdgeNode node, const Level& then, const PathContext& context) {
    constexpr double sameEdge = 1e-3; // metres, or radians
    const Body* body = context.level->find(node.edge.body);
    const Body* before = &then == context.level.get() ? body : then.find(node.edge.body);
    if (body != nullptr && before != nullptr && !body->liesAs(*before)) {
        const Mat3 turn = body->linear * before->inverse;
        node = node.moved(turn, body->position - turn * before->position);
    }
    const std::optional<Edge> edge =
        body != nullptr ? node.edge.on(*body, context.settings.layers) : std::nullopt;
    // The graph may be older than the search, so its edge may no longer match the body's.
    if (edge && lengthSquared(edge->origin - node.edge.origin) +
                        lengthSquared(edge->along - node.edge.along) <
                    sameEdge * sameEdge) {
        node.edge = *edge;
    } else {
        node.edge.length = 0;
    }
    return node;
}

Bend bendAt(const EdgeNode& node, const Vec3& before, const Vec3& after) {
    if (node.edge.length == 0) {
        return Bend::loose(node.position());
    }
    Bend bend;
    bend.edge = node.edge;
    bend.t = glm::dot(node.point - node.edge.origin, node.edge.along);
    bend.at = bend.onEdge() + Vec3(node.outward) * static_cast<double>(node.edge.gap);
    const Vec3 travel = towards(before, node.position()) + towards(node.position(), after);
    bend.side = glm::dot(Vec3(node.across), travel) > 0 ? -1 : 1;
    return bend;
}

} // namespace

void PathSeed::trace(const SearchRequest& request, const ShortestPathTree& tree,
                     std::uint32_t label) {
    const SearchGraph& graph = tree.graph();
    const PathEnds& ends = request.ends;
    nodes.clear();
    for (std::uint32_t at = label; at != ShortestPathTree::none; at = tree.label(at).parent) {
        nodes.push_back(placedNow(graph.node(tree.label(at).node), graph.level(), request.context));
    }
    chain.assign(1, Bend::loose(ends.source));
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const Vec3 before = i == 0 ? ends.source : nodes[i - 1].position();
        const Vec3 after = i + 1 == nodes.size() ? ends.listener : nodes[i + 1].position();
        chain.push_back(bendAt(nodes[i], before, after));
    }
    chain.push_back(Bend::loose(ends.listener));
}

void PathSeed::appendNodes(std::size_t first, Chain& path) const {
    for (const EdgeNode& node : std::span(nodes).subspan(first)) {
        path.push_back(Bend::loose(node.position()));
    }
}

// Works backwards, so that inserted bends do not shift the remaining indices.
void PathSeed::moveOntoEdges(std::size_t first, std::size_t at, Chain& path,
                             PathShortener& shortener) const {
    for (std::size_t i = nodes.size(); i > first; --i) {
        if (chain[i].held()) {
            shortener.move(path, at + i - 1 - first, chain[i], false);
        }
    }
}

void addDoorsOfWay(const SearchRequest& request, const ShortestPathTree& tree, std::uint32_t label,
                   DoorTally& doors) {
    Vec3 from = request.sourceThen();
    for (std::uint32_t at = label; at != ShortestPathTree::none; at = tree.label(at).parent) {
        const Vec3 to = tree.graph().node(tree.label(at).node).position();
        doors.addLeg(std::exchange(from, to), to);
    }
    doors.addLeg(from, request.origin.snapshot->origin().world);
}

void traceFlood(const SearchRequest& request, const AirEntries& entries, Vector<Vec3>& corners,
                Chain& chain) {
    corners.assign(1, request.ends.source);
    request.origin.flood->trace(request.ends.source, entries, corners);
    for (const CarriedPoint& corner : request.origin.trailFromFlood) {
        corners.push_back(corner.in(*request.context.level));
    }
    corners.push_back(request.ends.listener);

    // Most corners are only portals between boxes. From each kept corner, skip to the farthest
    // visible corner, found by doubling the step and then halving it.
    CollisionContext& collision = request.shortener.collision;
    collision.obstacles = request.context.solids();
    chain.assign(1, Bend::loose(corners[0]));
    for (std::size_t from = 0; from + 1 < corners.size();) {
        const auto sees = [&](std::size_t to) {
            return to < corners.size() && !collision.blocked(corners[from], corners[to]);
        };
        std::size_t to = from + 1;
        std::size_t leap = 1;
        for (; sees(to + leap); leap *= 2) {
            to += leap;
        }
        for (leap /= 2; leap > 0; leap /= 2) {
            to += sees(to + leap) ? leap : 0;
        }
        chain.push_back(Bend::loose(corners[to]));
        from = to;
    }
}

} // namespace earshot::detail
