#include "world/update/budget.h"

namespace earshot::detail {

void Budget::clear() {
    claims_.clear();
    asked_ = 0;
}

void Budget::ask(PairWork& work, std::uint32_t cost, float weight, std::uint32_t waited) {
    // The wait is squared, so a claim with a hundredth of the weight waits only ten times as long.
    const auto age = static_cast<float>(waited) + 1;
    claims_.push_back(
        {&work, weight * age * age, cost, static_cast<std::uint32_t>(claims_.size())});
    asked_ += cost;
}

std::uint64_t Budget::share(Limit limit, FunctionRef<void(PairWork&)> grant) {
    if (asked_ <= limit.cost && claims_.size() <= limit.claims) {
        for (const Claim& claim : claims_) {
            grant(*claim.work);
        }
        claims_.clear();
        return std::exchange(asked_, 0);
    }
    const auto lessPressing = [](const Claim& a, const Claim& b) {
        return a.urgency != b.urgency ? a.urgency < b.urgency : a.order > b.order;
    };
    std::ranges::make_heap(claims_, lessPressing);
    std::uint64_t spent = 0;
    for (std::size_t granted = 0; !claims_.empty() && granted < limit.claims; ++granted) {
        const Claim claim = claims_.front();
        if (spent + claim.cost > limit.cost && (granted > 0 || !limit.alwaysOne)) {
            break;
        }
        spent += claim.cost;
        grant(*claim.work);
        std::ranges::pop_heap(claims_, lessPressing);
        claims_.pop_back();
    }
    asked_ -= spent;
    return spent;
}

} // namespace earshot::detail
