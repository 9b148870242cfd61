#include <map>
#include <set>

#include "geometry/stage.h"

namespace earshot::detail::testing {
namespace {

// Möller and Trumbore's test, in doubles: the share of the segment, or 2 for a miss.
double shareAtHit(const Triangle& corners, const Vec3& from, const Vec3& to) {
    const Vec3 ab = corners[1] - corners[0];
    const Vec3 ac = corners[2] - corners[0];
    const Vec3 p = glm::cross(to - from, ac);
    const Vec3 q = glm::cross(from - corners[0], ab);
    const Vec3 found =
        Vec3(glm::dot(from - corners[0], p), glm::dot(to - from, q), glm::dot(ac, q)) /
        glm::dot(ab, p);
    const bool hit = found.x >= 0 && found.y >= 0 && found.x + found.y <= 1;
    return hit && found.z >= 0 && found.z <= 1 ? found.z : 2;
}

double firstShareByBruteForce(const Level& level, const Vec3& from, const Vec3& to) {
    double first = 2;
    level.forEachBody([&](const auto& body) {
        for (std::uint32_t face = 0; face < body->mesh->faces().size(); ++face) {
            first = std::min(first, shareAtHit(body->triangle(face), from, to));
        }
    });
    return first;
}

TEST(Level, AgreesWithBruteForceAsObjectsComeMoveAndGoFarFromTheOrigin) {
    const Vec3 centre(140e3, 0, -140e3);
    Random random(3);
    Stage stage;
    ObjectState state = stage.object(Soup().box(Vec3(-1), Vec3(1)));
    std::map<ObjectId, Vec3> positions;
    for (int step = 0; step < 120; ++step) {
        for (int change = 0; change < (step == 0 ? 80 : 2); ++change) {
            const auto id = static_cast<ObjectId>(random.between(1, 80));
            const Vec3 scale = random.point(1) + Vec3(1.2, -1.2, 1.2);
            state.linear = random.rotation() * Mat3(scale.x, 0, 0, 0, scale.y, 0, 0, 0, scale.z);
            state.position = positions[id] = centre + random.point(15);
            stage.builder.set(id, state);
            if (random.between(0, 1) < 0.2) {
                stage.builder.remove(id);
                positions.erase(id);
            }
        }
        const Level& level = stage.commit(0.05);
        std::map<ObjectId, Vec3> found;
        level.forBodiesNear(Bounds{centre, centre}.grown(infinity), [&](const Body& body) {
            EXPECT_TRUE(found.emplace(body.id, body.position).second);
            EXPECT_EQ(level.find(body.id), &body);
        });
        ASSERT_TRUE(found == positions);
        for (int ray = 0; ray < 4; ++ray) {
            const Vec3 from = centre + random.point(20);
            const Vec3 to = centre + random.point(20);
            const double expected = firstShareByBruteForce(level, from, to);
            EXPECT_EQ(level.blocked(from, to, {}), expected <= 1);
            EXPECT_NEAR(level.firstHit(from, to, {}).value_or(Hit{nullptr, 0, 2}).along, expected,
                        1e-5);
        }
    }
}

TEST(Level, AMeshFarFromItsOwnOriginIsHitToTheMillimetre) {
    Stage stage;
    stage.add(Soup().slab(140000, 140001));
    const Level& level = stage.commit();
    EXPECT_FALSE(level.blocked({139990, 0, 0}, {139999.999, 0, 0}, {}));
    EXPECT_TRUE(level.blocked({139999.999, 0, 0}, {140000.001, 0, 0}, {}));
    EXPECT_TRUE(level.blocked({-1e9, 0, 0}, {140000.001, 0, 0}, {}));
}

TEST(Level, SurvivesEmptyMeshesDegenerateFacesAndSegments) {
    Stage stage;
    stage.add(Soup());
    stage.add(Soup().add({Vec3(1), Vec3(1), Vec3(1)}).add({Vec3(0), Vec3(1), Vec3(2)}));
    stage.add(Soup().slab(5, 6));
    const Level& level = stage.commit();
    const double nan = std::nan("");
    for (const Vec3& to : {Vec3(1), Vec3(nan), Vec3(1, nan, 1), Vec3(infinity), Vec3(-1e300)}) {
        EXPECT_FALSE(level.blocked(Vec3(1), to, {}));
        EXPECT_FALSE(level.firstHit(to, Vec3(1), {}));
        EXPECT_EQ(transmit(level, Vec3(1), to, {}), Transmission{});
    }
}

TEST(Level, AMirroredBoxStillFacesOutwards) {
    Stage stage;
    ObjectState state = stage.object(Soup().box(Vec3(-1), Vec3(1)));
    state.linear[0][0] = -3;
    const ObjectId id = stage.add(state);
    for (std::uint32_t face = 0; face < 12; ++face) {
        const auto [a, b, c] = stage.commit().find(id)->triangle(face);
        EXPECT_GT(glm::dot(glm::cross(b - a, c - a), a), 0);
    }
}

TEST(Level, SearchesNearAPlaceMissNoFace) {
    Random random(4);
    Soup soup;
    for (int index = 0; index < 500; ++index) {
        const Vec3 at = random.point(5);
        soup.add({at, at + random.point(1), at + random.point(1)});
    }
    Stage stage;
    ObjectState state = stage.object(soup);
    state.linear = random.rotation() * Mat3(0.3, 0, 0, 0, 1, 0, 0, 0, -2);
    const ObjectId id = stage.add(state);
    const Level& level = stage.commit();
    const Body& body = *level.find(id);
    for (int index = 0; index < 30; ++index) {
        const Vec3 point = random.point(3);
        std::multiset<std::uint32_t> inBox;
        std::multiset<std::uint32_t> inBall;
        body.forFacesNear(Bounds{point, point}.grown(1), [&](auto face) { inBox.insert(face); });
        level.forFacesNear(point, 1, {}, [&](const Body&, auto face) { inBall.insert(face); });
        EXPECT_LT(inBall.size(), 400U);
        for (std::uint32_t face = 0; face < 500; ++face) {
            if (glm::distance(body.triangle(face)[1], point) < 1) {
                EXPECT_EQ(inBox.count(face), 1U);
                EXPECT_EQ(inBall.count(face), 1U);
            }
        }
    }
}

TEST(Level, ABuildingModelledAtAnAngleGetsASquareTreeAndTheSameHits) {
    Random random(9);
    Soup square;
    for (int index = 0; index < 40; ++index) {
        const Vec3 corner = random.point(6);
        square.box(corner, corner + (index % 2 == 0 ? Vec3(0.2, 3, 5) : Vec3(5, 3, 0.2)));
    }
    Stage plain;
    const ObjectId plainId = plain.add(square, {lossy(0.01F, 1)});
    EXPECT_TRUE(plain.commit().find(plainId)->mesh->treeFrame().isMeshOwn());

    const Mat3 turn(0.8, 0, -0.6, 0, 1, 0, 0.6, 0, 0.8);
    Stage turned;
    const ObjectId id = turned.add(Soup(square).transform(turn, Vec3(0)), {lossy(0.01F, 1)});
    const Level& level = turned.commit();
    const Vec3 wall = glm::abs(level.find(id)->mesh->treeFrame().turn * turn * Vec3(1, 0, 0));
    EXPECT_NEAR(std::max(wall.x, wall.z), 1, 1e-6);
    for (int index = 0; index < 300; ++index) {
        const Vec3 from = random.point(8);
        const Vec3 to = random.point(8);
        EXPECT_NEAR(turned.ray(turn * from, turn * to).value, plain.ray(from, to).value, 1e-6);
        const auto face = static_cast<std::uint32_t>(index);
        bool found = false;
        level.forFacesNear(turn * square.triangles[face][0], 0.001, {},
                           [&](const Body&, std::uint32_t near) { found = found || near == face; });
        EXPECT_TRUE(found);
    }
}

TEST(Level, PassableFacesStopARayOnlyIfTheirDoorIsShut) {
    Material curtain = lossy(0.2F, 10);
    curtain.passable = true;
    Stage stage;
    const ObjectId id = stage.add(Soup().slab(1, 1.1, 2).slab(2, 2.1, 1).slab(3, 3.1),
                                  {Material(), curtain, lossy(0, 0)});
    const Level& level = stage.commit();
    const Vec3 from(0, 1, 0);
    const Vec3 to(4, 1, 0);
    Obstacles obstacles;
    EXPECT_NEAR(level.firstHit(from, to, obstacles)->along, 0.75, 1e-6);
    obstacles.resting = false;
    EXPECT_FALSE(level.blocked(from, to, obstacles));
    obstacles.doors = true;
    EXPECT_NEAR(level.firstHit(from, to, obstacles)->along, 0.5, 1e-6);
    EXPECT_EQ(level.find(id)->role(level.firstHit(from, to, obstacles)->face), Role::passable);
    obstacles.passed = std::span(&id, 1);
    EXPECT_FALSE(level.blocked(from, to, obstacles));
    EXPECT_NEAR(level.energyThroughDoors(from, to, ~0U)[0], 0.1, 1e-5);
    EXPECT_EQ(level.energyThroughDoors(from, to, 2), Bands(1));
}

int changesInLastVersion(const Level& level, ChangeKind least) {
    int count = 0;
    level.changes().forEachSince(level.version() - 1, least, [&](const Bounds&) { ++count; });
    return count;
}

TEST(LevelBuilder, AMovingBodyLeavesTheAirUntilItRests) {
    Stage stage;
    ObjectState state = stage.object(Soup().slab(1, 2));
    const ObjectId id = stage.add(state);
    const std::uint64_t added = stage.commit().restingVersion();
    const auto step = [&]() -> const Level& {
        state.position.y += 0.01;
        stage.builder.set(id, state);
        return stage.commit(0.1);
    };
    EXPECT_FALSE(step().hasMovingSolids());
    EXPECT_TRUE(step().hasMovingSolids());
    EXPECT_EQ(step().restingVersion(), added + 2);
    Obstacles restingOnly;
    restingOnly.moving = false;
    EXPECT_FALSE(step().blocked({0, 0, 0}, {4, 0, 0}, restingOnly));
    EXPECT_TRUE(step().blocked({0, 0, 0}, {4, 0, 0}, {}));
    EXPECT_EQ(changesInLastVersion(step(), ChangeKind::obstacle), 1);
    EXPECT_TRUE(stage.commit(0.2).hasMovingSolids());
    EXPECT_FALSE(stage.commit(0.05).hasMovingSolids());
    EXPECT_EQ(stage.commit().restingVersion(), added + 3);
}

TEST(LevelBuilder, AChangeTouchesOnlyWhatIsNearItUntilItIsForgotten) {
    Stage stage;
    ObjectState crate = stage.object(Soup().box(Vec3(0), Vec3(1)));
    const ObjectId id = stage.add(crate);
    const std::uint64_t first = stage.commit().version();
    const Bounds near{{0.5, 0.5, 0.5}, {0.6, 0.6, 0.6}};
    const Bounds far{{50, 0, 0}, {51, 1, 1}};
    const auto push = [&](int steps) -> const ChangeLog& {
        for (int step = 0; step < steps; ++step) {
            crate.position.x += 0.2;
            stage.builder.set(id, crate);
            stage.commit();
        }
        return stage.commit().changes();
    };
    EXPECT_TRUE(push(10).touch(near, first, ChangeKind::obstacle));
    EXPECT_FALSE(push(0).touch(far, first, ChangeKind::raysOnly));
    EXPECT_FALSE(push(0).touch(near, first + 5, ChangeKind::raysOnly));
    EXPECT_TRUE(push(100).touch(far, first, ChangeKind::raysOnly));
}

TEST(LevelBuilder, DoorsAndLossesDoNotTouchTheAir) {
    Stage stage;
    ObjectState wall = stage.object(Soup().slab(1, 2));
    const ObjectId id = stage.add(wall);
    const auto first = stage.builder.commit(0);
    stage.builder.set(id, wall);
    EXPECT_EQ(stage.builder.commit(1), first);

    ObjectState door = wall;
    door.door = true;
    stage.add(door);
    ObjectState prop = wall;
    prop.raysOnly = true;
    stage.add(prop);
    wall.materials = {lossy(0.5F, 20)};
    stage.builder.set(id, wall);
    const Level& second = stage.commit();
    EXPECT_EQ(second.version(), first->version() + 1);
    EXPECT_EQ(second.restingVersion(), first->restingVersion());
    EXPECT_EQ(changesInLastVersion(second, ChangeKind::obstacle), 2);
    EXPECT_EQ(changesInLastVersion(second, ChangeKind::mapped), 0);
    EXPECT_EQ(first->find(id)->materials[0], Material());
}

TEST(LevelBuilder, RemovingAMeshReturnsItsMemory) {
    Stage stage;
    const HeapScope scope(&stage.heap);
    stage.add(Soup().slab(1, 2));
    stage.commit();
    const auto addAndRemove = [&] {
        const std::int64_t before = stage.heap.bytes;
        const ObjectId id = stage.add(Soup().slab(3, 4).slab(5, 6));
        stage.commit();
        EXPECT_GT(stage.heap.bytes, before);
        stage.builder.remove(id);
        stage.commit();
        return stage.heap.bytes - before;
    };
    // The log of changes grows for its first few dozen versions.
    for (int round = 0; round < 40; ++round) {
        addAndRemove();
    }
    EXPECT_EQ(addAndRemove(), 0);
}

} // namespace
} // namespace earshot::detail::testing
