#include "world/helpers.h"

namespace {

// How an engine writes "so far right, up and ahead", worked out from its own documentation.
struct Engine {
    const char* name;
    float units;
    std::int32_t up, handedness;
    EarshotVec3 (*axes)(double right, double up, double ahead);

    EarshotVec3 point(double right, double above, double ahead) const {
        return axes(right * units, above * units, ahead * units);
    }
    // A turn to the right, about the up axis.
    EarshotQuat yaw(double degrees) const {
        const double half = degrees * std::acos(-1.0) / 360;
        const EarshotVec3 axis =
            axes(0, handedness == EARSHOT_LEFT_HANDED ? std::sin(half) : -std::sin(half), 0);
        return {static_cast<float>(axis.x), static_cast<float>(axis.y), static_cast<float>(axis.z),
                static_cast<float>(std::cos(half))};
    }
    earshot::WorldDef def() const {
        earshot::WorldDef made = deterministic();
        made.units_per_metre = units;
        made.up_axis = up;
        made.handedness = handedness;
        return made;
    }
    EarshotObject addBox(Stage& stage, const EarshotVec3& a, const EarshotVec3& b,
                         EarshotMaterial material = {}) const {
        const EarshotVec3 p = point(a.x, a.y, a.z);
        const EarshotVec3 q = point(b.x, b.y, b.z);
        return stage.addBox({std::min(p.x, q.x), std::min(p.y, q.y), std::min(p.z, q.z)},
                            {std::max(p.x, q.x), std::max(p.y, q.y), std::max(p.z, q.z)}, material);
    }
};

void PrintTo(const Engine& engine, std::ostream* out) { *out << engine.name; }

const std::array<Engine, 4> engines{{
    {"Godot", 1, EARSHOT_UP_Y, EARSHOT_RIGHT_HANDED,
     [](double r, double u, double a) {
         return EarshotVec3{r, u, -a};
     }},
    {"Unity", 1, EARSHOT_UP_Y, EARSHOT_LEFT_HANDED,
     [](double r, double u, double a) {
         return EarshotVec3{r, u, a};
     }},
    {"CryEngine", 1, EARSHOT_UP_Z, EARSHOT_RIGHT_HANDED,
     [](double r, double u, double a) {
         return EarshotVec3{r, a, u};
     }},
    {"Unreal", 100, EARSHOT_UP_Z, EARSHOT_LEFT_HANDED,
     [](double r, double u, double a) {
         return EarshotVec3{a, r, u};
     }},
}};

class Conventions : public testing::TestWithParam<Engine> {};
INSTANTIATE_TEST_SUITE_P(Engines, Conventions, testing::ValuesIn(engines));

TEST_P(Conventions, DirectionsDistancesAndConesAgree) {
    const Engine& engine = GetParam();
    Stage stage(engine.def());
    earshot::Attenuation cone;
    cone.cone_inner = cone.cone_outer = 90;
    earshot::SourceDef def = sourceAt(engine.point(4, 3, 0));
    def.attenuation = &cone;
    def.pose.rotation = engine.yaw(-90);
    const EarshotSource facing = stage.add(def);
    def.pose.rotation = engine.yaw(90);
    const EarshotSource away = stage.add(def);
    stage.setPose(stage.ear, {{0, 0, 0}, engine.yaw(90)});
    stage.run(1);

    const earshot::Result result = stage.heard(facing);
    EXPECT_FLOAT_EQ(result.distance, 5 * engine.units);
    EXPECT_FLOAT_EQ(result.dry[0], 0.2F);
    EXPECT_LT(apart(result.direction, engine.axes(0.8, 0.6, 0)), 1e-6);
    EXPECT_AT(result.local, 0, 0.6, -0.8);
    EXPECT_EQ(stage.heard(away).dry[0], 0);
}

TEST_P(Conventions, ATurnedSolidLosesTheSameByItsThickness) {
    const Engine& engine = GetParam();
    Stage stage(engine.def());
    // Twice the preset's 5 cm, and ahead until it is turned to the right.
    const EarshotObject wall =
        engine.addBox(stage, {-1, -1, 2}, {1, 1, 2.1}, stage.addMaterial("wood"));
    stage.setPose(wall, {{0, 0, 0}, engine.yaw(90)});
    const EarshotSource source = stage.add(sourceAt(engine.point(4, 0, 0)));
    stage.run(1);
    EXPECT_NEAR(-20 * std::log10(4 * stage.heard(source).dry[3]), 25 + 6.02, 0.01);
}

TEST_P(Conventions, AMeshIsScaledAlongTheHostsAxesAndIsReadBackAsGiven) {
    const Engine& engine = GetParam();
    Stage stage(engine.def());
    const EarshotObject wall = engine.addBox(stage, {-1, -1, 2}, {1, 1, 2.5});
    EarshotMeshDef mesh;
    earshot_mesh_def_init(&mesh, sizeof mesh);
    ASSERT_EQ(earshot_object_get_mesh(stage.get(), wall, &mesh), EARSHOT_OK);
    const float* last = mesh.vertices + size_t{3} * (mesh.vertex_count - 1);
    const EarshotVec3 nearest = engine.point(-1, -1, 2), farthest = engine.point(1, 1, 2.5);
    EXPECT_EQ(last[0], std::max(nearest.x, farthest.x));
    EXPECT_EQ(last[1], std::max(nearest.y, farthest.y));
    EXPECT_EQ(last[2], std::max(nearest.z, farthest.z));

    // Three times as far ahead, it lies between these two.
    stage.change(wall, [&](EarshotObjectDef& def) {
        const EarshotVec3 scale = engine.axes(1, 1, 3);
        def.scale = {scale.x, scale.y, std::abs(scale.z)};
    });
    const EarshotSource before = stage.add(sourceAt(engine.point(0, 0, 5)));
    const EarshotSource behind = stage.add(sourceAt(engine.point(0, 0, 8)));
    stage.run(1);
    EXPECT_EQ(stage.heard(before).occlusion, 0);
    EXPECT_GT(stage.heard(behind).occlusion, 0.5);
}

TEST_P(Conventions, APolygonStandsAlongTheUpAxisAndIsReadBackAsGiven) {
    const Engine& engine = GetParam();
    Stage stage(engine.def());
    std::vector<double> plan;
    for (const EarshotVec3& corner :
         {engine.point(-5, 0, 3), engine.point(5, 0, 3), engine.point(0, 0, 9)}) {
        plan.insert(plan.end(), {corner.x, engine.up == EARSHOT_UP_Z ? corner.y : corner.z});
    }
    earshot::Shape shape;
    shape.kind = EARSHOT_SHAPE_POLYGON;
    shape.points = plan.data();
    shape.point_count = 3;
    shape.bottom = 1 * engine.units;
    shape.top = 2 * engine.units;
    earshot::SourceDef def;
    def.area = &shape;
    const EarshotSource source = stage.add(def);
    stage.run(1);
    EXPECT_LT(apart(stage.heard(source).position, engine.point(0, 1, 3)), 1e-6);
    EXPECT_NEAR(stage.heard(source).distance_gain, 1 - std::sqrt(10) / 5, 1e-6);
    const EarshotShape& back = *stage.def(source).area;
    EXPECT_EQ(std::vector(back.points, back.points + 6), plan);
    EXPECT_EQ(back.top, shape.top);
    EXPECT_EQ(back.fade_distance, 5 * engine.units);
}

TEST_P(Conventions, RoutesAgree) {
    const Engine& engine = GetParam();
    Stage stage(engine.def());
    engine.addBox(stage, {3, -15, -15}, {3, 15, 4});
    const EarshotSource source = stage.add(routedAt(engine.point(6, 0, 0)));
    stage.run(1);
    const earshot::Result result = stage.heard(source);
    ASSERT_EQ(result.path_status, EARSHOT_PATH_FOUND);
    EXPECT_NEAR(result.path_length / engine.units, 10, 0.02);
    EXPECT_LT(apart(result.direction, engine.axes(0.6, 0, 0.8)), 0.01);
    const earshot::Path path = stage.path(stage.ear, source);
    EXPECT_LT(apart(path.points[1], engine.point(3, 0, 4)), 0.02 * engine.units);
}

TEST(Origin, ShiftingItMovesOnlyTheNumbers) {
    Stage stage;
    const EarshotObject wall = stage.addWall(2, 0.4F);
    const EarshotSource source = stage.add(sourceAt({4, 0, 0}));
    stage.setPose(wall, at(0.1, 0, 0));
    stage.run(1);
    const std::uint32_t epoch = stage.heard(source).epoch;

    stage.shiftOrigin({140000, 0, -7});
    EXPECT_AT(stage.def(source).pose.position, 4 - 140000, 0, 7);
    stage.setPose(wall, at(0.1 - 140000, 0, 7));
    stage.setPose(stage.ear, at(-140000, 0, 7));
    stage.run(1);
    const earshot::Result result = stage.heard(source);
    EXPECT_AT(result.position, 4 - 140000, 0, 7);
    EXPECT_FLOAT_EQ(result.occlusion, 0.4F);
    EXPECT_EQ(result.epoch, epoch);
    EXPECT_EQ(stage.stats().occlusion_rays, 0U);
}

} // namespace
