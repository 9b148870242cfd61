// The hard limits of the library that docs/limits.md lists. The renderer's are in tests/render.
#include <atomic>
#include <functional>
#include <string>

#include "aligned_memory.h"
#include "world/helpers.h"
#include "world/objects/pool.h"

namespace {

// A world whose allocator gives out 4 MB in all, so that a refusal that comes late is reported as
// a lack of memory.
class Limits : public testing::Test {
protected:
    earshot::WorldDef withLittleMemory() {
        earshot::WorldDef def = deterministic();
        def.user = &given_;
        def.allocate = [](void* user, std::size_t bytes, std::size_t alignment) -> void* {
            const std::size_t total = *static_cast<std::atomic<std::size_t>*>(user) += bytes;
            return total <= std::size_t{4} << 20U ? allocateAligned(bytes, alignment) : nullptr;
        };
        def.free = [](void*, void* memory) { freeAligned(memory); };
        return def;
    }

    static void expectRefused(EarshotStatus got, EarshotStatus wanted, const std::string& cause) {
        EXPECT_EQ(got, wanted) << cause;
        EXPECT_NE(std::string(earshot_last_error()).find(cause), std::string::npos)
            << earshot_last_error() << "\nlacks\n"
            << cause;
    }
    void expectTooMany(const std::string& cause) {
        expectRefused(stage.takeStatus(), EARSHOT_LIMIT_EXCEEDED, cause);
    }

