// A site that is run as a game runs it, with its background work done between the updates.
#pragma once

#include <functional>
#include <span>

#include "job_queue.h"
#include "paths/site.h"

enum class Mode : std::uint8_t {
    game,  // the default mode, with each job done before the next update
    exact, // the deterministic mode
    busy   // the default mode, with each job left waiting for three updates
};

// For the names of tests that run in both modes.
inline void PrintTo(Mode mode, std::ostream* out) {
    *out << (mode == Mode::game ? "default" : mode == Mode::busy ? "busy" : "deterministic");
}

// For tests of accuracy, which hold the default mode to the deterministic one's tolerances.
using InEitherMode = testing::TestWithParam<Mode>;
#define INSTANTIATE_IN_EITHER_MODE(suite)                                                          \
    INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(Mode::exact, Mode::busy),                    \
                             testing::PrintToStringParamName())

struct Game : JobQueue, Site {
    explicit Game(Mode mode = Mode::game)
        : Site(serving(mode == Mode::exact ? deterministic() : earshot::WorldDef())), mode_(mode) {}
    ~Game() { runJobs(); }

    // Updates, each followed by the background work that is due.
    void play(int frames, double seconds = frame);
    // Plays until the level is mapped, and then for a second.
    void load();
    // Plays until what has jumped has its final result: one update in a deterministic world.
    void settle();
    // With the listener placed there afresh, once it has settled.
    earshot::Result settledAt(const Vec3& position, EarshotSource source);
    // Moves the listener by `pace` metres in each update, and then calls `check` with its place.
    // It stops at a fatal failure.
    void walkTo(const Vec3& to, double pace, const std::function<void(const Vec3&)>& check);

private:
    Mode mode_;
    std::array<std::size_t, 3> waiting_{}; // jobs that each of the last updates made, oldest first
};

// At 1 kHz, against the source's own gain. Silence is -180.
double levelOf(const EarshotResult& result);
bool hasRoute(const EarshotResult& result);

// At head height and clear of the walls, in a maze() of `count` rooms each way.
Vec3 placeInMaze(Random& random, int count);
// The same seed gives the same sources.
std::vector<EarshotSource> addCrowd(Site& site, unsigned seed, int rooms, int count);
std::vector<EarshotResult> resultsOf(Site& site, const std::vector<EarshotSource>& sources);

// How far results are from those wanted.
struct Mismatch {
    // Counts the sources that are within `range` dB of the loudest, as heard or as wanted.
    void add(std::span<const EarshotResult> heard, std::span<const EarshotResult> wanted,
             double range, const std::string& when);
    std::size_t countOver(double decibels) const;

    std::vector<double> errors; // dB
    double worst = 0;
    std::string worstCase;
};
