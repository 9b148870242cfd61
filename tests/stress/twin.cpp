#include "stress/twin.h"

#include <cmath>
#include <cstdlib>
#include <map>
#include <thread>
#include <vector>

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
    explicit Twin(earshot::World& original) : world(freshDef(original)) {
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
        earshot::WorldDef def = original.def();
        def.deterministic = 1;
        def.threads = 1;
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

void comeToRest(earshot::World& world) {
    const bool waits = world.def().deterministic != 0;
    for (int quiet = 0, tries = 0; quiet < 60; ++tries) {
        ASSERT_LT(tries, 100'000) << "the air is never finished";
        world.update(0.1);
        const earshot::Progress progress = world.progress();
        const bool busy = progress.air < 1 || progress.refinement < 1;
        quiet = busy ? 0 : quiet + 1;
        if (!waits) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    }
}

double decibels(float gain) { return 20 * std::log10(gain + 1e-4); }

void compare(const EarshotResult& worn, const EarshotResult& fresh, Comparison& comparison) {
    ++comparison.results;
    EXPECT_EQ(worn.reflections, fresh.reflections);
    EXPECT_NEAR(worn.open_wet, fresh.open_wet, 1e-5);
    // A cone's gain follows the routes, and is then compared as a part of `dry`.
    if (worn.path_status == EARSHOT_PATH_OFF) {
        EXPECT_NEAR(worn.open_dry, fresh.open_dry, 1e-5);
    }
    EXPECT_NEAR(worn.ray_occlusion, fresh.ray_occlusion, 1e-3);
    EXPECT_NEAR(worn.ray_obstruction, fresh.ray_obstruction, 1e-3);
    // A listener in a wall keeps its last place in the air, and a fresh one has had none.
    if (worn.path_status == EARSHOT_PATH_IN_SOLID || fresh.path_status == EARSHOT_PATH_IN_SOLID) {
        return;
    }
    // A shift of the origin leaves edges sampled at other points, which can tip a choice of route.
    const auto routed = [](const EarshotResult& result) {
        return result.path_status == EARSHOT_PATH_FOUND ||
               result.path_status == EARSHOT_PATH_DIRECT;
    };
    const double louder = decibels(worn.dry[3]) - decibels(fresh.dry[3]);
    if (!routed(worn) || !routed(fresh)) {
        EXPECT_EQ(worn.path_status, fresh.path_status);
        EXPECT_NEAR(louder, 0, 1) << "with path status " << worn.path_status;
    } else if (std::abs(louder) > 1) {
        comparison.otherRoutes.push_back(std::to_string(louder) + " dB, by " +
                                         std::to_string(worn.path_length) + " m against " +
                                         std::to_string(fresh.path_length));
    }
}

} // namespace

void compareWithFresh(earshot::World& world, Comparison& comparison) {
    earshot::Settings settings = world.settings();
    settings.search_budget = 0;
    world.set(settings);
    comeToRest(world);
    Twin twin(world);
    comeToRest(twin.world);

    for (const EarshotListener listener : listed(world, earshot_listener_list)) {
        for (const EarshotSource source : listed(world, earshot_source_list)) {
            const earshot::Result worn = world.result(listener, source);
            const earshot::Result fresh = twin.world.result(twin.of(listener), twin.of(source));
            compare(worn, fresh, comparison);
        }
    }
    EXPECT_EQ(twin.world.status(), EARSHOT_OK) << earshot_last_error();
}

long numberFromEnvironment(const char* name, long otherwise) {
    const char* text = std::getenv(name);
    return text != nullptr ? std::strtol(text, nullptr, 10) : otherwise;
}
