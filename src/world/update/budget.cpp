#include "world/update/budget.h"

namespace earshot::detail {

void Budget::clear() {
    claims_.clear();
    spent_ = 0;
}

void Budget::ask(std::uint32_t cost, float weight, std::uint32_t& waited, bool& allowed) {
    // Waiting counts squared, so the least important source waits only tens of times longer.
    const auto age = static_cast<float>(waited) + 1;
    claims_.push_back(
        {weight * age * age, static_cast<std::uint32_t>(claims_.size()), cost, &waited, &allowed});
}

std::uint32_t Budget::share(std::uint32_t limit) {
    const auto lessPressing = [](const Claim& a, const Claim& b) {
        return a.urgency != b.urgency ? a.urgency < b.urgency : a.order > b.order;
    };
    std::ranges::make_heap(claims_, lessPressing);
    for (bool first = true; !claims_.empty(); first = false) {
        const Claim& claim = claims_.front();
        spent_ += claim.cost;
        if (spent_ > limit && !first) {
            break;
        }
        *claim.allowed = true;
        *claim.waited = 0;
        std::ranges::pop_heap(claims_, lessPressing);
        claims_.pop_back();
    }
    for (const Claim& claim : claims_) {
        *claim.allowed = false;
        ++*claim.waited;
    }
    return static_cast<std::uint32_t>(claims_.size());
}

float importance(const SourceTraits& traits, const Placement& at) {
    // What is in the way is left out: it is the very thing that may be out of date.
    const float loudness = std::max(traits.gain * at.distanceGain, 1e-3F);
    return traits.priority * loudness / (1 + at.distance / 100);
}

} // namespace earshot::detail
