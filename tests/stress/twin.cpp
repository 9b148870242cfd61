#include "stress/twin.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <sstream>
#include <thread>
#include <vector>

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <gtest/gtest.h>

namespace {

template <class Id>
std::vector<Id> listed(earshot::World& world,
                       EarshotStatus (*list)(const EarshotWorld*, Id*, uint32_t, uint32_t*)) {
    std::uint32_t count = 0;
    list(world.get(), nullptr, 0, &count);
    std::vector<Id> ids(count);
    list(world.get(), ids.data(), count, &count);
    return ids;
}

class Twin {
public:
    Twin(earshot::World& original, const EarshotVec3& origin) : world(freshDef(original)) {
        // Edges are sampled on a grid that is fixed to the first origin, so the level must lie on
        // it as the original's does.
        world.shiftOrigin(origin);
        world.set(original.settings());
        world.set(original.volume());
        for (const EarshotMaterial id : listed(original, earshot_material_list)) {
            ids_[id.id] = world.add(original.def(id)).id;
        }
        for (const EarshotObject id : listed(original, earshot_object_list)) {
            copyObject(original, id);
        }
        for (const EarshotListener id : listed(original, earshot_listener_list)) {
            ids_[id.id] = world.add(original.def(id)).id;
        }
        for (const EarshotSource id : listed(original, earshot_source_list)) {
            earshot::SourceDef def = original.def(id);
            const std::vector<EarshotObject> ignore = of(def.ignore, def.ignore_count);
            def.ignore = ignore.data();
            def.anchor = of(def.anchor);
            ids_[id.id] = world.add(def).id;
        }
    }

    template <class Id> Id of(Id original) { return {ids_[original.id]}; }

    earshot::World world;

private:
    static earshot::WorldDef freshDef(earshot::World& original) {
        earshot::WorldDef def;
        def.handedness = original.def().handedness;
        def.deterministic = 1;
        return def;
    }

    template <class Id> std::vector<Id> of(const Id* originals, std::uint32_t count) {
        std::vector<Id> twins(count);
        for (std::uint32_t index = 0; index < count; ++index) {
            twins[index] = of(originals[index]);
        }
        return twins;
    }

    void copyObject(earshot::World& original, EarshotObject id) {
        earshot::MeshDef mesh;
        earshot_object_get_mesh(original.get(), id, &mesh);
        const std::vector<EarshotMaterial> materials = of(mesh.materials, mesh.material_count);
        mesh.materials = materials.data();
        earshot::ObjectDef def = original.def(id);
        def.mesh = world.add(mesh);
        def.material = of(def.material);
        ids_[id.id] = world.add(def).id;
    }

