// Aboard something that moves, all sounds as it does at rest.
#include <glm/gtc/quaternion.hpp>

#include "paths/game.h"

namespace {

struct Berth {
    Vec3 position{0};
    glm::dquat turn{1, 0, 0, 0};

    Vec3 toLocal(const Vec3& point) const { return glm::inverse(turn) * (point - position); }
    EarshotPose carrying(const Vec3& local) const {
        const glm::quat rotation(turn);
        return {toApi(position + turn * local), {rotation.x, rotation.y, rotation.z, rotation.w}};
    }
};

// Ahead at 2 m/s, turning by 17 degrees a second, heaving and rolling.
Berth underWay(int step) {
    const double time = step * frame;
    return {{2 * time, 0.2 * std::sin(2 * time), 0},
            glm::angleAxis(0.3 * time, Vec3(0, 1, 0)) *
                glm::angleAxis(0.08 * std::sin(3 * time), Vec3(1, 0, 0))};
}

// Two cabins with a shut door between them. The fore cabin has a hatch in its side, at z = 5.
struct Ship : Game {
    explicit Ship(Mode mode) : Game(mode) {
        Soup hull;
        hull.box({-6.2, -0.2, -5.2}, {6.2, 0, 5.2}).box({-6.2, 3, -5.2}, {6.2, 3.2, 5.2});
        hull.box({-6.2, 0, -5}, {-6, 3, 5}).box({6, 0, -5}, {6.2, 3, 5});
        hull.box({-6.2, 0, -5.2}, {6.2, 3, -5});
        hull.box({-6.2, 0, 5}, {3, 3, 5.2}).box({4.5, 0, 5}, {6.2, 3, 5.2});
        hull.box({-0.1, 0, -5}, {0.1, 3, 2}).box({-0.1, 0, 3}, {0.1, 3, 5});
        hull.box({-0.1, 2.1, 2}, {0.1, 3, 3});
        parts = {add(hull), addDoor({-0.02, 0, 2}, {0.02, 2.1, 3}, 12)};
        source = addSource(aft);
    }

    void sail(const Berth& berth) {
        for (const EarshotObject part : parts) {
            setPose(part, berth.carrying(Vec3(0)));
        }
        setPose(source, berth.carrying(aft));
    }

    const Vec3 aft{-4, 1.5, 0};
    const Vec3 fore{4, 1.5, 0};
    std::array<EarshotObject, 2> parts{};
    EarshotSource source{};
};

// The largest differences from what is heard at rest.
struct Unrest {
    void add(const EarshotResult& heard, const EarshotResult& wanted, int step) {
        level.add({&heard, 1}, {&wanted, 1}, 0, "update " + std::to_string(step));
        metres = std::max<double>(metres, std::abs(heard.path_length - wanted.path_length));
        degrees = std::max(degrees, degreesBetween(fromApi(heard.local), fromApi(wanted.local)));
    }
    void expectWithin(double decibels) const {
        EXPECT_LT(level.worst, decibels) << level.countOver(decibels) << " of "
                                         << level.errors.size() << "; " << level.worstCase;
        EXPECT_LT(metres, 0.1);
        EXPECT_LT(degrees, 3);
    }

