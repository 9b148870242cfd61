// The four steps that an update takes for one pair. Different pairs may take them at once.
#pragma once

#include "world/objects/listener.h"
#include "world/objects/pool.h"

namespace earshot::detail {

// What one update is about.
struct UpdateContext {
    const Level& level;
    const PathSystem& paths;
    const Settings& settings;
    const Conventions& host;
    const Pool<Source>& sources;
    std::uint64_t number;
    double seconds;
    bool levelChanged;
    bool settingsChanged;
};

// Far sources take turns at rays. Each has a fixed place on a rayTurns that goes round in 0.15 s.
class RayScheduler {
public:
    void advance(double seconds);
    bool passed(std::uint32_t turn) const {
        constexpr std::uint32_t goldenAngle = 0x9E3779B9; // spreads any run of turns evenly
        return static_cast<std::uint32_t>(turn * goldenAngle - from_) < swept_;
    }

private:
    std::uint32_t from_ = 0;
    std::uint64_t swept_ = 0;
};

struct PairAtWork {
    Pair* pair;
    const SourceView* source;
    const Listener* listener;
};

class PairSteps {
public:
    PairSteps(const UpdateContext& context, const RayScheduler& rayTurns);

    // Works out where a playing source is, and what is due. False if no other step is needed.
    bool prepare(const PairAtWork& work, std::uint32_t turn) const {
        const Pair& pair = *work.pair;
        const bool changed = work.source->changedAt == context_.number || work.listener->moved ||
                             work.listener->settling || context_.settingsChanged;
        if (!changed && !pair.busy && !(pair.traced && context_.levelChanged) &&
            !(pair.routed && !pair.tracker->atRest(context_.paths.frame(), *work.listener->ear))) {
            return false;
        }
        return wake(work, turn, changed);
    }
    // Whether it looked for new paths.
    bool follow(const PairAtWork& work, PathScratch& scratch) const;
    // The number of rays cast.
    std::uint32_t trace(const PairAtWork& work) const;
    void hear(const PairAtWork& work) const;

private:
    bool wake(const PairAtWork& work, std::uint32_t turn, bool changed) const;
    void relocate(const PairAtWork& work, std::uint32_t turn) const;

    const UpdateContext& context_;
    const RayScheduler& rayTurns_;
    float smoothing_;
};

} // namespace earshot::detail
