// What one update is about, and what it has to do for one pair.
#pragma once

#include "world/objects/listener.h"
#include "world/objects/pool.h"

namespace earshot::detail {

struct UpdateContext {
    const Level& level;
    const PathContext& paths;
    const Settings& settings;
    const Conventions& host;
    const Pool<Source>& sources;
    std::span<const std::uint32_t> playing; // the slots of the sources that play
    std::uint64_t number;
    double seconds;
    bool levelChanged;
    bool settingsChanged;
};

class Allowance;

enum class RayPlan : std::uint8_t { none, guess, centre, all };

// It lasts for one update. PairSteps::prepare() says what is wanted, and the schedulers what is
// done.
struct PairWork {
    // Its amplitude at the listener with nothing in the way, times its priority.
    float openLoudness() const {
        return source->traits->priority * source->traits->gain * pair->placement.distanceGain;
    }

    Pair* pair = nullptr;
    const SourceView* source = nullptr;
    const Listener* listener = nullptr;
    std::uint32_t slot = 0;
    bool moved = false;  // either end, or anything else that its placement depends on
    bool routed = false; // its paths take part in this update
    PathTracker::Demand demand;

    PathTracker::Plan pathPlan;
    bool refused = false; // it is quiet, and gets none of the work that it wants
    RayPlan rayPlan = RayPlan::none;
    Allowance* followPayer = nullptr; // null: that work is free
    Allowance* searchPayer = nullptr;
    PathTracker::Outcome outcome;
};

} // namespace earshot::detail
