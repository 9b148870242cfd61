// No result depends on how many doors or moving things there are, or on their order.
#include "paths/game.h"

namespace {

const Vec3 nearSide(4, 1.5, 0);
const Vec3 farSide(-4, 1.5, 0);

// One of a stack beside the listener, out of every way.
Vec3 shelf(int index) {
    const int row = index / 8;
    return {4.6 + 0.15 * (index % 8), 0.1 + 0.35 * row, -1.5};
}

struct AnyNumber : testing::TestWithParam<Mode> {
    earshot::Result settled() {
        game.moveEar(nearSide);
        game.load();
        return game.heard(source);
    }
    void addHatches(int count) {
        for (int index = 0; index < count; ++index) {
            game.addDoor(shelf(index), shelf(index) + Vec3(0.02, 0.3, 0.3), 3);
        }
    }

    Game game{GetParam()};
    EarshotSource source = game.addSource(farSide);
};
INSTANTIATE_TEST_SUITE_P(, AnyNumber, testing::Values(Mode::game, Mode::exact),
                         testing::PrintToStringParamName());

TEST_P(AnyNumber, TheFortiethDoorCostsItsLoss) {
    game.add(hall({{2, 3}}));
    const double open = lossOf(settled());
    addHatches(39);
    game.addDoor({-0.02, 0, 2}, {0.02, 2.1, 3}, 20);
    EXPECT_NEAR(lossOf(settled()), open + 20, 0.3);
}

TEST_P(AnyNumber, TheFortiethMoverIsGoneRound) {
    // Too broad to count as slim, and all nearer than the screen that is in the way.
    std::vector<EarshotObject> movers;
    for (int index = 0; index < 39; ++index) {
        const double x = 5 + 0.1 * index;
        movers.push_back(game.add(Soup().box({x, 0, -1.5}, {x + 0.05, 3, 1.5})));
    }
    movers.push_back(game.add(Soup().box({-2, -9, -9}, {-2, 12, 3})));
    settled();
    for (int step = 1; step <= 90; ++step) {
        for (const EarshotObject mover : movers) {
            game.setPose(mover, at(0, 0, 0.01 * step));
        }
        // A sound that starts has no earlier route to follow.
        game.setPlaying(source, step % 30 != 29);
        game.play(1);
        if (step % 30 == 0) {
            const double edge = 3 + 0.01 * step;
            EXPECT_NEAR(game.heard(source).path_length, std::hypot(6, edge) + std::hypot(2, edge),
                        0.02);
        }
    }
}

TEST_P(AnyNumber, DoorsMadeSixtyFourApartBothCountOnOneWay) {
    game.add(hall({{2, 3}}, 1));
    const double open = lossOf(settled());
    game.addDoor({-0.42, 0, 2}, {-0.38, 2.1, 3}, 10);
    addHatches(63);
    game.addDoor({0.38, 0, 2}, {0.42, 2.1, 3}, 7);
    EXPECT_NEAR(lossOf(settled()), open + 17, 0.3);
}

TEST_P(AnyNumber, DoorsMadeSixtyFourApartAreSeparateWays) {
    // The two ways mirror each other, so shutting both costs what one door does.
    game.add(hall({{-3, -2}, {2, 3}}));
    const double open = lossOf(settled());
    game.addDoor({-0.02, 0, -3}, {0.02, 2.1, -2}, 10);
    addHatches(63);
    game.addDoor({-0.02, 0, 2}, {0.02, 2.1, 3}, 10);
    const earshot::Result heard = settled();
    EXPECT_EQ(heard.arrival_count, 2U);
    EXPECT_NEAR(lossOf(heard), open + 10, 0.3);
    EXPECT_NEAR(heard.direction.z, 0, 0.01);
}

TEST_P(AnyNumber, TheLoudestWayWinsPastManyNearerPanes) {
    // A wall of 36 small windows, and a doorway at its far end.
    Soup room = Soup().box({-6, 0, -5}, {6, 3, 9}).insideOut();
    room.box({-0.1, 0, -5}, {0.1, 3, -4.5}).box({-0.1, 0, 4.5}, {0.1, 3, 7});
    room.box({-0.1, 0, 8}, {0.1, 3, 9});
    for (int bar = 0; bar <= 12; ++bar) {
        room.box({-0.1, 0, 0.75 * bar - 4.55}, {0.1, 3, 0.75 * bar - 4.45});
    }
    for (int bar = 0; bar <= 3; ++bar) {
        room.box({-0.1, bar - 0.05, -4.5}, {0.1, bar + 0.05, 4.5});
    }
    game.add(room);
    const EarshotObject shutter = game.add(Soup().box({-0.05, 0, -4.5}, {0.05, 3, 4.5}));
    const earshot::Result byDoorway = settled();
    ASSERT_NEAR(byDoorway.path_length, 2 * std::hypot(3.9, 7) + 0.2, 0.01);

    game.destroy(shutter);
    for (int column = 0; column < 12; ++column) {
        for (int row = 0; row < 3; ++row) {
            const Vec3 corner(-0.005, row, 0.75 * column - 4.5);
            game.addDoor(corner, corner + Vec3(0.01, 1, 0.75), 55);
        }
    }
    settled();
    const earshot::Result heard = game.heard(source);
    EXPECT_NEAR(heard.path_length, byDoorway.path_length, 0.01);
    EXPECT_NEAR(levelOf(heard), levelOf(byDoorway), 0.5);

    const EarshotSource late = game.addSource(farSide);
    game.play(1);
    EXPECT_NEAR(levelOf(game.heard(late)), levelOf(byDoorway), 1);
}

} // namespace
