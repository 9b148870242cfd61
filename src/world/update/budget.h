// Shares out work when more is due than a budget allows.
#pragma once

#include "world/update/pair.h"

namespace earshot::detail {

class Budget {
public:
    void clear();
    // Work that cannot wait.
    void spend(std::uint32_t cost) { spent_ += cost; }
    // `allowed` is set by share(). `waited` counts the updates for which it has been refused.
    void ask(std::uint32_t cost, float weight, std::uint32_t& waited, bool& allowed);
    // Grants the most pressing claims that fit, and always one, so that nothing starves. Returns
    // the number refused.
    std::uint32_t share(std::uint32_t limit);

private:
    struct Claim {
        float urgency;
        std::uint32_t order;
        std::uint32_t cost;
        std::uint32_t* waited;
        bool* allowed;
    };
    Vector<Claim> claims_;
    std::uint64_t spent_ = 0;
};

// How much it matters that a source is up to date.
float importance(const SourceTraits& traits, const Placement& at);

} // namespace earshot::detail
