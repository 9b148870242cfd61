// earshot/scene.h, in worlds of every convention.
#include "aligned_memory.h"
#include "scene/scene_file.h"
#include "scene/support.h"

#include <clocale>
#include <earshot/scene.h>
#include <locale>
#include <memory>

namespace earshot::test {
namespace {

struct Host {
    const char* name;
    float unitsPerMetre;
    int32_t up, handedness;
    EarshotVec3 listenerAt; // where the scene's (0, 1, 0.5) is
};

OwnedWorld worldOf(const Host& host = {"", 1, EARSHOT_UP_Y, EARSHOT_RIGHT_HANDED, {}}) {
    return deterministicWorld(host.unitsPerMetre, host.up, host.handedness);
}

template <typename Id>
std::vector<Id> idsIn(const OwnedWorld& world,
                      EarshotStatus (*list)(const EarshotWorld*, Id*, uint32_t, uint32_t*)) {
    std::vector<Id> ids(16);
    uint32_t count = 0;
    scene::check(list(world.get(), ids.data(), 16, &count));
    ids.resize(count);
    return ids;
}

// What every listener hears, in numbers that no convention changes.
std::vector<float> hearingIn(const OwnedWorld& world) {
    scene::check(earshot_world_update(world.get(), 0));
    std::vector<float> numbers;
    for (const EarshotListener listener : idsIn(world, earshot_listener_list)) {
        for (const EarshotSource source : idsIn(world, earshot_source_list)) {
            EarshotResult r;
            scene::check(earshot_results_get(world.get(), listener, &source, 1, &r, sizeof r));
            numbers.insert(numbers.end(), {r.distance / r.units_per_metre, r.occlusion,
                                           r.obstruction, r.dry[0], r.dry[5], r.wet[3], r.local.x,
                                           r.local.y, r.local.z, r.path_length / r.units_per_metre,
                                           r.send_count > 0 ? r.sends[0].amount : 0});
        }
    }
    return numbers;
}

void expectSameHearing(const OwnedWorld& world, const std::vector<float>& wanted) {
    const std::vector<float> got = hearingIn(world);
    ASSERT_EQ(got.size(), wanted.size());
    for (size_t i = 0; i < got.size(); ++i) {
        EXPECT_NEAR(got[i], wanted[i], 1e-3) << "result " << i / 11 << ", number " << i % 11;
    }
}

OwnedWorld loaded(const std::string& path, OwnedWorld world = worldOf()) {
    EXPECT_EQ(earshot_scene_load(world.get(), path.c_str()), EARSHOT_OK)
        << earshot_scene_last_error();
    return world;
}

class SceneLibraryIn : public testing::TestWithParam<Host> {};

TEST_P(SceneLibraryIn, LoadsAndDumpsWithoutChangingWhatIsHeard) {
    const std::vector<float> wanted = hearingIn(loaded(everyKeyScene));
    ASSERT_EQ(wanted.size(), 2U * 6 * 11);
    const OwnedWorld world = loaded(everyKeyScene, worldOf(GetParam()));
    expectSameHearing(world, wanted);
    EarshotListenerDef scout;
    earshot_listener_def_init(&scout, sizeof scout);
    scene::check(
        earshot_listener_get(world.get(), idsIn(world, earshot_listener_list).at(1), &scout));
    EXPECT_STREQ(scout.name, "scout");
    EXPECT_TRUE(isNear(scout.pose.position, GetParam().listenerAt));

    const Folder folder;
    ASSERT_EQ(earshot_scene_dump(world.get(), folder.path("dump.json").c_str()), EARSHOT_OK)
        << earshot_scene_last_error();
    expectSameHearing(loaded(folder.path("dump.json")), wanted);
    const scene::Object cart = scene::loadScene(folder.path("dump.json")).objects.at(2);
    EXPECT_TRUE(isNear(cart.rotation, {10, 20, 30}, 1e-4));
    EXPECT_TRUE(isNear(cart.scale, {1, 2, 0.5}));
}

TEST_P(SceneLibraryIn, LoadsAndDumpsReflections) {
    const OwnedWorld world = loaded(reflectionsScene, worldOf(GetParam()));
    const std::vector<float> wanted = hearingIn(loaded(reflectionsScene));
    expectSameHearing(world, wanted);

    const Folder folder;
    ASSERT_EQ(earshot_scene_dump(world.get(), folder.path("dump.json").c_str()), EARSHOT_OK);
    const scene::Scene dumped = scene::loadScene(folder.path("dump.json"));
    EXPECT_EQ(dumped.settings.echo_sources, 5U);
    EXPECT_EQ(dumped.materials.at(0).scattering, 0.75F);
    EXPECT_TRUE(dumped.sources.at(0).reflections);
    EXPECT_FALSE(dumped.sources.at(0).pathing) << "it is implied, and was not given";
    expectSameHearing(loaded(folder.path("dump.json")), wanted);
}

TEST_P(SceneLibraryIn, LoadsAndDumpsSizesScalesAndPriorities) {
    const OwnedWorld world = loaded(laterKeysScene, worldOf(GetParam()));
    EarshotSourceDef lorry;
    earshot_source_def_init(&lorry, sizeof lorry);
    scene::check(earshot_source_get(world.get(), idsIn(world, earshot_source_list).at(0), &lorry));
    EXPECT_FLOAT_EQ(lorry.radius, 1.5F * GetParam().unitsPerMetre);
    EarshotSettings settings;
    earshot_settings_init(&settings, sizeof settings);
    scene::check(earshot_world_get_settings(world.get(), &settings));
    EXPECT_FLOAT_EQ(settings.surface_depth, 0.25F * GetParam().unitsPerMetre);

    const Folder folder;
    ASSERT_EQ(earshot_scene_dump(world.get(), folder.path("dump.json").c_str()), EARSHOT_OK);
    const scene::Scene dumped = scene::loadScene(folder.path("dump.json"));
    EXPECT_FLOAT_EQ(dumped.settings.surface_depth, 0.25F);
    EXPECT_FLOAT_EQ(dumped.sources.at(0).radius, 1.5F);
    EXPECT_EQ(dumped.sources.at(0).wetGain, 0.25F);
    EXPECT_EQ(dumped.sources.at(0).diffractionScale, 2);
    EXPECT_TRUE(dumped.sources.at(1).outdoors);
    EXPECT_EQ(dumped.environments.at(0).priority, -1);
    EXPECT_EQ(dumped.environments.at(1).priority, 2.5F);
}

INSTANTIATE_TEST_SUITE_P(
    Engines, SceneLibraryIn,
    testing::Values(Host{"Godot", 1, EARSHOT_UP_Y, EARSHOT_RIGHT_HANDED, {0, 1, 0.5}},
                    Host{"Unity", 1, EARSHOT_UP_Y, EARSHOT_LEFT_HANDED, {0, 1, -0.5}},
                    Host{"CryEngine", 1, EARSHOT_UP_Z, EARSHOT_RIGHT_HANDED, {0, -0.5, 1}},
                    Host{"Unreal", 100, EARSHOT_UP_Z, EARSHOT_LEFT_HANDED, {-50, 0, 100}}),
    [](const auto& each) { return std::string(each.param.name); });

// Writes 1234.5 as 1.234,5 in C++ streams, and in C's functions too where the system has German.
class GermanNumbers {
public:
    GermanNumbers()
        : before_(std::locale::global(std::locale(std::locale::classic(), new Punctuation))) {
        std::setlocale(LC_ALL, "de_DE.UTF-8");
    }
    ~GermanNumbers() { std::locale::global(before_); }

private:
    struct Punctuation : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
        char do_thousands_sep() const override { return '.'; }
        std::string do_grouping() const override { return "\3"; }
    };

