// Shares out work when more is wanted than a limit allows.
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
        bool alwaysOne = true; // so that a claim larger than the limit does not starve
    };

    void clear();
    // `waited` counts the updates in which the claim has been refused.
    void ask(PairWork& work, std::uint32_t cost, float weight, std::uint32_t waited);
    std::uint64_t asked() const { return asked_; }
    // Grants the most pressing claims that fit, and gives their cost.
    std::uint64_t share(Limit limit, FunctionRef<void(PairWork&)> grant);
    // Those that are left.
    std::span<const Claim> refused() const { return claims_; }

private:
    Vector<Claim> claims_;
    std::uint64_t asked_ = 0;
};

} // namespace earshot::detail
