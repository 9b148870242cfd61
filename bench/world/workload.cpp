#include "workload.h"

#include "raw_rays.h"
#include "scene/mesh_file.h"
#include "scene/scene_file.h"
#include "scene/timeline.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <numbers>

namespace bench {
namespace {

namespace scene = earshot::scene;

void follow(scene::Motion& motion, const Stroll& stroll) {
    motion.position = toVec3(stroll.from);
    if (stroll.from != stroll.to) {
        motion.keyframes.resize(2);
        motion.keyframes[0].position = toVec3(stroll.from);
        motion.keyframes[1].position = toVec3(stroll.to);
        motion.keyframes[1].time = walkSeconds;
    }
}

// Places in the air a metre above a level's upward faces.
class Floors {
public:
    explicit Floors(const Soup& soup) : soup_(soup), rays_(soup) {
        // Or a vast ground plane would draw every source away from the buildings on it.
        constexpr double mostWeight = 50;
        double total = 0;
        for (size_t i = 0; i < soup.size(); i += 3) {
            const Point normal = glm::cross(soup[i + 1] - soup[i], soup[i + 2] - soup[i]);
            total += normal.y > 0.9 * glm::length(normal) ? std::min(normal.y, mostWeight) : 0;
            weightUpTo_.push_back(total);
        }
        if (total == 0) {
            throw scene::Error("the level has no floor to place sources on");
        }
    }

    // Shorter than `metres` where the level has no room for that.
    Stroll stroll(double metres) {
        while (true) {
            const Point from = spot();
            const double turn = dice_.between(0, 2 * std::numbers::pi);
            const Point to = from + metres * Point(std::cos(turn), 0, std::sin(turn));
            if (metres < 0.01 || !rays_.blocked(from, to)) {
                return {from, to};
            }
            metres *= 0.99;
        }
    }

private:
    Point spot() {
        const double weight = dice_.between(0, weightUpTo_.back());
        const auto found = std::upper_bound(weightUpTo_.begin(), weightUpTo_.end(), weight);
        const glm::vec3* corner = &soup_[3 * (found - weightUpTo_.begin())];
        return Point(corner[0] + corner[1] + corner[2]) / 3.0 + Point(0, 1, 0);
    }

    const Soup& soup_;
    RawRays rays_;
    std::vector<double> weightUpTo_;
    Dice dice_;
};

Workload loadLevel(const std::string& path) {
    const scene::Mesh mesh = scene::loadMesh(path);
    Workload workload;
    for (const uint32_t index : mesh.indices) {
        const float* vertex = &mesh.vertices[3 * index];
        workload.walls.emplace_back(vertex[0], vertex[1], vertex[2]);
    }
    Floors floors = scene::within(path, [&] { return Floors(workload.walls); });
    const Stroll listener = floors.stroll(7.2);
    std::vector<Stroll> sources(1024);
    for (size_t i = 0; i < sources.size(); ++i) {
        sources[i] = floors.stroll(i % 10 == 0 ? 4 : 0);
    }
    workload.scene = routedScene(listener, sources);
    return workload;
}

} // namespace

scene::Scene routedScene(const Stroll& listener, const std::vector<Stroll>& sources) {
    scene::Scene made;
    made.duration = walkSeconds;
    follow(made.listeners.emplace_back(), listener);
    for (const Stroll& stroll : sources) {
        scene::Source& source = made.sources.emplace_back();
        source.occlusion.mode = EARSHOT_OCCLUSION_MULTI_RAY;
        source.pathing = true;
        follow(source, stroll);
    }
    return made;
}

Workload loadWorkload(const std::string& path) {
    if (scene::isMeshPath(path)) {
        return loadLevel(path);
    }
    Workload workload{scene::loadScene(path), {}};
    if (workload.scene.listeners.empty() || workload.scene.sources.empty()) {
        throw scene::Error(path + ": a benchmark needs a listener and a source");
    }
    if (lastFrameOf(workload.scene) < 2) {
        workload = withNothingMoving(std::move(workload));
    }
    return workload;
}

Workload withRaysOnly(Workload workload) {
    workload.scene.settings.occlusion_max_sync_distance = 500;
    for (scene::Source& source : workload.scene.sources) {
        source.pathing = source.reflections = false;
    }
    return workload;
}

Workload withReflections(Workload workload) {
    for (scene::Source& source : workload.scene.sources) {
        source.reflections = true;
    }
    return workload;
}

Workload withNothingMoving(Workload workload) {
    const auto stop = [](auto& things) {
        for (scene::Motion& thing : things) {
            thing.keyframes.resize(std::min<size_t>(thing.keyframes.size(), 1));
        }
    };
    stop(workload.scene.listeners);
    stop(workload.scene.sources);
    stop(workload.scene.objects);
    workload.scene.duration = walkSeconds;
    return workload;
}

} // namespace bench
