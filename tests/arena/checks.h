// What must hold of every source in every frame of a walk.
//
// - Every number is finite.
// - No leg of a route crosses a triangle, give or take 0.1 mm.
// - A sealed source has no route. Behind opaque walls it is silent, dry and wet, to 100 dB below
//   its level at 1 m. Behind walls that pass sound, its dry sound loses at least what they take.
// - No audible level steps by over 3 dB from one frame to the next. A level is the dry or the wet
//   gain at 500 Hz. It is audible down to 60 dB below the source's level at 1 m, and anything
//   quieter counts as that. The one exception is what passes the walls: where materials pass sound
//   and the straight line crosses a triangle in either frame, a dry step is excused if it would be
//   within 3 dB had the arrival along that line stayed as it was.
#pragma once

#include <optional>

#include <earshot/earshot.hpp>

#include "arena/ray_test.h"

struct Tally {
    void add(const Tally& other);
    long failures() const { return notFinite + crossings + leaks + drySteps + wetSteps; }

    long triangles = 0, frames = 0, results = 0, sealedResults = 0, audibleResults = 0, routes = 0;
    long notFinite = 0, crossings = 0, leaks = 0, drySteps = 0, wetSteps = 0, excusedSteps = 0;
    double worstDryStep = 0, worstWetStep = 0; // dB, of those that are not excused
};

// Follows one source, counts what it finds, and prints its first few failures.
class SourceChecks {
public:
    struct Expected {
        std::optional<float> sealedGain; // the most that its walls pass, if it is sealed off
        bool wallsPassSound = false;
    };

    SourceChecks(std::size_t index, const Expected& expected, const RayTest& level, Tally& tally)
        : index_(index), expected_(expected), level_(level), tally_(tally) {}

    // Steps are not checked while the level loads, which has negative frames.
    void check(int frame, const EarshotResult& result, const EarshotPath& path);

private:
    void checkRoute(const EarshotPath& path);
    void checkSeal(float wallGain, const EarshotPath& path);
    void checkSteps();
    void fail(long& count, const char* what, double before, double now);

    std::size_t index_;
    Expected expected_;
    const RayTest& level_;
    Tally& tally_;
    int frame_ = 0, printed_ = 0;
    EarshotResult before_{}, now_{};
};
