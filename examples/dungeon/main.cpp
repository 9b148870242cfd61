// A game in small: an endless dungeon streams in round a walking player, with 150 swinging doors,
// 25 torches, and 20 guards who hear footsteps. It runs in real time, in the mode that never waits.
//
// usage: dungeon [SECONDS]
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "check.h"
#include "guards.h"
#include "level.h"

namespace dungeon {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int frameRate = 60;
constexpr double frameSeconds = 1.0 / frameRate;

class Game {
public:
    Game() {
        earshot::Settings settings;
        settings.path_max_length = 60; // a search never looks further, however much is loaded
        world_.set(settings);
        listener_ = world_.addListener(player_.position());
        check(world_.status());
    }

    void step(int frame) {
        // First tell Earshot what has changed...
        player_.intent = {1, 0, 0.3f};
        player_.walk(3 * frameSeconds, random_);
        const EarshotPose head{player_.position(), {}};
        check(earshot_listener_set_pose(world_.get(), listener_, &head, 0));
        guards_.patrol(player_.from, frameSeconds);
        level_.streamAround(chunkOf(player_.from));
        std::vector<EarshotVec3> people = guards_.positions();
        people.push_back(head.position);
        level_.swingDoors(people, frameSeconds);

        // ...then update, and read the results. A real game hands them to its mixer.
        check(earshot_world_update(world_.get(), frameSeconds));
        std::vector<EarshotSource> sources = level_.torches();
        sources.insert(sources.end(), guards_.sources().begin(), guards_.sources().end());
        results_.resize(sources.size());
        check(earshot_results_get(world_.get(), listener_, sources.data(),
                                  static_cast<std::uint32_t>(sources.size()), results_.data(),
                                  sizeof(EarshotResult)));

        if (frame % (frameRate / 2) == 0) {
            const Clock::time_point start = Clock::now();
            alerted_ = guards_.hear({head.position.x, 0.05, head.position.z});
            hearSeconds_ = std::chrono::duration<double>(Clock::now() - start).count();
        }
        report(frame);
    }

private:
    void report(int frame) {
        const earshot::Stats stats = world_.stats();
        updateSeconds_.push_back(stats.update_seconds);
        if (frame % frameRate != 0) {
            return;
        }
        const auto count = [&](int32_t status) {
            return static_cast<int>(
                std::ranges::count(results_, status, &EarshotResult::path_status));
        };
        std::ranges::sort(updateSeconds_);
        std::printf("%4d %6d %5d %7d %6d %7d %7d %9.2f %8.2f %7.2f %6.1f\n", frame / frameRate,
                    level_.chunksPlaced(), static_cast<int>(level_.doorCount()),
                    static_cast<int>(results_.size()),
                    count(EARSHOT_PATH_FOUND) + count(EARSHOT_PATH_DIRECT),
                    count(EARSHOT_PATH_NOT_READY) + count(EARSHOT_PATH_PENDING), alerted_,
                    1e3 * updateSeconds_[updateSeconds_.size() / 2], 1e3 * updateSeconds_.back(),
                    1e3 * hearSeconds_, static_cast<double>(stats.memory) / 1e6);
        updateSeconds_.clear();
    }

    earshot::World world_; // first, so that it outlives the loading threads
    Level level_{world_};
    Guards guards_{world_.get(), 20};
    Walker player_{Cell{}};
    EarshotListener listener_{};
    std::mt19937 random_{1};
    std::vector<EarshotResult> results_;
    std::vector<double> updateSeconds_;
    double hearSeconds_ = 0;
    int alerted_ = 0;
};

void play(int seconds) {
    Game game;
    std::puts("time chunks doors sources routed waiting alerted update ms worst ms hear ms     MB");
    const Clock::time_point start = Clock::now();
    for (int frame = 1; frame <= seconds * frameRate; ++frame) {
        game.step(frame);
        std::this_thread::sleep_until(start + std::chrono::duration<double>(frame * frameSeconds));
    }
}

} // namespace
} // namespace dungeon

int main(int argc, char** argv) {
    char* rest = nullptr;
    const long seconds = argc > 1 ? std::strtol(argv[1], &rest, 10) : 20;
    if (argc > 2 || (rest != nullptr && *rest != 0) || seconds < 1 || seconds > 86400) {
        std::fputs("usage: dungeon [SECONDS]      1 to 86400; default 20\n", stderr);
        return 2;
    }
    try {
        dungeon::play(static_cast<int>(seconds));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "dungeon: %s\n", error.what());
        return 1;
    }
    return 0;
}
