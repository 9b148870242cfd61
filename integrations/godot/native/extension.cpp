// The entry point of the GDExtension. Its classes serve the add-on's scripts, and are not for
// games.
#include "audio/playback.h"
#include "engine/native_class.h"
#include "world/grid_cells.h"
#include "world/native_world.h"

namespace earshot::godot {
namespace {

void registerClasses() {
    NativeClass<Playback>().method<&Playback::mixCount>("get_mix_count");
    NativeClass<SurroundEffect>().method<&SurroundEffect::attach>("attach");

    constexpr auto buses = &NativeWorld::buses;
    constexpr auto assets = &NativeWorld::assets;
    constexpr auto bodies = &NativeWorld::bodies;
    constexpr auto players = &NativeWorld::players;
    constexpr auto queries = &NativeWorld::queries;
    NativeClass<NativeWorld>()
        .method<&NativeWorld::configure>("configure")
        .method<&NativeWorld::setListener>("set_listener")
        .method<&NativeWorld::clearListener>("clear_listener")
        .method<&NativeWorld::update>("update")
        .method<&NativeWorld::airProgress>("get_air_progress")
        .method<&NativeWorld::stats>("get_stats")
        .method<buses, &Buses::open>("open_bus")
        .method<buses, &Buses::releaseStreams>("release_streams")
        .staticMethod<&Assets::presets>("get_presets")
        .staticMethod<&sortGridCells>("sort_grid_cells")
        .method<assets, &Assets::createMaterial>("material_create")
        .method<assets, &Assets::setMaterial>("material_set")
        .method<assets, &Assets::destroyMaterial>("material_destroy")
        .method<assets, &Assets::createMesh>("mesh_create")
        .method<assets, &Assets::destroyMesh>("mesh_destroy")
        .method<bodies, &Bodies::create>("body_create")
        .method<bodies, &Bodies::destroy>("body_destroy")
        .method<bodies, &Bodies::setInstances>("body_set_instances")
        .method<bodies, &Bodies::setOpenness>("body_set_openness")
        .method<players, &Players::create>("player_create")
        .method<players, &Players::destroy>("player_destroy")
        .method<players, &Players::configure>("player_configure")
        .method<players, &Players::setVolume>("player_set_volume")
        .method<players, &Players::setPitch>("player_set_pitch")
        .method<players, &Players::setBus>("player_set_bus")
        .method<players, &Players::setPaused>("player_set_paused")
        .method<players, &Players::play>("player_play")
        .method<players, &Players::stop>("player_stop")
        .method<players, &Players::playback>("player_get_playback")
        .method<players, &Players::takeFinished>("take_finished")
        .method<queries, &Queries::result>("player_get_result")
        .method<queries, &Queries::requestHearing>("request_hearing")
        .method<queries, &Queries::pollHearing>("poll_hearing")
        .method<queries, &Queries::requestRoute>("request_route")
        .method<queries, &Queries::pollRoute>("poll_route")
        .method<queries, &Queries::draw>("draw");
}

} // namespace
} // namespace earshot::godot

#ifdef _WIN32
#define EARSHOT_GODOT_EXPORT __declspec(dllexport)
#else
#define EARSHOT_GODOT_EXPORT __attribute__((visibility("default")))
#endif

extern "C" EARSHOT_GODOT_EXPORT GDExtensionBool
earshot_godot_init(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library,
                   GDExtensionInitialization* initialization) {
    using namespace earshot::godot;
    try {
        loadInterface(find, library);
    } catch (const std::exception& error) {
        if (api.printError != nullptr) {
            printError(error.what());
        }
        return 0;
    }
    initialization->minimum_initialization_level = GDEXTENSION_INITIALIZATION_SCENE;
    initialization->initialize = [](void*, GDExtensionInitializationLevel level) {
        if (level == GDEXTENSION_INITIALIZATION_SCENE) {
            registerClasses();
        }
    };
    initialization->deinitialize = [](void*, GDExtensionInitializationLevel) {};
    return 1;
}
