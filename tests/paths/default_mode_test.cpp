// A world that never waits is heard as one that does.
#include "paths/game.h"

namespace {

constexpr double audibleRange = 30; // dB below the loudest
constexpr double allowedError = 3;  // dB
constexpr double headHeight = 1.6;

// The middle of the doorway on the floor, in the wall of a maze's room that faces along `axis`.
Vec3 doorwayOf(const Soup& soup, int x, int z, int axis) {
    Vec3 across(0);
    across[axis] = 0.2;
    Vec3 point(5 * x, headHeight, 5 * z);
    point[axis] += 5;
    do {
        point[2 - axis] += 0.0101;
    } while (pierces(soup, point - across, point + across));
    point[2 - axis] += 0.495;
    return {point.x, 0, point.z};
}

// The same maze and crowd in a game, and in a deterministic world to compare it with.
struct TwinMazes {
    TwinMazes(unsigned seed, int rooms, int sources) {
        Random random(seed);
        soup = maze(random, rooms);
        game.add(soup);
        exact.add(soup);
        crowd = addCrowd(game, seed, rooms, sources);
        exactCrowd = addCrowd(exact, seed, rooms, sources);
    }

    std::vector<EarshotResult> wantedAt(const Vec3& place) {
        exact.heardFrom(place, exactCrowd[0]);
        return resultsOf(exact, exactCrowd);
    }

    // At 3 m/s from the first room, through a doorway along each of these axes in turn.
    Mismatch walk(std::initializer_list<int> axes) {
        std::vector<Vec3> stops;
        std::array<int, 3> room{};
        for (const int axis : axes) {
            Vec3 ahead(0);
            ahead[axis] = 1.3;
            const Vec3 doorway = doorwayOf(soup, room[0], room[2], axis) + Vec3(0, headHeight, 0);
            stops.insert(stops.end(), {doorway - ahead, doorway + ahead});
            ++room[axis];
        }
        game.moveEar(stops[0]);
        game.load();
        Mismatch mismatch;
        int step = 0;
        for (std::size_t leg = 1; leg < stops.size(); ++leg) {
            const double count = std::ceil(glm::distance(stops[leg - 1], stops[leg]) / 0.05);
            for (int along = 1; along <= count; ++along) {
                const Vec3 place = glm::mix(stops[leg - 1], stops[leg], along / count);
                game.moveEar(place);
                game.play(1);
                if (++step % 7 == 0) {
                    mismatch.add(resultsOf(game, crowd), wantedAt(place), audibleRange,
                                 "update " + std::to_string(step));
                }
            }
        }
        return mismatch;
    }

    Soup soup;
    Game game;
    Site exact;
    std::vector<EarshotSource> crowd, exactCrowd;
};

void expectAgreement(const Mismatch& mismatch, std::size_t leastCompared) {
    EXPECT_GE(mismatch.errors.size(), leastCompared);
    EXPECT_LT(mismatch.worst, allowedError) << mismatch.countOver(allowedError) << " of "
                                            << mismatch.errors.size() << "; " << mismatch.worstCase;
}

TEST(DefaultMode, AWalkingListenerHearsWhatOnePutThereWould) {
    TwinMazes twins(31, 4, 40);
    expectAgreement(twins.walk({0, 2, 0, 2}), 200);
}

TEST(DefaultMode, SoDoesOneWhoPassesLeavesThatOverlapTheirFramesAndACrate) {
    TwinMazes twins(32, 3, 30);
    const Vec3 ajar = doorwayOf(twins.soup, 1, 0, 0);
    const Vec3 shut = doorwayOf(twins.soup, 0, 1, 0);
    for (Site* site : {static_cast<Site*>(&twins.game), &twins.exact}) {
        // Its hinge is sunk in the jamb, its top in the lintel, and its tip in the crate.
        const EarshotObject leaf = site->addDoor({-0.02, -0.02, -0.05}, {0.02, 2.15, 1.05}, 15);
        site->setPose(leaf, {toApi(ajar - Vec3(0, 0, 0.5)), {0, 0.383F, 0, 0.924F}});
        site->add(Soup().box(ajar + Vec3(0.6, 0, 0), ajar + Vec3(1.3, 0.9, 0.7)));
        site->addDoor(shut - Vec3(0.02, 0.02, 0.55), shut + Vec3(0.02, 2.15, 0.55), 10);
    }
    expectAgreement(twins.walk({0, 2, 0, 2}), 200);
}

struct AfterATeleport : testing::Test, TwinMazes {
    AfterATeleport() : TwinMazes(33, 8, 120) {
        game.moveEar({1, headHeight, 1});
        game.load();
    }
    // Jumps ten times, and calls check(heard, wanted, name) so many updates after each.
    template <class Check> void jumpAbout(int updates, const Check& check) {
        Random random(34);
        for (int jump = 0; jump < 10; ++jump) {
            const Vec3 place = placeInMaze(random, 8);
            game.moveEar(place, EARSHOT_MOVE_TELEPORT);
            game.play(updates);
            check(resultsOf(game, crowd), wantedAt(place), "jump " + std::to_string(jump));
            game.play(6 - updates);
        }
    }

    Mismatch mismatch;
};

TEST_F(AfterATeleport, TheNearestSourcesAreRightAtOnce) {
    constexpr float nearby = 8; // metres along the route
    jumpAbout(1, [&](const auto& heard, const auto& wanted, const std::string& jump) {
        for (std::size_t index = 0; index < wanted.size(); ++index) {
            if (wanted[index].path_length < nearby) {
                mismatch.add({&heard[index], 1}, {&wanted[index], 1}, 0,
                             jump + ", source " + std::to_string(index));
            }
        }
    });
    expectAgreement(mismatch, 40);
}

TEST_F(AfterATeleport, AllAreRightWithinThreeUpdates) {
    jumpAbout(3, [&](const auto& heard, const auto& wanted, const std::string& jump) {
        EXPECT_EQ(std::ranges::count_if(heard, hasRoute), 120) << jump;
        mismatch.add(heard, wanted, audibleRange, jump);
    });
    expectAgreement(mismatch, 40);
}

} // namespace
