#include "game.h"

#include "clock.h"
#include "scene/timeline.h"

#include <glm/gtc/quaternion.hpp>

#include <chrono>
#include <thread>

namespace bench {

using earshot::scene::check;

Game::Game(const Workload& workload, const earshot::scene::PlayerOptions& options)
    : player_(workload.scene, options) {
    if (workload.walls.empty()) {
        return;
    }
    earshot::MaterialDef material;
    std::copy(wallLoss.begin(), wallLoss.end(), material.transmission_loss);
    earshot::MeshDef mesh;
    mesh.vertices = &workload.walls.front().x;
    mesh.vertex_count = static_cast<uint32_t>(workload.walls.size());
    mesh.triangle_count = mesh.vertex_count / 3;
    earshot::ObjectDef walls;
    EarshotObject id{};
    check(earshot_material_create(world(), &material, &walls.material));
    check(earshot_mesh_create(world(), &mesh, &walls.mesh));
    check(earshot_object_create(world(), &walls, &id));
}

void Game::settle() {
    idle();
    while (!isRefined()) {
        sleepUntil(wallClock() + timeOf(1));
        idle();
    }
    for (int frame = 0; timeOf(frame) < 1; ++frame) {
        idle();
    }
}

int Game::frameCount() const { return static_cast<int>(lastFrameOf(scene())); }

const std::vector<EarshotResult>& Game::readResults() {
    player_.getResults(0, results_);
    return results_;
}

earshot::Stats Game::stats() const {
    earshot::Stats stats;
    check(earshot_world_get_stats(world(), &stats));
    return stats;
}

bool Game::isRefined() const {
    // Asking for progress would start mapping air that nothing needs.
    if (!hasRoutedSources()) {
        return true;
    }
    earshot::Progress progress;
    check(earshot_world_get_progress(world(), &progress));
    return progress.refinement >= 1;
}

bool Game::hasRoutedSources() const {
    return std::any_of(scene().sources.begin(), scene().sources.end(),
                       [](const earshot::scene::Source& source) { return source.isRouted(); });
}

Soup Game::triangles() const {
    uint32_t count = 0;
    check(earshot_object_list(world(), nullptr, 0, &count));
    std::vector<EarshotObject> ids(count);
    check(earshot_object_list(world(), ids.data(), count, &count));
    Soup soup;
    for (const EarshotObject id : ids) {
        earshot::ObjectDef object;
        earshot::MeshDef mesh;
        check(earshot_object_get(world(), id, &object));
        check(earshot_object_get_mesh(world(), id, &mesh));
        const EarshotQuat& q = object.pose.rotation;
        const glm::dquat rotation = glm::normalize(glm::dquat(q.w, q.x, q.y, q.z));
        const size_t stride = mesh.vertex_stride == 0 ? 3 : mesh.vertex_stride / sizeof(float);
        for (uint32_t i = 0; object.enabled != 0 && i < 3 * mesh.triangle_count; ++i) {
            const float* vertex = mesh.vertices + stride * (mesh.indices ? mesh.indices[i] : i);
            const Point scaled = Point(vertex[0], vertex[1], vertex[2]) * toPoint(object.scale);
            soup.emplace_back(toPoint(object.pose.position) + rotation * scaled);
        }
    }
    return soup;
}

void sleepUntil(double wallTime) {
    std::this_thread::sleep_for(std::chrono::duration<double>(wallTime - wallClock()));
}

} // namespace bench
