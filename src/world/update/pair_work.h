// The inputs of one update, and the work that it has to do for one pair.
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

// A PairWork lasts for one update. PairSteps::prepare() says what work the pair wants, and the
// schedulers say what it gets.
struct PairWork {
    // The pair's amplitude at the listener with no obstacle, times its priority.
    float openLoudness() const {
        return source->traits->priority * source->traits->gain * pair->placement.distanceGain;
    }

    Pair* pair = nullptr;
    const SourceView* source = nullptr;
    const Listener* listener = nullptr;
    std::uint32_t slot = 0;
    bool moved = false;  // either end moved, or something else changed the placement
    bool routed = false; // the pair's paths take part in this update
    PathTracker::Demand demand;

    PathTracker::Plan pathPlan;
    bool refused = false; // the pair is quiet, and gets none of the work that it wants
    RayPlan rayPlan = RayPlan::none;
    Allowance* followPayer = nullptr; // null: that work is free
    Allowance* searchPayer = nullptr;
    PathTracker::Outcome outcome;
};

} // namespace earshot::detail