    std::map<std::uint64_t, std::uint64_t> ids_;
};

// Plays until the maps are finished, and then for some seconds in which every glide ends.
void comeToRest(earshot::World& world, const std::function<void()>& runJobs) {
    const earshot::WorldDef def = world.def();
    const bool threaded =
        def.deterministic == 0 && def.submit == nullptr && def.background_slice == 0;
    for (int quiet = 0, tries = 0; quiet < 60; ++tries) {
        ASSERT_LT(tries, 100'000) << "work is still put off, or the maps are never finished";
        world.update(0.1);
        runJobs();
        const earshot::Progress progress = world.progress();
        const earshot::Stats stats = world.stats();
        const bool busy = progress.air < 1 || progress.refinement < 1 ||
                          stats.deferred_rays + stats.deferred_searches > 0;
        quiet = busy ? 0 : quiet + 1;
        if (threaded) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    }
}

bool isInBox(earshot::World& world, EarshotObject object, const EarshotVec3& point) {
    constexpr std::uint32_t trianglesOfBox = 12;
    const earshot::ObjectDef def = world.def(object);
    earshot::MeshDef mesh;
    earshot_object_get_mesh(world.get(), object, &mesh);
    if (mesh.triangle_count != trianglesOfBox) {
        return false;
    }
    const auto vectorOf = [](const EarshotVec3& v) { return glm::dvec3(v.x, v.y, v.z); };
    const auto [x, y, z, w] = def.pose.rotation;
    const glm::dvec3 local = (vectorOf(point) - vectorOf(def.pose.position)) *
                             glm::normalize(glm::dquat(w, x, y, z)) / vectorOf(def.scale);
    glm::dvec3 least(HUGE_VAL);
    glm::dvec3 greatest(-HUGE_VAL);
    for (std::size_t index = 0; index < mesh.vertex_count; ++index) {
        const glm::dvec3 vertex(glm::make_vec3(mesh.vertices + 3 * index));
        least = glm::min(least, vertex);
        greatest = glm::max(greatest, vertex);
    }
    return glm::clamp(local, least, greatest) == local;
}

// A listener who walks into a solid keeps its last place in the air on purpose. Where solids
// overlap, a point is not judged again when the other one comes or goes. A jump ends both.
bool resettleWhatIsBuried(earshot::World& world) {
    const std::vector objects = listed(world, earshot_object_list);
    bool any = false;
    const auto resettleIfBuried = [&](auto id, const EarshotVec3& place) {
        if (std::ranges::any_of(objects,
                                [&](auto object) { return isInBox(world, object, place); })) {
            any = world.setPose(id, world.def(id).pose, EARSHOT_MOVE_TELEPORT);
        }
    };
    for (const EarshotListener listener : listed(world, earshot_listener_list)) {
        resettleIfBuried(listener, world.def(listener).pose.position);
        for (const EarshotSource source : listed(world, earshot_source_list)) {
            resettleIfBuried(source, world.result(listener, source).position);
        }
    }
    return any;
}

// What is left out of a map that does not fit depends on what was mapped before.
bool isOverBudget(earshot::World& world) {
    const earshot::Stats stats = world.stats();
    return stats.cut_graphs + stats.omitted_reverb_tiles > 0 ||
           world.progress().voxel_size > 1.01F * world.volume().voxel_size;
}

// Writes a line for each field that differs.
void compare(const EarshotResult& worn, const EarshotResult& fresh, bool comparesReverb,
             std::ostream& differences) {
    const auto expectNear = [&](const char* name, float a, float b, double tolerance) {
        if (!(std::abs(a - b) <= tolerance)) {
            differences << name << " is " << a << ", against " << b
                        << " in a fresh world, at x = " << fresh.position.x
                        << " from x = " << fresh.listener_position.x << "\n";
        }
    };
    const auto expectGain = [&](const char* name, float a, float b, double decibels, double floor) {
        expectNear(name, a, b, (std::pow(10, decibels / 20) - 1) * std::min(a, b) + floor);
    };
    // A path is tightened to within a millimetre or so, and what is 20 dB down may be left out.
    constexpr double dryDecibels = 0.25;
    constexpr double silence = 1e-4;
    // A tile of the reverb's map is kept while only a few of its rays would change.
    constexpr double reverbDecibels = 1.5;
    const double faintReverb = 0.03 * fresh.open_wet + silence;

    expectNear("path_status", static_cast<float>(worn.path_status),
               static_cast<float>(fresh.path_status), 0);
    expectNear("ray_occlusion", worn.ray_occlusion, fresh.ray_occlusion, 1e-3);
    expectNear("ray_obstruction", worn.ray_obstruction, fresh.ray_obstruction, 1e-3);
    expectNear("open_wet", worn.open_wet, fresh.open_wet, 1e-5);
    EXPECT_EQ(worn.reflections, fresh.reflections);
    // A cone's gain follows the paths, and is then compared as a part of `dry`.
    if (fresh.path_status == EARSHOT_PATH_OFF) {
        expectNear("open_dry", worn.open_dry, fresh.open_dry, 1e-5);
    }
    for (std::size_t band = 0; band < EARSHOT_BAND_COUNT; ++band) {
        expectGain("dry", worn.dry[band], fresh.dry[band], dryDecibels, silence);
        if (fresh.reflections == 0) {
            expectGain("wet", worn.wet[band], fresh.wet[band], dryDecibels, silence);
        } else if (comparesReverb) {
            expectGain("reflected wet", worn.wet[band], fresh.wet[band], reverbDecibels,
                       faintReverb);
        }
    }
}

} // namespace

std::size_t compareWithFresh(earshot::World& world, const History& history) {
    const auto rest = [&] { comeToRest(world, history.runJobs); };
    rest();
    if (resettleWhatIsBuried(world)) {
        rest();
    }
    Twin twin(world, history.origin);
    comeToRest(twin.world, [] {});
    if (isOverBudget(world) || isOverBudget(twin.world)) {
        earshot::Volume volume = world.volume();
        volume.memory_budget = earshot::Volume().memory_budget;
        world.set(volume);
        twin.world.set(volume);
        rest();
        comeToRest(twin.world, [] {});
    }

    const std::vector listeners = listed(world, earshot_listener_list);
    const std::vector sources = listed(world, earshot_source_list);
    const auto differences = [&] {
        std::ostringstream text;
        for (const EarshotListener listener : listeners) {
            for (const EarshotSource source : sources) {
                compare(world.result(listener, source),
                        twin.world.result(twin.of(listener), twin.of(source)), !history.solidsMoved,
                        text);
            }
        }
        return text.str();
    };
    // The API does not say when the last background search has ended, so where that depends on the
    // machine's speed, wait longer. A stale result never recovers, so waiting cannot hide one.
    const bool timed = world.def().deterministic == 0 && world.def().submit == nullptr;
    for (int round = 0; timed && round < 100 && !differences().empty(); ++round) {
        rest();
    }
    EXPECT_EQ(differences(), "");
    EXPECT_EQ(twin.world.status(), EARSHOT_OK) << earshot_last_error();
    return listeners.size() * sources.size();
}

long numberFromEnvironment(const char* name, long otherwise) {
    const char* text = std::getenv(name);
    return text != nullptr ? std::strtol(text, nullptr, 10) : otherwise;
}
