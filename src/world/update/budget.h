// Shares out work when more is wanted than a limit allows. Claims are granted in order of their
// weight times the square of the time that they have waited.
#pragma once

#include "world/update/pair_work.h"

namespace earshot::detail {

class Budget {
public:
    struct Claim {
        PairWork* work;
        float urgency;
        std::uint32_t cost;
        std::uint32_t order; // breaks ties
    };
    struct Limit {
        std::uint64_t cost = ~std::uint64_t{0};
        std::size_t claims = ~std::size_t{0};
        bool alwaysOne = true; // grant at least one claim, so that a large one does not starve
    };

    void clear();
    // `waited` counts the updates in which the claim has been refused.
    void ask(PairWork& work, std::uint32_t cost, float weight, std::uint32_t waited);
    std::uint64_t asked() const { return asked_; }
    // Grants the most urgent claims that fit, and returns their total cost.
    std::uint64_t share(Limit limit, FunctionRef<void(PairWork&)> grant);
    // The claims that share() did not grant.
    std::span<const Claim> refused() const { return claims_; }

private:
    Vector<Claim> claims_;
    std::uint64_t asked_ = 0;
};

} // namespace earshot::detail
