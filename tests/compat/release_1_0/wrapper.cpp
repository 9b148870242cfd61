// Frozen: a game that calls all of release 1.0's C++ wrapper.

// A game may declare the classes ahead of the header.
namespace earshot {
class World;
class Renderer;
} // namespace earshot

#include <cstring>
#include <earshot/render.hpp>
#include <initializer_list>

#include "../check.h"

namespace {

// Each of these would stop compiling if its method gained an overload.
[[maybe_unused]] constexpr auto pollMethod = &earshot::World::poll;
[[maybe_unused]] constexpr auto cancelMethod = &earshot::World::cancel;
[[maybe_unused]] constexpr auto hearMethod = &earshot::World::hear;
[[maybe_unused]] constexpr auto processMethod = &earshot::Renderer::process;

EarshotPose at(double x, double y, double z) { return {{x, y, z}, {0, 0, 0, 1}}; }

// No smoothing and no air absorption. The listener is at the origin, and the source 4 m along X.
struct Game {
    Game() {
        earshot::WorldDef exact;
        exact.deterministic = 1;
        world = earshot::World(exact);
        earshot::Settings settings;
        settings.smoothing_time = 0;
        settings.air_absorption = 0;
        CHECK(world.set(settings));
        listener = world.addListener({0, 0, 0});
        earshot::SourceDef radio;
        radio.name = "radio";
        radio.pose = at(4, 0, 0);
        radio.occlusion_mode = EARSHOT_OCCLUSION_SINGLE_RAY;
        source = world.add(radio);
    }

    earshot::Result next() {
        CHECK(world.update(1 / 60.0));
        const earshot::Result heard = world.result(listener, source);
        OK(world.status());
        return heard;
    }

