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

} // namespace
