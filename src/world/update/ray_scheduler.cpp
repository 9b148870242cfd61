#include "world/update/ray_scheduler.h"

namespace earshot::detail {
namespace {

constexpr double oldestRays = 0.15; // seconds
constexpr double stepsRoundCircle = 4294967296.0;
// With this weight, a source with no answer ranks like an equally loud one that has waited about
// ten updates.
constexpr float unknownBoost = 100;
// Metres. Among sources that are equally loud, one this far off weighs half as much as a near one.
constexpr float halfWeightDistance = 100;
constexpr float leastLoudness = 1e-3F;

bool isUnknown(const PairWork& work) { return work.pair->rays.state() <= PairRays::State::guessed; }

// The weight ignores occlusion, because occlusion is what may be out of date.
float rayWeightOf(const PairWork& work) {
    return std::max(work.openLoudness(), work.source->traits->priority * leastLoudness) /
           (1 + work.pair->placement.distance / halfWeightDistance) *
           (isUnknown(work) ? unknownBoost : 1);
}

} // namespace

void RayScheduler::advance(double seconds) {
    from_ += static_cast<std::uint32_t>(swept_);
    swept_ = static_cast<std::uint64_t>(
        std::ceil(std::min(seconds / oldestRays, 1.0) * stepsRoundCircle));
}

std::uint32_t RayScheduler::share(std::span<PairWork* const> works, std::uint32_t rayBudget,
                                  bool hostCasts) {
    const auto grant = [](PairWork& work, RayPlan plan) {
        work.rayPlan = plan;
        work.pair->rays.waited = 0;
    };
    whole_.clear();
    bool burst = false;
    for (PairWork* work : works) {
        if (work->rayPlan == RayPlan::all) {
            PairRays& rays = work->pair->rays;
            whole_.ask(*work, rayCost(*work->source->traits), rayWeightOf(*work), rays.waited++);
            work->rayPlan = rays.state() == PairRays::State::fresh ? RayPlan::guess : RayPlan::none;
            burst = burst || isUnknown(*work);
        }
    }
    // In a burst of new sources, half of the budget gives the loudest all their rays, and the other
    // half gives as many as possible their centre ray.
    burst = burst && !hostCasts && whole_.asked() > rayBudget;
    const std::uint64_t spent =
        whole_.share({.cost = burst ? rayBudget / 2 : rayBudget, .alwaysOne = !burst},
                     [&](PairWork& work) { grant(work, RayPlan::all); });
    auto deferred = static_cast<std::uint32_t>(whole_.refused().size());
    if (burst) {
        rest_.clear();
        for (const Budget::Claim& claim : whole_.refused()) {
            rest_.ask(*claim.work, isUnknown(*claim.work) ? 1 : claim.cost, claim.urgency, 0);
        }
        rest_.share({.cost = rayBudget - spent, .alwaysOne = spent == 0}, [&](PairWork& work) {
            const bool whole = !isUnknown(work) || rayCost(*work.source->traits) == 1;
            grant(work, whole ? RayPlan::all : RayPlan::centre);
            deferred -= whole ? 1 : 0;
        });
    }
    return deferred;
}

} // namespace earshot::detail
