#include "stage.h"

#include <cstdio>
#include <stdexcept>

namespace bench {
namespace {

earshot::WorldDef loggingWorld(bool deterministic) {
    earshot::WorldDef def;
    def.deterministic = deterministic ? 1 : 0;
    def.log = [](void*, int32_t, const char* message) { std::fprintf(stderr, "%s\n", message); };
    return def;
}

earshot::ObjectDef objectOf(EarshotMesh mesh, EarshotMaterial material, const EarshotPose& pose) {
    earshot::ObjectDef def;
    def.mesh = mesh;
    def.material = material;
    def.pose = pose;
    return def;
}

} // namespace

EarshotPose poseOf(Point place, double yaw) {
    return {toVec3(place),
            {0, static_cast<float>(std::sin(yaw / 2)), 0, static_cast<float>(std::cos(yaw / 2))}};
}

earshot::SourceDef Stage::routedSound(Point place) const {
    earshot::SourceDef def;
    def.pose = poseOf(place);
    def.occlusion_mode = EARSHOT_OCCLUSION_MULTI_RAY;
    def.pathing = 1;
    def.reflections = reflections ? 1 : 0;
    return def;
}

Stage::Stage(bool deterministic) : world(loggingWorld(deterministic)) { check(); }

EarshotMesh Stage::addMesh(const Triangles& triangles) {
    earshot::MeshDef def;
    def.vertices = &triangles.vertices.front().x;
    def.vertex_count = static_cast<uint32_t>(triangles.vertices.size());
    def.indices = triangles.indices.data();
    def.triangle_count = static_cast<uint32_t>(triangles.indices.size() / 3);
    return world.add(def);
}

EarshotObject Stage::addObject(EarshotMesh mesh, Point place, double yaw) {
    return world.add(objectOf(mesh, material, poseOf(place, yaw)));
}

EarshotObject Stage::addDoor(EarshotMesh mesh, Point hinge) {
    earshot::ObjectDef def = objectOf(mesh, material, poseOf(hinge));
    def.door = 1;
    return world.add(def);
}

void Stage::addListener(Point place) { listeners.push_back(world.addListener(toVec3(place))); }

void Stage::addSources(int count) {
    for (int i = 0; i < count; ++i) {
        homes.push_back(randomPlace());
        sources.push_back(world.add(routedSound(homes.back())));
    }
}

void Stage::removeNewestSources(int count) {
    for (int i = 0; i < count; ++i) {
        world.destroy(sources.back());
        sources.pop_back();
        homes.pop_back();
    }
}

double Stage::randomYaw() {
    constexpr double mostRadians = 6;
    return dice.between(0, mostRadians);
}

void Stage::act(int frame) {
    if (walk) {
        world.setPose(listeners.front(), poseOf(walk(secondsAt(frame))));
    }
    if (script) {
        script(frame);
    }
}

std::vector<EarshotResult> Stage::results() {
    std::vector<EarshotResult> all(listeners.size() * sources.size());
    for (size_t i = 0; i < listeners.size(); ++i) {
        world.results(listeners[i], sources.data(), static_cast<uint32_t>(sources.size()),
                      all.data() + i * sources.size());
    }
    check();
    return all;
}

void Stage::check() const {
    if (world.status() != EARSHOT_OK) {
        throw std::runtime_error(earshot_last_error());
    }
}

} // namespace bench