    Mismatch level;
    double metres = 0;
    double degrees = 0;
};

using Vehicles = testing::TestWithParam<Mode>;
INSTANTIATE_TEST_SUITE_P(, Vehicles, testing::Values(Mode::game, Mode::exact),
                         testing::PrintToStringParamName());

TEST_P(Vehicles, AShipSoundsAsAtRestFromAboard) {
    Ship ship(GetParam());
    ship.moveEar(ship.fore);
    ship.load();
    const earshot::Result atRest = ship.heard(ship.source);
    ASSERT_NEAR(atRest.path_length, 2 * std::hypot(3.9, 2) + 0.2, 0.01);
    Unrest unrest;
    // It casts off, sails, and lies still again.
    for (int step = 1; step <= 240; ++step) {
        const Berth berth = underWay(std::min(step, 180));
        ship.sail(berth);
        ship.setPose(ship.ear, berth.carrying(ship.fore));
        ship.play(1);
        unrest.add(ship.heard(ship.source), atRest, step);
    }
    unrest.expectWithin(0.5);
}

TEST_P(Vehicles, AShipSoundsAsAtRestFromTheShore) {
    const Vec3 shore(6, 1.5, 11);
    Ship moored(Mode::exact);
    Ship ship(GetParam());
    ship.moveEar(shore);
    ship.load();
    Unrest unrest;
    for (int step = 1; step <= 180; ++step) {
        const Berth berth = underWay(step);
        ship.sail(berth);
        ship.setPose(ship.ear, {toApi(shore), berth.carrying(Vec3(0)).rotation});
        ship.play(1);
        if (step % 5 == 0) {
            const earshot::Result wanted = moored.heardFrom(berth.toLocal(shore), moored.source);
            ASSERT_EQ(wanted.path_status, EARSHOT_PATH_FOUND);
            unrest.add(ship.heard(ship.source), wanted, step);
        }
    }
    unrest.expectWithin(1);
}

TEST_P(Vehicles, ASoundThatStartsAboardHasItsRouteInThatUpdate) {
    Ship ship(GetParam());
    ship.change([](EarshotSettings& settings) { settings.smoothing_time = 0.1F; });
    ship.moveEar(ship.fore);
    ship.load();
    const earshot::Result atRest = ship.heard(ship.source);
    ship.setPlaying(ship.source, false);
    Unrest unrest;
    for (int step = 1; step <= 180; ++step) {
        const Berth berth = underWay(step);
        ship.sail(berth);
        ship.setPose(ship.ear, berth.carrying(ship.fore));
        const bool sounds = step % 7 == 0;
        const EarshotSource footstep =
            sounds ? ship.add(routedAt(berth.carrying(ship.aft).position)) : EarshotSource{};
        ship.play(1);
        if (sounds) {
            unrest.add(ship.heard(footstep), atRest, step);
            ship.destroy(footstep);
        }
    }
    unrest.expectWithin(1);
}

TEST_P(Vehicles, ALiftKeepsItsOwnSoundAndOpensOntoALanding) {
    // A shaft over x from -2 to 2, and a sealed landing 9 m up, with a doorway between them.
    Soup building = Soup().box({-2.1, -0.2, -2.1}, {8, 12.2, 2.1}).insideOut();
    building.box({2.02, -0.2, -2.1}, {8, 9, 2.1}).box({2.02, 11.1, -2.1}, {2.2, 12.2, 2.1});
    building.box({2.02, 9, -2.1}, {2.2, 11.1, 0.8}).box({2.02, 9, 1.8}, {2.2, 11.1, 2.1});
    // The cabin has a screen across it, and a doorway to match.
    Soup cabin = Soup().box({-2, -0.1, -2}, {2, 0, 2}).box({-2, 2.5, -2}, {2, 2.6, 2});
    cabin.box({-2, 0, -2}, {2, 2.5, -1.9}).box({-2, 0, 1.9}, {2, 2.5, 2});
    cabin.box({-2, 0, -2}, {-1.9, 2.5, 2}).box({1.9, 0, -2}, {2, 2.5, 0.8});
    cabin.box({1.9, 0, 1.8}, {2, 2.5, 2}).box({0, 0, -2}, {0, 2.5, 0});

    Game lift(GetParam());
    lift.add(building);
    const EarshotObject car = lift.add(cabin);
    const EarshotSource music = lift.addSource({-1, 1.5, -1});
    const EarshotSource bell = lift.addSource({6, 10.5, -1});
    lift.moveEar({1, 1.5, -1});
    lift.load();
    const earshot::Result atRest = lift.heard(music);
    ASSERT_NEAR(atRest.path_length, 2 * std::sqrt(2), 0.01);
    Unrest unrest;
    for (int step = 1; step <= 210; ++step) {
        const double height = std::min(0.05 * step, 9.0);
        lift.setPose(car, at(0, height, 0));
        lift.setPose(music, at(-1, height + 1.5, -1));
        lift.moveEar({1, height + 1.5, -1});
        lift.play(1);
        unrest.add(lift.heard(music), atRest, step);
    }
    unrest.expectWithin(0.5);
    EXPECT_NEAR(lift.heard(bell).path_length, std::hypot(0.9, 1.8) + 0.3 + std::hypot(3.8, 1.8),
                0.02);
}

} // namespace