    // `use` must accept `limit`, and refuse `past` with a message that holds `cause`.
    struct Range {
        double limit, past;
        std::string cause;
    };
    void expectRange(const Range& range, const std::function<EarshotStatus(double)>& use) {
        EXPECT_EQ(use(range.limit), EARSHOT_OK) << earshot_last_error();
        expectRefused(use(range.past), EARSHOT_INVALID_ARGUMENT, range.cause);
    }
    // The same for one field of a definition, which is added to the world or set on it.
    template <class Def, class Owner, class Number>
    void expectField(Def def, Number Owner::*field, const Range& range) {
        expectRange(range, [&](double value) {
            def.*field = static_cast<Number>(value);
            if constexpr (std::is_same_v<Owner, EarshotWorldDef>) {
                return earshot::World(def).status();
            } else if constexpr (requires { stage.set(def); }) {
                stage.set(def);
            } else {
                stage.add(def);
            }
            return stage.takeStatus();
        });
    }

private:
    std::atomic<std::size_t> given_{0};

protected:
    Stage stage{withLittleMemory()};
};

// Each array holds a single element, so AddressSanitizer would report any reading before the check.
TEST_F(Limits, CountsAreRefusedBeforeTheirArraysAreRead) {
    const std::array<float, 3> vertex{};
    const std::array<std::uint32_t, 3> triangle{};
    const EarshotMaterial material{};
    earshot::MeshDef mesh;
    mesh.vertices = vertex.data();
    mesh.indices = triangle.data();
    mesh.materials = &material;

    const EarshotVec3 point{};
    const EarshotObject object{};
    earshot::SourceDef source;
    source.probes = &point;
    source.ignore = &object;

    const auto addWith = [&](auto def, auto field, std::uint32_t count) {
        def.*field = count;
        stage.add(def);
    };
    addWith(mesh, &EarshotMeshDef::triangle_count, 100'000'001);
    expectTooMany("triangle_count is 100000001, but the limit is 100000000");
    addWith(mesh, &EarshotMeshDef::vertex_count, 300'000'001);
    expectTooMany("vertex_count is 300000001, but the limit is 300000000");
    addWith(mesh, &EarshotMeshDef::material_count, 65'537);
    expectTooMany("material_count is 65537, but the limit is 65536");
    addWith(source, &EarshotSourceDef::probe_count, 65);
    expectTooMany("probe_count is 65, but the limit is 64");
    addWith(source, &EarshotSourceDef::ignore_count, 4097);
    expectTooMany("ignore_count is 4097, but the limit is 4096");

    EarshotResult heard{};
    stage.hear(source, &point, 1'000'001, &heard);
    expectTooMany("the count of ears is 1000001, but the limit is 1000000");
    stage.requestHear(source, &point, 1'000'001);
    expectTooMany("the count of ears is 1000001, but the limit is 1000000");

    const EarshotCurvePoint curvePoint{};
    earshot::Attenuation curve;
    curve.points = &curvePoint;
    curve.point_count = 65'537;
    source.attenuation = &curve;
    stage.add(source);
    expectTooMany("a curve's point_count is 65537, but the limit is 65536");

    const std::array<double, 2> corner{};
    earshot::Shape polygon;
    polygon.kind = EARSHOT_SHAPE_POLYGON;
    polygon.points = corner.data();
    polygon.point_count = 65'537;
    earshot::EnvironmentDef environment;
    environment.shape = &polygon;
    stage.add(environment);
    expectTooMany("a polygon's point_count is 65537, but the limit is 65536");
}

TEST_F(Limits, ANameHasAtMost4096Bytes) {
    std::string name(4096, 'n');
    earshot::MaterialDef material;
    material.name = name.c_str();
    EXPECT_NE(stage.add(material).id, 0U);
    material.name = name.append("n").c_str();
    stage.add(material);
    expectTooMany("the length of name is 4097, but the limit is 4096");
}

// A million real sources would take gigabytes, so this fills the container that every kind shares.
TEST_F(Limits, AWorldHoldsEightListenersAndAMillionOfEachOtherKind) {
    for (int more = 0; more < 8; ++more) {
        stage.addListener({0, 0, 0});
    }
    expectTooMany("listener limit of 8");

    earshot::detail::Pool<char> pool(1, earshot::detail::Kind::source);
    try {
        while (pool.count() <= 1'000'000) {
            pool.add(0);
        }
    } catch (const earshot::detail::Failure& failure) {
        EXPECT_EQ(failure.status, EARSHOT_LIMIT_EXCEEDED);
        EXPECT_STREQ(failure.what(), "this world has reached its source limit of 1000000");
    }
    EXPECT_EQ(pool.count(), 1'000'000U);
}

TEST_F(Limits, OptionsEndWhereTheManualSays) {
    using World = EarshotWorldDef;
    const earshot::WorldDef world;
    expectField(world, &World::units_per_metre, {0.001, 0.0009, "must be from 0.001 to 1000000"});
    expectField(world, &World::units_per_metre, {1e6, 1e6 + 1, "units_per_metre is 1000001"});
    expectField(world, &World::threads, {64, 65, "threads is 65, but must be from 1 to 64"});

    expectField(earshot::Settings(), &EarshotSettings::surface_depth,
                {2, 2.01, "surface_depth is 2.01, but must be from 0 to 2"});
    const earshot::Volume volume;
    expectField(volume, &EarshotVolume::voxel_size, {0.02, 0.019, "must be from 0.02 to 10"});
    expectField(volume, &EarshotVolume::voxel_size, {10, 10.01, "voxel_size"});
    expectField(volume, &EarshotVolume::memory_budget, {1, 0, "memory_budget is 0"});
    if (sizeof(std::size_t) == 8) {
        expectField(volume, &EarshotVolume::memory_budget,
                    {1'048'576, 1'048'577, "is 1048577, but must be from 1 to 1048576"});
    }
}

TEST_F(Limits, SourcesAndEnvironmentsEndWhereTheManualSays) {
    using Source = EarshotSourceDef;
    earshot::SourceDef source;
    expectField(source, &Source::gain, {1e6, 1e6 + 1, "is 1000001, but must be from 0 to 1000000"});
    expectField(source, &Source::wet_gain, {1e6, 1e6 + 1, "wet_gain is 1000001"});
    expectField(source, &Source::priority, {1e-6, 9e-7, "must be from 1e-06 to 1000000"});
    expectField(source, &Source::priority, {1e6, 1e6 + 1, "priority is 1000001"});
    expectField(source, &Source::radius, {1e4, 1e4 + 1, "is 10001, but must be from 0 to 10000"});
    expectField(source, &Source::diffraction_scale, {4, 4.01, "must be from 0 to 4"});
    expectRange({1000, 1001, "gain is 1001, but must be from 0 to 1000"}, [&](double gain) {
        const EarshotCurvePoint point{0, static_cast<float>(gain)};
        earshot::Attenuation curve;
        curve.points = &point;
        curve.point_count = 1;
        source.attenuation = &curve;
        stage.add(source);
        return stage.takeStatus();
    });

    const earshot::Shape box;
    earshot::EnvironmentDef environment;
    environment.shape = &box;
    expectField(environment, &EarshotEnvironmentDef::decay_time,
                {60, 60.1, "decay_time is 60.1, but must be from 0.05 to 60"});
    for (const double sign : {-1, 1}) {
        expectField(environment, &EarshotEnvironmentDef::priority,
                    {sign * 1e6, sign * (1e6 + 1), "must be from -1000000 to 1000000"});
    }
}

TEST_F(Limits, PlacesAndSizesEndWhereTheManualSays) {
    const auto scaled = [&](double side) {
        return [&, wall = stage.addBox({0, 0, 0}, {side, 0, 0})](double scale) {
            stage.change(wall, [&](EarshotObjectDef& def) { def.scale = {scale, 1, 1}; });
            return stage.takeStatus();
        };
    };
    expectRange({1e-6, 9e-7, "scale, its sign aside, is 9e-07"}, scaled(1));
    expectRange({-1e6, -1e6 - 1, "is 1000001, but must be from 1e-06 to 1000000"}, scaled(1));
    expectRange({1e5, 1e5 + 1, "reach from its own origin"}, scaled(100));

    const auto moved = [&](double x) {
        stage.setPose(stage.ear, at(x, 0, 0));
        return stage.takeStatus();
    };
    expectRange({1e7, 1e7 + 1, "(10000001, 0, 0), but must be finite and within 10000 km"}, moved);
    stage.shiftOrigin({4e6, 0, 0});
    expectRange({6e6, 6e6 + 1, "within 10000 km of the first origin"}, moved);
}

} // namespace
