#include "paths/search/dynamic_edges.h"

#include "paths/graph/edge_finder.h"

namespace earshot::detail {
namespace {

constexpr double overlayRange = 60;
constexpr std::size_t mostBodies = 24;
constexpr std::size_t mostNodesOnBody = 32;
constexpr std::size_t mostFacesToRead = 2000;

// For a detailed mesh, the edges of its box mark the ways round it well enough.
void addBoxNodes(const Body& body, Vector<EdgeNode>& nodes) {
    const Bounds& box = body.mesh->bounds();
    for (int axis = 0; axis < 3; ++axis) {
        for (int corner = 0; corner < 4; ++corner) {
            Vec3 side(0);
            side[(axis + 1) % 3] = (corner & 1) != 0 ? 1 : -1;
            side[(axis + 2) % 3] = (corner & 2) != 0 ? 1 : -1;
            const Vec3 along = glm::normalize(body.linear[axis]);
            const Vec3 outward = glm::normalize(body.linear * side);
            EdgeNode node;
            node.point = body.position +
                         body.linear * ((box.min + box.max + side * (box.max - box.min)) / 2.0);
            node.outward = Vec3f(outward);
            node.across = Vec3f(glm::cross(along, outward));
            node.tolerance = 0.45F;
            node.line =
                static_cast<std::uint32_t>(body.id * 12 + static_cast<unsigned>(axis * 4 + corner));
            nodes.push_back(node);
        }
    }
}

Vector<EdgeNode> nodesOn(const Body& body, Doors doors, EdgeFinder& finder) {
    Vector<EdgeNode> found;
    if (body.mesh->faces().size() > mostFacesToRead) {
        if (body.moving || body.door) {
            addBoxNodes(body, found);
        }
        return found;
    }
    if (body.moving) {
        finder.add(body, Role::solid, body.bounds.grown(0.01));
    }
    if (doors == Doors::weigh) {
        finder.add(body, Role::passable, body.bounds.grown(0.01));
    }
    for (const EdgeFinder::Candidate& candidate : finder.takeCandidates()) {
        if (found.size() < mostNodesOnBody) {
            finder.admit(candidate, found);
        }
    }
    return found;
}

// A path over the top of a leaf would slide towards the hinge, and be pinched off under the
// lintel.
bool runsIntoFrame(const Level& level, const Obstacles& obstacles, const EdgeNode& node) {
    constexpr double inset = 0.02;
    const auto covered = [&](double t) {
        const Vec3 point = node.edge.origin + node.edge.along * t;
        return level.blocked(point + Vec3(node.outward) * 0.002,
                             point + Vec3(node.outward * node.standOff), obstacles);
    };
    return node.edge.length > 0 && (covered(inset) || covered(node.edge.length - inset));
}

} // namespace

float doorCostOf(const Level& level, std::uint32_t layers, Doors doors, const Vec3& from,
                 const Vec3& to) {
    constexpr float metresPerDecibel = 1;
    if (level.hasMovingSolids() &&
        level.blocked(from, to, {.layers = layers, .resting = false, .ignored = {}})) {
        return std::numeric_limits<float>::infinity();
    }
    const float energy =
        doors == Doors::weigh ? level.passage(from, to, layers, {}).energy[kilohertzBand] : 1;
    return energy < 1 ? -10 * metresPerDecibel * std::log10(std::max(energy, 1e-30F)) : 0;
}

DynamicEdges::DynamicEdges(const EdgeGraph& graph, const Level& level, std::uint32_t layers,
                           Doors doors, const Vec3& origin, const DynamicEdges* earlier)
    : levelVersion_(level.version()) {
    if (!level.hasMovingSolids() && doors == Doors::ignore) {
        return;
    }
    Vector<const Body*> bodies;
    level.forBodiesNear(Bounds{origin, origin}.grown(overlayRange), [&](const Body& body) {
        const auto has = [&](Role role) {
            return std::ranges::find(body.roles, role) != body.roles.end();
        };
        if ((body.layerBit & layers) != 0 &&
            ((body.moving && has(Role::solid)) || (doors == Doors::weigh && has(Role::passable)))) {
            bodies.push_back(&body);
        }
    });
    std::ranges::sort(bodies, {}, [&](const Body* body) {
        return std::pair(lengthSquared(body->bounds.nearest(origin) - origin), body->id);
    });
    bodies.resize(std::min(bodies.size(), mostBodies));

    const Obstacles all{
        .layers = layers, .doors = doors == Doors::weigh ? ~0ULL : 0, .ignored = {}};
    EdgeFinder finder(level, all, 0.2, EdgeNode::leastStandOff / 2);
    for (const Body* body : bodies) {
        const std::size_t begin = nodes_.size();
        if (const auto known = earlier != nullptr ? earlier->stillOn(*body, level) : std::nullopt) {
            nodes_.insert(nodes_.end(), known->begin(), known->end());
        } else {
            std::ranges::copy_if(nodesOn(*body, doors, finder), std::back_inserter(nodes_),
                                 [&](const EdgeNode& node) {
                                     return !body->door || !runsIntoFrame(level, all, node);
                                 });
        }
        runs_.push_back({body->id, begin, nodes_.size()});
    }
    link(graph, level, layers);
    for (auto& entry : arcs_) {
        sortByAngle(entry.second);
    }
}

std::optional<std::span<const EdgeNode>> DynamicEdges::stillOn(const Body& body,
                                                               const Level& level) const {
    const auto run = std::ranges::find(runs_, body.id, &Run::body);
    const Vec3 centre = (body.bounds.min + body.bounds.max) / 2.0;
    const double reach = glm::distance(centre, body.bounds.max) + 3 * EdgeNode::mostStandOff;
    if (run == runs_.end() || level.changedNear(centre, centre, reach, levelVersion_)) {
        return std::nullopt;
    }
    return nodes().subspan(run->begin, run->end - run->begin);
}

void DynamicEdges::link(const EdgeGraph& graph, const Level& level, std::uint32_t layers) {
    constexpr double farthestOfOwn = 20;
    const Obstacles resting{.layers = layers, .moving = false, .ignored = {}};
    const auto first = static_cast<std::uint32_t>(graph.nodes.size());
    Vector<std::uint64_t> scratch;
    for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
        const EdgeNode& node = nodes_[i];
        const auto join = [&](const EdgeNode& other, std::uint32_t index) {
            if (node.line != other.line && mayJoin(node, other) &&
                !level.blocked(node.position(), other.position(), resting)) {
                const auto [out, back] = arcsBetween(node, first + i, other, index);
                arcs_[first + i].push_back(out);
                arcs_[index].push_back(back);
            }
        };
        for (std::uint32_t j = 0; j < i; ++j) {
            if (lengthSquared(nodes_[j].point - node.point) < farthestOfOwn * farthestOfOwn) {
                join(nodes_[j], first + j);
            }
        }
        forCellsInReach(graph.cells, node.point, {100, 0}, scratch, [&](std::uint32_t cell, bool) {
            for (const std::uint32_t index : graph.cells[cell].nodes) {
                join(graph.nodes[index], index);
            }
        });
    }
}

std::span<const Arc> DynamicEdges::arcs(std::uint32_t node) const {
    const auto found = arcs_.empty() ? arcs_.end() : arcs_.find(node);
    return found == arcs_.end() ? std::span<const Arc>() : found->second;
}

} // namespace earshot::detail
