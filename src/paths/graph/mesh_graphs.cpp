#include "paths/graph/mesh_graphs.h"

#include "base/memo.h"
#include "base/sort.h"
#include "geometry/level_builder.h"

namespace earshot::detail {
namespace {

// An unused graph is kept for this many searches: about half a minute with one listener.
constexpr std::uint64_t searchesKept = 128;
// However small its share of the memory, a body gets enough nodes for a few rooms.
constexpr std::size_t leastNodes = 256;
// This is enough for the rims of a few door leaves. Carved detail on a door affects no path.
constexpr std::size_t mostDoorNodesInCell = 32;

// Returns the body's scale rounded to 16 bits, so that rounding in a rotation does not change it.
Vec3 scaleOf(const Body& body) {
    Vec3 scale(0);
    for (int axis = 0; axis < 3; ++axis) {
        int exponent = 0;
        const double digits = std::frexp(glm::length(body.linear[axis]), &exponent);
        scale[axis] = std::ldexp(std::round(digits * 0x1p16) / 0x1p16, exponent);
    }
    scale.x *= body.mirrored ? -1 : 1;
    return scale;
}

std::uint64_t keyOf(const Body& body, Role role) {
    const Vec3 scale = scaleOf(body);
    std::uint64_t key = hashOf(reinterpret_cast<std::uintptr_t>(body.mesh.get()),
                               {scale.x, scale.y, scale.z, static_cast<double>(role)});
    for (const std::uint16_t slot : body.mesh->usedSlots()) {
        key = scramble(key + (body.roles[slot] == role ? 1 : 2));
    }
    return key;
}

// Estimates area as the squared diagonal, since a building's node count grows roughly with that.
double areaOf(const Body& body) {
    return lengthSquared((body.mesh->bounds().max - body.mesh->bounds().min) * scaleOf(body));
}

// Builds a level that holds only the body's faces of one role, as solids, in the graph's frame.
std::shared_ptr<const Level> levelOf(const Body& body, Role role) {
    ObjectState state;
    state.mesh = body.mesh;
    const Vec3 scale = scaleOf(body);
    state.linear = Mat3(scale.x, 0, 0, 0, scale.y, 0, 0, 0, scale.z);
    state.materials.resize(body.roles.size());
    for (std::size_t slot = 0; slot < body.roles.size(); ++slot) {
        state.materials[slot].obstruction = body.roles[slot] == role ? 1 : 0;
    }
    LevelBuilder builder;
    builder.set(1, std::move(state));
    return builder.commit(0);
}

} // namespace

Mat3 MeshGraphs::rotationOf(const Body& body) {
    const Vec3 scale = scaleOf(body);
    return {body.linear[0] / scale.x, body.linear[1] / scale.y, body.linear[2] / scale.z};
}

double MeshGraphs::totalAreaOf(const Level& level, std::uint32_t layers) {
    Vector<std::pair<double, std::uint64_t>> areas;
    level.anyObstacleNear({Vec3(-infinity), Vec3(infinity)},
                          {.layers = layers, .resting = false, .slim = false},
                          [&](const Body& body, Role role) {
                              areas.emplace_back(areaOf(body), keyOf(body, role));
                              return false;
                          });
    // Bodies that share a graph count once.
    sortItems(areas);
    areas.erase(std::unique(areas.begin(), areas.end()), areas.end());
    double total = 0;
    for (const auto& [area, key] : areas) {
        total += area;
    }
    return total;
}

// The limit depends only on the level, never on which graphs were built first. Shares are rounded
// to powers of two, so that they seldom change as other bodies start and stop moving.
std::size_t MeshGraphs::mostNodesFor(const Body& body, Role role, double totalArea) const {
    const double share = role == Role::solid && areaOf(body) < totalArea
                             ? std::exp2(std::round(std::log2(areaOf(body) / totalArea)))
                             : 1;
    const std::size_t allNodes = settings_.memoryBudget / GraphBuilder::bytesPerNode;
    return std::max(leastNodes, static_cast<std::size_t>(share * static_cast<double>(allNodes)));
}

std::shared_ptr<const EdgeGraph> MeshGraphs::find(const Body& body, Role role, double totalArea) {
    const std::uint64_t key = keyOf(body, role);
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(key);
    // A new mesh may have the same address as a destroyed mesh.
    if (found == entries_.end() || found->second.mesh.expired()) {
        return nullptr;
    }
    const std::size_t mostNodes = mostNodesFor(body, role, totalArea);
    const EdgeGraph::Coverage& coverage = found->second.graph->coverage;
    if (found->second.mostNodes != mostNodes && (coverage.cut || coverage.size > mostNodes)) {
        return nullptr;
    }
    found->second.usedAt = searches_;
    return found->second.graph;
}

Steps MeshGraphs::build(const Body& body, Role role, double totalArea,
                        std::shared_ptr<const EdgeGraph>& graph) {
    const std::shared_ptr<const Level> level = levelOf(body, role);
    GraphSettings settings;
    settings.crackWidth = settings_.crackWidth;
    const std::size_t mostNodes = mostNodesFor(body, role, totalArea);
    settings.memoryBudget = mostNodes * GraphBuilder::bytesPerNode;
    settings.linked = role == Role::solid;
    settings.mostNodesInCell = settings.linked ? settings.mostNodesInCell : mostDoorNodesInCell;
    GraphBuilder builder(settings);
    MapFocus focus;
    focus.points.push_back(body.mesh->bounds().centre() * scaleOf(body));
    focus.reach = infinity;
    const GraphBuilder::Allowance unlimited;
    co_yield builder.update(*level, focus, unlimited);
    graph = builder.takeSnapshot();

    const std::lock_guard lock(mutex_);
    entries_[keyOf(body, role)] = {body.mesh, graph, searches_, mostNodes};
    dropUnused();
}

void MeshGraphs::dropUnused() {
    std::erase_if(entries_, [&](const auto& entry) {
        return entry.second.mesh.expired() || searches_ - entry.second.usedAt > searchesKept;
    });
    cutCount_ = static_cast<std::uint32_t>(std::ranges::count_if(
        entries_, [](const auto& entry) { return entry.second.graph->coverage.cut; }));
}

void MeshGraphs::age() {
    const std::lock_guard lock(mutex_);
    ++searches_;
    dropUnused();
}

} // namespace earshot::detail
