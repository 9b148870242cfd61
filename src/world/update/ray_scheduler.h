// Decides whose occlusion rays are cast in an update.
#pragma once

#include "world/update/budget.h"

namespace earshot::detail {

class RayScheduler {
public:
    // Far sources take turns to cast rays. Each has a fixed place on a circle, and this advances a
    // sweep that goes round the circle every 0.15 s.
    void advance(double seconds);
    bool isTurnOf(std::uint32_t turn) const {
        constexpr std::uint32_t goldenAngle = 0x9E3779B9; // spreads any run of turns evenly
        return static_cast<std::uint32_t>(turn * goldenAngle - from_) < swept_;
    }

    // Cuts each pair's rayPlan down to fit `rayBudget`. Returns the number of pairs that get less
    // than they want.
    std::uint32_t share(std::span<PairWork* const> works, std::uint32_t rayBudget, bool hostCasts);

private:
    std::uint32_t from_ = 0;
    std::uint64_t swept_ = 0;
    Budget whole_;
    Budget rest_;
};

} // namespace earshot::detail
