// Many sounds that start at once, with and without budgets.
#include "paths/game.h"

namespace {

constexpr int burstSize = 200;
constexpr std::uint32_t burstRays = 300;
constexpr std::uint32_t burstSearches = 10;

// A maze whose listener's search is standing, and whose crowd has yet to be updated.
struct Crowded : Game {
    Crowded(Mode mode, std::uint32_t rays, std::uint32_t searches) : Game(mode) {
        Random random(51);
        add(maze(random, 5));
        moveEar({11, 1.5, 11});
        const EarshotSource first = addSource({1, 1.5, 1});
        load();
        destroy(first);
        change([&](EarshotSettings& settings) {
            settings.ray_budget = rays;
            settings.search_budget = searches;
        });
        crowd = addCrowd(*this, 52, 5, burstSize);
    }

    std::vector<EarshotResult> all() { return resultsOf(*this, crowd); }

    std::vector<EarshotSource> crowd;
};

using Burst = testing::TestWithParam<Mode>;
INSTANTIATE_TEST_SUITE_P(, Burst, testing::Values(Mode::game, Mode::exact),
                         testing::PrintToStringParamName());

TEST_P(Burst, KeepsToItsBudgetsAndAnswersEverySound) {
    Crowded limited(GetParam(), burstRays, burstSearches);
    for (int step = 0; step < 90; ++step) {
        limited.play(1);
        const earshot::Stats stats = limited.stats();
        const std::vector<EarshotResult> heard = limited.all();
        std::uint32_t cast = 0;
        for (const EarshotResult& result : heard) {
            cast += result.rays_cast;
        }
        ASSERT_EQ(cast, stats.occlusion_rays) << step;
        ASSERT_LE(stats.occlusion_rays, burstRays) << step;
        ASSERT_LE(stats.source_searches, burstSearches) << step;
        ASSERT_EQ(std::ranges::count_if(heard, hasRoute), burstSize) << step;
        if (step == 0) {
            EXPECT_GT(stats.deferred_rays, 0U);
            EXPECT_GT(stats.deferred_searches, 0U);
            EXPECT_GT(stats.estimated_routes, 0U);
        }
    }
    EXPECT_EQ(limited.stats().deferred_rays + limited.stats().deferred_searches, 0U);
    EXPECT_EQ(limited.stats().estimated_routes, 0U);
}

TEST_P(Burst, TheLoudestAreAsWithNoBudgetAtOnceAndTheRestSoonAfter) {
    Crowded limited(GetParam(), burstRays, burstSearches);
    Crowded free(GetParam(), 0, 0);
    Crowded exact(Mode::exact, 0, 0);
    const auto compare = [&](Crowded& wanted, int frames, double range, const char* when) {
        limited.play(frames);
        wanted.play(frames);
        Mismatch mismatch;
        mismatch.add(limited.all(), wanted.all(), range, when);
        EXPECT_GE(mismatch.errors.size(), 5U);
        EXPECT_LT(mismatch.worst, 1) << mismatch.countOver(1) << " of " << mismatch.errors.size()
                                     << "; " << mismatch.worstCase;
    };
    compare(free, 1, 20, "at once");
    compare(exact, 90, 60, "settled");
}

TEST_P(Burst, StoppedSourcesAreNotCountedAndCastNothing) {
    Crowded game(GetParam(), burstRays, burstSearches);
    game.play(1);
    EXPECT_EQ(game.stats().playing_sources, std::uint32_t{burstSize});
    for (const EarshotSource source : game.crowd) {
        game.setPlaying(source, false);
    }
    for (int step = 1; step <= 30; ++step) {
        game.moveEar({11 + 0.05 * step, 1.5, 11});
        game.play(1);
        const earshot::Stats stats = game.stats();
        for (const std::uint32_t count :
             {stats.playing_sources, stats.occlusion_rays, stats.routes, stats.source_searches,
              stats.deferred_rays, stats.deferred_searches, stats.deferred_routes,
              stats.estimated_routes}) {
            ASSERT_EQ(count, 0U) << step;
        }
        for (const EarshotResult& result : game.all()) {
            ASSERT_TRUE(result.rays_cast == 0 && result.dry[0] == 0 &&
                        result.path_status == EARSHOT_PATH_OFF);
        }
    }
    game.setPlaying(game.crowd[7], true);
    game.play(1);
    EXPECT_EQ(game.stats().playing_sources, 1U);
    EXPECT_TRUE(hasRoute(game.heard(game.crowd[7])));
}

} // namespace
