// Decides how much work each pair's paths get in an update. Loud pairs get all that they want, and
// quiet ones share an allowance, so that cost follows what can be heard. Work is counted in units
// of about one ray, never in seconds, so results do not depend on the machine or its threads.
#pragma once

#include "world/update/budget.h"

namespace earshot::detail {

// The work that may be done in each update. Unused work can be saved up, and an overrun is paid
// back.
class Allowance {
public:
    void refill(double perUpdate, double most) {
        // A debt is capped at a few updates' worth, so that one hard search delays nothing for
        // long.
        constexpr double longestDebt = 4;
        balance_ = std::clamp(balance_ + perUpdate, -longestDebt * perUpdate, most);
    }
    void spend(double work) { balance_ -= work; }
    std::uint64_t balance() const { return static_cast<std::uint64_t>(std::max(balance_, 0.0)); }
    Budget::Limit limit() const { return {.cost = balance(), .alwaysOne = balance_ > 0}; }

private:
    double balance_ = infinity;
};

class PathScheduler {
public:
    // Sets each pair's pathPlan. `routed` counts the pairs with paths, those at rest included.
    void share(const UpdateContext& context, std::span<PairWork* const> works,
               std::uint32_t routed);

    // Call after the work is done, to take what it really cost from the allowances.
    static void charge(std::span<PairWork* const> works);

private:
    // The claims and the allowance for one kind of work.
    struct Queue {
        Budget claims;
        Allowance allowance;
    };

    void ask(const UpdateContext& context, PairWork& work);

    Queue firstAnswers_;
    Queue follows_;
    Queue urgentSearches_;
    Queue searches_;
    std::uint64_t sinceFirst_ = 0; // updates since an urgent pair was new or jumped
    bool crowded_ = false; // some pair was refused work to follow its paths in the last update
};

} // namespace earshot::detail
