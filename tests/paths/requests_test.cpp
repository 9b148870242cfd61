// Path and hear requests, which are answered in the background.
#include "paths/game.h"

namespace {

std::vector<EarshotVec3> earsInMaze(Random& random, int rooms, std::size_t count) {
    std::vector<EarshotVec3> ears(count);
    std::ranges::generate(ears, [&] { return toApi(placeInMaze(random, rooms)); });
    return ears;
}

TEST(Requests, AreAnsweredWhileTheLevelChangesInEveryUpdate) {
    Game game;
    game.add(hall({{2, 3}}));
    const EarshotObject cart = game.add(Soup().box({-5, 0, -4.5}, {-3, 2, -2.5}));
    game.play(1);
    const EarshotVec3 from{-4, 1.5, 0};
    const EarshotVec3 to{4, 1.5, 0};
    const EarshotPathQuery path = game.requestPath(from, to);
    const EarshotHearQuery hear = game.requestHear(routedAt(from), &to, 1);
    EarshotResult heard{};
    EXPECT_EQ(game.poll(path).status, EARSHOT_PATH_PENDING);
    EXPECT_FALSE(game.pollHear(hear, &heard, 1));
    EXPECT_EQ(heard.size, 0U);

    // Each job runs an update late, so the level is never as it was when the job was made.
    for (int step = 0; step < 30; ++step) {
        const std::size_t late = game.waitingJobs();
        game.setPose(cart, at(0.02 * step, 0, 0));
        game.addBox({1 + 0.1 * step, 0, -4}, {1.05 + 0.1 * step, 0.5, -3});
        game.run(1);
        game.runJobs(late);
    }
    const double byTheJamb = 2 * std::hypot(3.9, 2) + 0.2;
    EXPECT_NEAR(game.poll(path).length, byTheJamb, 0.01);
    ASSERT_TRUE(game.pollHear(hear, &heard, 1));
    EXPECT_NEAR(heard.path_length, byTheJamb, 0.1);
}

TEST(Requests, FromManyFarPlacesAreAllAnsweredWhileTheGameIsPaused) {
    Game game;
    std::vector<EarshotPathQuery> queries;
    for (int place = 1; place <= 12; ++place) {
        const double x = 200.0 * place;
        game.addBox({x - 0.1, -5, -5}, {x + 0.1, 5, 2});
    }
    game.play(1);
    for (int place = 1; place <= 12; ++place) {
        const double x = 200.0 * place;
        queries.push_back(game.requestPath({x - 4, 0, 0}, {x + 4, 0, 0}));
    }
    for (int step = 0; step < 200; ++step) {
        game.update(0);
        game.runJobs();
    }
    for (const EarshotPathQuery query : queries) {
        EXPECT_NEAR(game.poll(query).length, 2 * std::hypot(3.9, 2) + 0.2, 0.01);
    }
}

TEST(Requests, FiveHundredDoNotHoldUpAListenersSearches) {
    Random random(61);
    Game game;
    game.add(maze(random, 4));
    game.addSource({19, 1.5, 19});
    game.moveEar({1, 1.5, 1});
    game.load();
    // The host has time for only a few jobs in each update.
    const auto searchesInASecond = [&] {
        std::uint32_t searches = 0;
        for (int step = 0; step < 60; ++step) {
            game.moveEar({1 + 0.05 * std::abs(step - 30), 1.5, 1});
            game.run(1);
            game.runJobs(3);
            searches += game.stats().listener_searches;
        }
        return searches;
    };
    const std::uint32_t undisturbed = searchesInASecond();
    ASSERT_GE(undisturbed, 3U);

    std::vector<EarshotPathQuery> queries(500);
    std::ranges::generate(queries, [&] {
        return game.requestPath(toApi(placeInMaze(random, 4)), toApi(placeInMaze(random, 4)));
    });
    EXPECT_GE(searchesInASecond() + 1, undisturbed);
    EXPECT_NE(game.poll(queries.front()).status, EARSHOT_PATH_PENDING);
    EXPECT_EQ(game.poll(queries.back()).status, EARSHOT_PATH_PENDING);
    game.play(60);
    for (const EarshotPathQuery query : queries) {
        ASSERT_GE(game.poll(query).point_count, 2U);
    }
}

TEST(Requests, AHearRequestGivesWhatTheBlockingCallDoes) {
    for (const Mode mode : {Mode::game, Mode::exact}) {
        SCOPED_TRACE(testing::PrintToString(mode));
        Random random(62);
        Game game(mode);
        game.add(maze(random, 4));
        game.load();
        std::vector<EarshotVec3> ears = earsInMaze(random, 4, 40);
        earshot::SourceDef shout = routedAt({9, 1.5, 9});
        shout.gain = 2;
        std::vector<EarshotResult> wanted(ears.size());
        game.hear(shout, ears.data(), 40, wanted.data());
        ASSERT_EQ(std::ranges::count_if(wanted, hasRoute), 40);

        const EarshotHearQuery query = game.requestHear(shout, ears.data(), 40);
        // They were copied.
        shout.gain = 0;
        std::ranges::fill(ears, EarshotVec3{});
        game.play(3);
        std::vector<EarshotResult> heard(ears.size());
        ASSERT_TRUE(game.pollHear(query, heard.data(), 40));
        for (std::size_t ear = 0; ear < ears.size(); ++ear) {
            EXPECT_NEAR(levelOf(heard[ear]), levelOf(wanted[ear]), 0.01) << ear;
            EXPECT_NEAR(heard[ear].path_length, wanted[ear].path_length, 0.001) << ear;
            EXPECT_LT(apart(heard[ear].direction, wanted[ear].direction), 0.001) << ear;
        }
    }
}

TEST(Requests, CancellingSomeFreesThemAndLeavesTheRest) {
    Random random(63);
    Game game;
    game.add(maze(random, 3));
    game.load();
    const std::vector<EarshotVec3> ears = earsInMaze(random, 3, 50);
    std::vector<EarshotResult> heard(ears.size());
    const auto askAndCancel = [&] {
        std::vector<EarshotHearQuery> queries(100);
        std::ranges::generate(queries, [&] {
            return game.requestHear(routedAt({1, 1.5, 1}), ears.data(), 50);
        });
        // Some are finished, some under way, and some still waiting.
        game.runJobs(3);
        const EarshotHearQuery kept = queries.back();
        queries.pop_back();
        for (const EarshotHearQuery query : queries) {
            EXPECT_TRUE(game.cancelHear(query));
        }
        game.play(3);
        EXPECT_TRUE(game.pollHear(kept, heard.data(), 50));
        EXPECT_EQ(std::ranges::count_if(heard, hasRoute), 50);
        game.cancelHear(kept);
        game.play(1);
        return game.stats().memory;
    };
    const std::uint64_t first = askAndCancel();
    EXPECT_LT(askAndCancel(), first + 4096);
}

} // namespace
