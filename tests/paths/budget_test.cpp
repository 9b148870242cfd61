// Sharing out work by weight and by waiting time.
#include <gtest/gtest.h>

#include "world/update/budget.h"

namespace earshot::detail::testing {
namespace {

struct Claims : ::testing::Test {
    using Slots = std::vector<std::uint32_t>;

    void ask(std::uint32_t slot, std::uint32_t cost, float weight, std::uint32_t waited = 0) {
        works[slot].slot = slot;
        budget.ask(works[slot], cost, weight, waited);
    }
    Slots share(const Budget::Limit& limit) {
        Slots granted;
        spent = budget.share(limit, [&](PairWork& work) { granted.push_back(work.slot); });
        return granted;
    }

    std::array<PairWork, 4> works;
    Budget budget;
    std::uint64_t spent = 0;
};

TEST_F(Claims, ThatAllFitAreAllGranted) {
    ask(0, 4, 1);
    ask(1, 6, 2);
    EXPECT_EQ(budget.asked(), 10U);
    EXPECT_EQ(share({.cost = 10}).size(), 2U);
    EXPECT_EQ(spent, 10U);
    EXPECT_TRUE(budget.refused().empty());
}

TEST_F(Claims, GoByWeightAndThenInTheOrderAsked) {
    ask(0, 5, 1);
    ask(1, 5, 2);
    ask(2, 5, 3);
    ask(3, 5, 2);
    EXPECT_EQ(share({.cost = 14}), (Slots{2, 1}));
    EXPECT_EQ(spent, 10U);
    EXPECT_EQ(budget.refused().size(), 2U);
    EXPECT_EQ(budget.asked(), 10U);
    EXPECT_EQ(share({.claims = 1}), Slots{3});
    budget.clear();
    EXPECT_EQ(share({}), Slots{});
}

TEST_F(Claims, OneLargerThanTheLimitIsGrantedAloneIfThatIsAllowed) {
    ask(0, 50, 2);
    ask(1, 20, 1);
    EXPECT_EQ(share({.cost = 10, .alwaysOne = false}), Slots{});
    EXPECT_EQ(share({.cost = 10}), Slots{0});
    EXPECT_EQ(spent, 50U);
}

TEST_F(Claims, ALightOneGetsItsTurnByWaiting) {
    std::uint32_t waited = 0;
    for (; waited < 100; ++waited) {
        budget.clear();
        ask(0, 1, 1);
        ask(1, 1, 0.01F, waited);
        if (share({.cost = 1}) == Slots{1}) {
            break;
        }
    }
    EXPECT_NEAR(waited, 10, 1);
}

} // namespace
} // namespace earshot::detail::testing
