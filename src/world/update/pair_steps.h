// The steps that an update takes for one pair. Different pairs may run them on different threads at
// once.
#pragma once

#include "world/update/ray_scheduler.h"

namespace earshot::detail {

class PairSteps {
public:
    PairSteps(const UpdateContext& context, const RayScheduler& rayTurns);

    // Works out where a playing source is, and what work it wants. Returns false if no other step
    // is needed. `turn` is any number that differs between pairs, and staggers their work.
    bool prepare(PairWork& work, std::uint32_t turn, PairScratch& scratch) const;

    // These three carry out the schedulers' plans, in this order.
    PathTracker::Outcome follow(const PairWork& work, PairScratch& scratch) const;
    void castRays(const PairWork& work) const;
    void hear(const PairWork& work, PairScratch& scratch) const;

private:
    void relocate(const PairWork& work, std::uint32_t turn) const;
    void relocateAmbience(const PairWork& work, std::uint32_t turn, bool afresh,
                          double shift) const;
    bool dependsOnDistance(const PairWork& work) const;
    void prepareRays(PairWork& work, std::uint32_t turn) const;
    bool wakePaths(const PairWork& work, std::uint32_t turn, bool raysBusy) const;
    bool preparePaths(PairWork& work, PairScratch& scratch) const;
    Ambience::Scene sceneOf(const PairWork& work) const;
    bool prepareAmbience(PairWork& work, PairScratch& scratch) const;
    void hearAmbience(const PairWork& work, PairScratch& scratch) const;

    const UpdateContext& context_;
    const RayScheduler& rayTurns_;
    float smoothing_;
};

} // namespace earshot::detail
