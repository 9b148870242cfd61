#include <cstddef>
#include <cstring>
#include <limits>

#include "world/helpers.h"

namespace {

constexpr float notANumber = std::numeric_limits<float>::quiet_NaN();
constexpr float endless = std::numeric_limits<float>::infinity();

void expectRefusal(Stage& stage, EarshotStatus status, const std::string& cause) {
    EXPECT_EQ(stage.takeStatus(), status) << cause;
    EXPECT_NE(std::string(earshot_last_error()).find(cause), std::string::npos)
        << earshot_last_error();
}

TEST(Misuse, DeadForeignAndMistakenIdsAreRefused) {
    Stage stage;
    Stage other;
    const EarshotSource dead = stage.add(sourceAt({1, 0, 0}));
    const EarshotSource foreign = other.add(sourceAt({1, 0, 0}));
    stage.destroy(foreign);
    expectRefusal(stage, EARSHOT_INVALID_ID, "not from this world");
    stage.destroy(dead);
    stage.add(sourceAt({1, 0, 0}));
    stage.heard(dead);
    expectRefusal(stage, EARSHOT_INVALID_ID, "destroyed");
    stage.destroy(EarshotSource{stage.ear.id});
    expectRefusal(stage, EARSHOT_INVALID_ID, "another kind: listener");
    stage.add(earshot::ObjectDef());
    expectRefusal(stage, EARSHOT_INVALID_ID, "mesh id is 0");
}

TEST(Misuse, NumbersThatAreNotFiniteAreRefusedByName) {
    Stage stage;
    const EarshotSource source = stage.add(sourceAt({1, 0, 0}));
    const EarshotObject wall = stage.addWall(2);
    for (const float bad : {notANumber, endless, -endless}) {
        const auto refused = [&](const char* cause) {
            expectRefusal(stage, EARSHOT_INVALID_ARGUMENT, cause);
        };
        stage.update(bad);
        refused("seconds");
        stage.setPose(stage.ear, at(0, bad, 0));
        refused("pose");
        stage.setPose(source, {{0, 0, 0}, {bad, 0, 0, 1}});
        refused("rotation");
        stage.change(source, [&](EarshotSourceDef& def) { def.gain = bad; });
        refused("gain");
        stage.change(wall, [&](EarshotObjectDef& def) { def.scale.y = bad; });
        refused("scale");
        stage.setOpenness(wall, bad);
        refused("openness");
        stage.change([&](EarshotSettings& settings) { settings.path_max_length = bad; });
        refused("path_max_length");
        stage.shiftOrigin({bad, 0, 0});
        refused("origin");
        stage.addBox({-endless, 0, 0}, {bad, 1, 1});
        refused("earshot_mesh_create_box");
    }
    stage.run(1);
    EXPECT_EQ(stage.heard(source).dry[0], 1);
}

TEST(Misuse, ABatchWithOneBadEntryChangesNothing) {
    Stage stage;
    const std::array sources{stage.add(sourceAt({1, 0, 0})), stage.add(sourceAt({2, 0, 0}))};
    const std::array poses{at(7, 0, 0), at(notANumber, 0, 0)};
    stage.setPoses(sources.data(), poses.data(), 2);
    expectRefusal(stage, EARSHOT_INVALID_ARGUMENT, "poses");
    EXPECT_AT(stage.def(sources[0]).pose.position, 1, 0, 0);
}

TEST(Misuse, BadIndicesAreRefusedAndDegenerateTrianglesAreHarmless) {
    Stage stage;
    const std::array<float, 9> inLine{2, 0, -1, 2, 0, 0, 2, 0, 1};
    std::array<std::uint32_t, 6> indices{0, 1, 2, 1, 1, 3};
    earshot::MeshDef mesh;
    mesh.vertices = inLine.data();
    mesh.vertex_count = 3;
    mesh.indices = indices.data();
    mesh.triangle_count = 2;
    stage.add(mesh);
    expectRefusal(stage, EARSHOT_INVALID_ARGUMENT, "triangle 1 uses vertex 3");

    indices[5] = 1;
    earshot::ObjectDef object;
    for (const EarshotMesh each : {stage.add(mesh), stage.add(earshot::MeshDef())}) {
        object.mesh = each;
        stage.add(object);
    }
    const EarshotSource source = stage.add(routedAt({4, 0, 0}));
    for (const double seconds : {0.0, 1e300, 0.0}) {
        stage.update(seconds);
        EXPECT_FLOAT_EQ(stage.heard(source).dry[0], 0.25F);
    }
}

TEST(Misuse, NullsAndUninitialisedStructsAreRefused) {
    Stage stage;
    EXPECT_EQ(earshot_world_update(nullptr, 0), EARSHOT_INVALID_ARGUMENT);
    EXPECT_STREQ(earshot_last_error(), "earshot_world_update: world is null");
    const earshot::SourceDef def;
    EXPECT_EQ(earshot_source_create(stage.get(), &def, nullptr), EARSHOT_INVALID_ARGUMENT);
    std::uint32_t count = 9;
    earshot_source_list(stage.get(), nullptr, 0, &count);
    EXPECT_EQ(count, 0U);
    stage.add(EarshotSourceDef{});
    expectRefusal(stage, EARSHOT_INVALID_ARGUMENT, "_init");
    earshot_world_destroy(nullptr);
}

TEST(Misuse, AStructFromANewerHeaderWorksUntilItUsesANewField) {
    Stage stage;
    struct {
        EarshotSourceDef known;
        std::uint64_t added;
    } newer{{}, 7};
    ASSERT_EQ(earshot_source_def_init(&newer.known, sizeof newer), EARSHOT_OK);
    EXPECT_EQ(newer.added, 0U);
    EXPECT_NE(stage.add(newer.known).id, 0U);
    newer.added = 1;
    stage.add(newer.known);
    expectRefusal(stage, EARSHOT_INVALID_ARGUMENT, "newer than this library");
}

TEST(Misuse, AHearQueryIsPolledWithItsOwnIdAndCount) {
    Stage stage;
    stage.run(1);
    const std::array<EarshotVec3, 2> ears{{{1, 0, 0}, {2, 0, 0}}};
    const EarshotHearQuery query = stage.requestHear(routedAt({0, 0, 0}), ears.data(), 2);
    const EarshotPathQuery path = stage.requestPath({0, 0, 0}, {1, 0, 0});
    std::array<EarshotResult, 3> heard{};
    for (const std::uint32_t count : {0U, 1U, 3U}) {
        EXPECT_FALSE(stage.pollHear(query, heard.data(), count));
        expectRefusal(stage, EARSHOT_INVALID_ARGUMENT, "has 2 ears");
    }
    stage.pollHear({path.id}, heard.data(), 2);
    expectRefusal(stage, EARSHOT_INVALID_ID, "another kind: path query");
    stage.cancelHear({path.id});
    expectRefusal(stage, EARSHOT_INVALID_ID, "another kind: path query");
    stage.poll({query.id});
    expectRefusal(stage, EARSHOT_INVALID_ID, "another kind: hearing query");
    stage.cancel({query.id});
    expectRefusal(stage, EARSHOT_INVALID_ID, "another kind: hearing query");
    Stage other;
    other.pollHear(query, heard.data(), 2);
    expectRefusal(other, EARSHOT_INVALID_ID, "not from this world");
    EXPECT_EQ(heard[0].size, 0U);

    EXPECT_TRUE(stage.pollHear(query, heard.data(), 2));
    EXPECT_FLOAT_EQ(heard[1].dry[0], 0.5F);
    EXPECT_TRUE(stage.cancelHear(query));
    stage.pollHear(query, heard.data(), 2);
    expectRefusal(stage, EARSHOT_INVALID_ID, "destroyed");
    stage.cancelHear(query);
    expectRefusal(stage, EARSHOT_INVALID_ID, "destroyed");
}

TEST(Misuse, HearQueriesRefuseNullsAndBadEars) {
    Stage stage;
    const earshot::SourceDef sound = routedAt({0, 0, 0});
    const EarshotVec3 ear{1, 0, 0};
    const EarshotVec3 nowhere{notANumber, 0, 0};
    const auto refused = [](EarshotStatus status, const std::string& cause) {
        EXPECT_EQ(status, EARSHOT_INVALID_ARGUMENT) << cause;
        EXPECT_NE(std::string(earshot_last_error()).find(cause), std::string::npos)
            << earshot_last_error();
    };
    EarshotWorld* const world = stage.get();
    EarshotHearQuery query{};
    refused(earshot_hear_request(nullptr, &sound, &ear, 1, 0, &query), "world");
    refused(earshot_hear_request(world, nullptr, &ear, 1, 0, &query), "sound");
    refused(earshot_hear_request(world, &sound, nullptr, 1, 0, &query), "ears");
    refused(earshot_hear_request(world, &sound, &nowhere, 1, 0, &query), "an ear");
    refused(earshot_hear_request(world, &sound, &ear, 1, 1, &query), "stride");
    refused(earshot_hear_request(world, &sound, &ear, 1, 0, nullptr), "query");
    EXPECT_EQ(query.id, 0U);

    query = stage.requestHear(sound, &ear, 1);
    EarshotResult heard{};
    std::int32_t done = 7;
    refused(earshot_hear_poll(nullptr, query, &heard, 1, sizeof heard, &done), "world");
    refused(earshot_hear_poll(world, query, nullptr, 1, sizeof heard, &done), "results");
    refused(earshot_hear_poll(world, query, &heard, 1, 8, &done), "stride");
    refused(earshot_hear_poll(world, query, &heard, 1, sizeof heard, nullptr), "done");
    refused(earshot_hear_cancel(nullptr, query), "world");
    EXPECT_EQ(done, 7);
    EXPECT_EQ(heard.size, 0U);

    EXPECT_TRUE(stage.pollHear(stage.requestHear(sound, nullptr, 0), nullptr, 0));
}

TEST(Misuse, ABackgroundSliceIsFromNoneToASecond) {
    earshot::WorldDef def;
    for (const float bad : {-0.001F, EARSHOT_DEFAULT, 1.001F, notANumber, endless}) {
        def.background_slice = bad;
        const earshot::World world(def);
        EXPECT_EQ(world.status(), EARSHOT_INVALID_ARGUMENT) << bad;
        EXPECT_EQ(world.get(), nullptr);
        EXPECT_NE(std::strstr(earshot_last_error(), "background_slice"), nullptr);
    }
    for (const float good : {0.F, 1e-6F, 1.F}) {
        def.background_slice = good;
        EXPECT_EQ(Stage(def).def().background_slice, good);
    }
    def.reserved = 1;
    EXPECT_EQ(earshot::World(def).status(), EARSHOT_INVALID_ARGUMENT);
}

TEST(Misuse, StructsOfTheFirstReleaseAreNotReadOrWrittenPastTheirEnd) {
    EarshotWorldDef def{};
    def.background_slice = -7;
    def.reserved = 7;
    ASSERT_EQ(earshot_world_def_init(&def, offsetof(EarshotWorldDef, background_slice)),
              EARSHOT_OK);
    Stage stage(def);
    EXPECT_EQ(stage.def().background_slice, 0);
    EXPECT_EQ(earshot_world_get_def(stage.get(), &def), EARSHOT_OK);
    EXPECT_EQ(def.size, offsetof(EarshotWorldDef, background_slice));
    EXPECT_EQ(def.background_slice, -7);
    EXPECT_EQ(def.reserved, 7U);

    stage.add(sourceAt({1, 0, 0}));
    stage.run(1);
    EarshotStats stats{};
    stats.estimated_routes = stats.deferred_routes = stats.full_cells = stats.cut_graphs = 7;
    ASSERT_EQ(earshot_stats_init(&stats, offsetof(EarshotStats, estimated_routes)), EARSHOT_OK);
    EXPECT_EQ(earshot_world_get_stats(stage.get(), &stats), EARSHOT_OK);
    EXPECT_EQ(stats.size, offsetof(EarshotStats, estimated_routes));
    EXPECT_EQ(stats.playing_sources, 1U);
    for (const std::uint32_t beyond :
         {stats.estimated_routes, stats.deferred_routes, stats.full_cells, stats.cut_graphs}) {
        EXPECT_EQ(beyond, 7U);
    }
    EXPECT_EQ(earshot_stats_init(&stats, offsetof(EarshotStats, search_seconds)),
              EARSHOT_INVALID_ARGUMENT);
}

} // namespace
