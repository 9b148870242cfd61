#include "paths/graph/mesh_graphs.h"

#include <earshot/sources.h>

#include "base/memo.h"
#include "geometry/level_builder.h"

namespace earshot::detail {
namespace {

// About half a minute of one listener's searches.
constexpr std::uint64_t searchesKept = 128;
// When memory is short: one search by each listener.
constexpr std::uint64_t fewestSearchesKept = EARSHOT_MAX_LISTENERS;
// Even with the budget spent, a body gets the nodes of a few rooms.
constexpr std::size_t leastNodes = 256;
// Enough for the rims of a few leaves. The carving on them hides no way.
constexpr std::size_t mostDoorNodesInCell = 32;

// To four digits, so that a rotation's rounding does not make it another scale.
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

// A level of just that body's faces, as solids, with no turn and no shift.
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

std::shared_ptr<const EdgeGraph> MeshGraphs::find(const Body& body, Role role) {
    const std::uint64_t key = keyOf(body, role);
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(key);
    // A new mesh may have the address of one that has gone.
    if (found == entries_.end() || found->second.mesh.expired()) {
        return nullptr;
    }
    found->second.usedAt = searches_;
    return found->second.graph;
}

Steps MeshGraphs::build(const Body& body, Role role, std::shared_ptr<const EdgeGraph>& graph) {
    const std::shared_ptr<const Level> level = levelOf(body, role);
    GraphSettings settings;
    settings.crackWidth = settings_.crackWidth;
    {
        const std::lock_guard lock(mutex_);
        if (freeBytes() < settings_.memoryBudget / 2) {
            dropUnusedFor(fewestSearchesKept);
        }
        settings.memoryBudget = std::max(freeBytes(), leastNodes * GraphBuilder::bytesPerNode);
    }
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
    const std::size_t bytesPerNode =
        settings.linked ? GraphBuilder::bytesPerNode : 2 * sizeof(EdgeNode);
    entries_[keyOf(body, role)] = {body.mesh, graph, searches_, graph->nodes.size() * bytesPerNode};
    dropUnusedFor(searchesKept);
}

std::size_t MeshGraphs::freeBytes() const {
    std::size_t free = settings_.memoryBudget;
    for (const auto& [key, entry] : entries_) {
        free -= std::min(free, entry.bytes);
    }
    return free;
}

void MeshGraphs::dropUnusedFor(std::uint64_t searches) {
    std::erase_if(entries_, [&](const auto& entry) {
        return entry.second.mesh.expired() || searches_ - entry.second.usedAt > searches;
    });
    cutCount_ = static_cast<std::uint32_t>(std::ranges::count_if(
        entries_, [](const auto& entry) { return entry.second.graph->coverage.cut; }));
}

void MeshGraphs::age() {
    const std::lock_guard lock(mutex_);
    ++searches_;
    dropUnusedFor(searchesKept);
}

} // namespace earshot::detail