    std::locale before_;
};

TEST(SceneLibrary, LoadsAndDumpsAlikeInTheHostsLocale) {
    const auto dumpOf = [](const std::string& path) {
        const Folder folder;
        EXPECT_EQ(earshot_scene_dump(loaded(path).get(), folder.path("d.json").c_str()), EARSHOT_OK)
            << earshot_scene_last_error();
        std::string files;
        for (const std::string& name : folder.names()) {
            files += name + (name == "d_meshes" ? "" : folder.read(name));
        }
        return files;
    };
    const Folder folder;
    folder.write("m.obj", "v -0.4 0 0\nv 1234.5 0 0\nv 0 1.25 0\nf 1 2 3\n");
    const std::string fractions =
        folder.write("s.json", sceneWith(R"("position": [-0.4, 1234.5, 1.5e-1])",
                                         R"("objects": [{"mesh": "m.obj"}])"));
    const std::string wanted = dumpOf(everyKeyScene);

    const GermanNumbers german;
    EXPECT_EQ(dumpOf(everyKeyScene), wanted);
    EXPECT_TRUE(contains(dumpOf(fractions), "[-0.4, 1234.5, 0.15]"));
    EXPECT_TRUE(contains(dumpOf(fractions), "v -0.4 0 0\nv 1234.5 0 0\nv 0 1.25 0\n"));
}

TEST(SceneLibrary, DumpsAGamesOwnLabelsAndAnchors) {
    const OwnedWorld world = worldOf();
    EarshotSourceDef def;
    earshot_source_def_init(&def, sizeof def);
    const EarshotVec3 probe{1, 0, 0};
    def.pose.position = {0, 0, 3};
    def.probes = &probe;
    def.probe_count = def.anchored = 1;
    def.anchor_pose = {{10, 0, 0}, {0, 1, 0, 0}};
    for (const char* name : {"step\n", "step", static_cast<const char*>(nullptr)}) {
        def.name = name;
        EarshotSource id;
        scene::check(earshot_source_create(world.get(), &def, &id));
    }
    const Folder folder;
    ASSERT_EQ(earshot_scene_dump(world.get(), folder.path("dump.json").c_str()), EARSHOT_OK);
    const auto sources = scene::loadScene(folder.path("dump.json")).sources;
    ASSERT_EQ(sources.size(), 3U);
    EXPECT_EQ(sources[0].name + "," + sources[1].name + "," + sources[2].name,
              "step,step 2,source");
    EXPECT_TRUE(isNear(sources[0].occlusion.probes.at(0), {9, 0, -3}));
}

TEST(SceneLibrary, AFailedCallLeavesNothingBehind) {
    const Folder folder;
    const OwnedWorld world = worldOf();
    const std::string wrong = folder.write(
        "wrong.json",
        sceneWith(
            R"("occlusion": {"anchor": "gone"})",
            R"("objects": [{"box": {"min": [0, 0, 0], "max": [1, 1, 1]}, "material": "brick"}])"));
    EXPECT_EQ(earshot_scene_load(world.get(), wrong.c_str()), EARSHOT_INVALID_ARGUMENT);
    EXPECT_TRUE(contains(earshot_scene_last_error(), "gone"));
    EXPECT_TRUE(idsIn(world, earshot_object_list).empty());
    EXPECT_TRUE(idsIn(world, earshot_material_list).empty());
    EXPECT_TRUE(idsIn(world, earshot_listener_list).empty());
    EXPECT_EQ(earshot_scene_load(nullptr, wrong.c_str()), EARSHOT_INVALID_ARGUMENT);
    EXPECT_EQ(earshot_scene_dump(world.get(), nullptr), EARSHOT_INVALID_ARGUMENT);

    folder.write("taken.json/by a folder", "");
    const auto before = folder.names();
    EXPECT_EQ(earshot_scene_dump(loaded(everyKeyScene).get(), folder.path("taken.json").c_str()),
              EARSHOT_INVALID_ARGUMENT);
    EXPECT_EQ(folder.names(), before);
}

TEST(SceneLibrary, AWorldThatHasNoMemoryIsNotBlamedOnTheFile) {
    static bool refuses = false;
    EarshotWorldDef def;
    earshot_world_def_init(&def, sizeof def);
    def.allocate = [](void*, size_t bytes, size_t alignment) {
        return refuses ? nullptr : allocateAligned(bytes, alignment);
    };
    def.free = [](void*, void* memory) { freeAligned(memory); };
    EarshotWorld* made = nullptr;
    scene::check(earshot_world_create(&def, &made));
    const OwnedWorld world(made, earshot_world_destroy);
    refuses = true;
    EXPECT_EQ(earshot_scene_load(made, everyKeyScene.c_str()), EARSHOT_OUT_OF_MEMORY);
    refuses = false;
}

} // namespace
} // namespace earshot::test
