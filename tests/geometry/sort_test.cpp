#include "base/sort.h"

#include <algorithm>
#include <random>
#include <vector>

#include <gtest/gtest.h>

namespace earshot::detail {
namespace {

// Random, with many equal, rising, falling, and rising then falling.
std::vector<std::vector<int>> inputsOfSize(int size) {
    std::mt19937 dice(static_cast<unsigned>(size));
    std::vector<std::vector<int>> inputs(5);
    for (int index = 0; index < size; ++index) {
        inputs[0].push_back(static_cast<int>(dice() % 100000));
        inputs[1].push_back(static_cast<int>(dice() % 3));
        inputs[2].push_back(index);
        inputs[3].push_back(-index);
        inputs[4].push_back(std::min(index, size - index));
    }
    return inputs;
}

TEST(Sort, AgreesWithTheStandardLibraryInFewComparisons) {
    for (const int size : {0, 1, 2, 16, 17, 100, 4096}) {
        for (std::vector<int>& items : inputsOfSize(size)) {
            std::vector<int> expected = items;
            std::ranges::sort(expected);
            int comparisons = 0;
            sortItems(items, [&](int a, int b) { return ++comparisons, a < b; });
            EXPECT_EQ(items, expected);
            EXPECT_LE(comparisons, 2 * 12 * size); // twice n log2 n, for the largest
        }
    }
}

TEST(Sort, SelectsTheLeast) {
    for (const int size : {1, 2, 3, 40}) {
        for (int count = 0; count <= size; ++count) {
            for (std::vector<int>& items : inputsOfSize(size)) {
                std::vector<int> expected = items;
                std::ranges::sort(expected);
                selectLeast(std::span(items), static_cast<std::size_t>(count));
                std::sort(items.begin(), items.begin() + count);
                std::sort(items.begin() + count, items.end());
                EXPECT_EQ(items, expected) << size << ", " << count;
            }
        }
    }
}

} // namespace
} // namespace earshot::detail