    earshot::World world;
    EarshotListener listener{};
    EarshotSource source{};
};

void useOwnershipAndErrors() {
    earshot::World first;
    EarshotWorld* const handle = first.get();
    earshot::World world(std::move(first));
    CHECK(handle != nullptr && world.get() == handle && world.def().units_per_metre == 1);
    CHECK(!world.destroy(EarshotSource{}) && world.addMaterial("no such material").id == 0);
    CHECK(world.status() == EARSHOT_INVALID_ID && world.takeStatus() == EARSHOT_INVALID_ID);
    OK(world.status());
    CHECK(!world.cancel({}));
}

void useSourcesAndListeners() {
    Game game;
    earshot::World& world = game.world;
    CHECK(world.settings().smoothing_time == 0);
    NEAR(game.next().dry[4], 1 / 4.0, 1e-6);
    CHECK(world.setPose(game.source, at(8, 0, 0)));
    CHECK(world.setPose(game.listener, at(3, 0, 0), EARSHOT_MOVE_TELEPORT));
    NEAR(game.next().dry[4], 1 / 5.0, 1e-6);
    CHECK(world.shiftOrigin({3, 0, 0}));
    const EarshotPose far = at(10, 0, 0);
    CHECK(world.setPoses(&game.source, &far, 1));

    earshot::Attenuation steep;
    steep.model = EARSHOT_MODEL_EXPONENTIAL;
    steep.rolloff = 2;
    earshot::SourceDef sound = world.def(game.source);
    sound.attenuation = &steep;
    CHECK(world.set(game.source, sound));
    NEAR(game.next().dry[4], 1 / 100.0, 1e-6);

    earshot::ListenerDef head = world.def(game.listener);
    head.pose.rotation = {0, 1, 0, 0}; // half a turn
    CHECK(world.set(game.listener, head));
    NEAR(game.next().local.x, -1, 1e-6);

    earshot::Shape ball;
    ball.kind = EARSHOT_SHAPE_SPHERE;
    ball.radius = 8;
    earshot::EnvironmentDef hall;
    hall.shape = &ball;
    const EarshotEnvironment environment = world.add(hall);
    hall = world.def(environment);
    hall.decay_time = 3;
    CHECK(world.set(environment, hall));
    const EarshotSend send = game.next().sends[0];
    NEAR(send.amount, 1 - 2 / 5.0, 1e-6);
    CHECK(send.decay_time == 3 && world.destroy(environment));

    const EarshotListener second = world.add(earshot::ListenerDef());
    CHECK(world.setPlaying(game.source, false) && game.next().dry[4] == 0);
    EarshotResult results[2];
    results[1].size = 12345;
    CHECK(world.results(second, &game.source, 1, results));
    CHECK(results[0].distance == 10 && results[1].size == 12345);
    CHECK(world.surroundings(second).openness == 1);
    CHECK(world.destroy(second) && world.destroy(game.source));
}

void useMaterialsAndObjects() {
    Game game;
    earshot::World& world = game.world;
    for (const char* preset : {"thin_concrete",  "concrete",      "concrete_floor",
                               "concrete_block", "brick",         "thick_brick",
                               "plasterboard",   "drywall",       "insulated_drywall",
                               "glass",          "thick_glass",   "double_glazing",
                               "hollow_door",    "wood_door",     "metal_door",
                               "sheet_metal",    "steel",         "plywood",
                               "wood",           "vinyl_curtain", "curtain"}) {
        CHECK(world.addMaterial(preset).id != 0);
    }
    CHECK(world.def(world.addMaterial("brick")).transmission_loss[4] > 30);
    earshot::MaterialDef cloth;
    cloth.obstruction = 0.5F;
    const EarshotMaterial material = world.add(cloth);
    const EarshotObject curtain = world.addBox({2, -1, -1}, {2.1, 1, 1}, material);
    NEAR(game.next().occlusion, 0.5, 1e-6);
    cloth.obstruction = 0.25F;
    CHECK(world.set(material, cloth));
    NEAR(game.next().occlusion, 0.25, 1e-6);
    CHECK(world.destroy(material) && game.next().occlusion == 1);

    earshot::ObjectDef door = world.def(curtain);
    door.door = 1;
    CHECK(world.set(curtain, door) && world.setOpenness(curtain, 0.25F));
    NEAR(game.next().dry[4], 0.5 / 4, 1e-3);
    CHECK(world.setPose(curtain, at(0, 5, 0)) && game.next().occlusion == 0);
    CHECK(world.destroy(curtain));
}

// An opaque sheet at x = 2 has its edge at z = 1, so the way round is two legs of sqrt(5) m.
void useRoutes() {
    Game game;
    earshot::World& world = game.world;
    const float vertices[] = {2, -3, -3, 2, 3, -3, 2, 3, 1, 2, -3, 1};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    earshot::MeshDef sheet;
    sheet.vertices = vertices;
    sheet.vertex_count = 4;
    sheet.indices = indices;
    sheet.triangle_count = 2;
    earshot::ObjectDef screen;
    screen.mesh = world.add(sheet);
    CHECK(world.add(screen).id != 0 && world.destroy(screen.mesh));
    earshot::Volume volume;
    volume.voxel_size = 0.25F;
    CHECK(world.set(volume) && world.volume().voxel_size == 0.25F);
    earshot::SourceDef sound = world.def(game.source);
    sound.pathing = 1;
    CHECK(world.set(game.source, sound));

    const double wayRound = 2 * sqrt(5);
    NEAR(game.next().path_length, wayRound, 0.02);
    const earshot::Progress progress = world.progress();
    const earshot::Stats stats = world.stats();
    CHECK(progress.air == 1 && stats.playing_sources == 1);
    const earshot::Path path = world.path(game.listener, game.source);
    CHECK(path.point_count == 3);
    NEAR(path.points[1].z, 1, 0.02);
    NEAR(world.findPath({4, 0, 0}, {0, 0, 0}).length, wayRound, 0.02);
    const EarshotPathQuery query = world.requestPath({4, 0, 0}, {0, 0, 0});
    for (int frame = 0; frame < 600 && world.poll(query).status == EARSHOT_PATH_PENDING; ++frame) {
        game.next();
    }
    NEAR(world.poll(query).length, wayRound, 0.02);
    CHECK(world.cancel(query));

    const EarshotVec3 ears[] = {{0, 0, 0}, {4, 0, 2}};
    EarshotResult guards[2];
    CHECK(world.hear(world.def(game.source), ears, 2, guards));
    NEAR(guards[0].path_length, wayRound, 0.02);
    NEAR(guards[1].dry[4], 1 / 2.0, 1e-4);

    earshot::DebugDef what;
    what.listener = game.listener;
    what.flags = EARSHOT_DRAW_SOURCES;
    const earshot::DebugDrawing drawing = world.draw(what);
    CHECK(drawing.label_count > 0 && std::strstr(drawing.labels[0].text, "radio") != nullptr);
}

double toneLevel(const earshot::Renderer& renderer, EarshotVoice voice) {
    constexpr int frames = 4800;
    static float tone[frames], output[frames];
    fill_tone(tone, frames);
    const EarshotVoiceInput input{voice, tone};
    for (int block = 0; block < 3; ++block) {
        CHECK(renderer.process(&input, 1, output, frames));
    }
    return DECIBELS(peak_of(output, frames, 1));
}

void useRenderer() {
    CHECK(earshot::Renderer().get() != nullptr);
    earshot::RendererDef mono;
    mono.output = EARSHOT_OUTPUT_MONO;
    earshot::Renderer renderer(mono);
    CHECK(renderer.setGains(2, 0) && renderer.set(earshot::Surroundings()) && renderer.cutReverb());

    const earshot::Result result = Game().next();
    const EarshotVoice first = renderer.add();
    const EarshotVoice second = renderer.add(earshot::VoiceDef());
    CHECK(renderer.set(first, result) && renderer.set(&second, &result, 1));
    NEAR(toneLevel(renderer, first), DECIBELS(2 / 4.0), 1.5);
    NEAR(toneLevel(renderer, second), DECIBELS(2 / 4.0), 1.5);
    earshot::PlainSound quiet;
    quiet.dry = 0.05F;
    CHECK(renderer.set(first, quiet));
    NEAR(toneLevel(renderer, first), DECIBELS(2 * 0.05), 1.5);

    CHECK(renderer.destroy(first) && !renderer.destroy(first));
    CHECK(renderer.takeStatus() == EARSHOT_INVALID_ID && renderer.status() == EARSHOT_OK);
}

} // namespace

int main() {
    useOwnershipAndErrors();
    useSourcesAndListeners();
    useMaterialsAndObjects();
    useRoutes();
    useRenderer();
}
