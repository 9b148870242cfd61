// Quicksort and quickselect, in place of the standard library's. Those put equal elements in a
// different order on each platform, which would change results. They also compile to several
// kilobytes for each use, which came to a seventh of the WebAssembly module.
#pragma once

#include <functional>
#include <ranges>
#include <span>
#include <utility>

#include "base/scramble.h"

namespace earshot::detail {

// Moves a pivot to its sorted position, with the lesser items before it, and returns that position.
// A hash chooses the pivot, so that no natural order of the input is slow.
template <class T, class Before>
std::size_t splitAtPivot(std::span<T> items, const Before& before) {
    const std::uint64_t share = scramble(items.size()) >> 33U; // a fraction of 2^31
    const auto chosen = static_cast<std::size_t>(share * (items.size() - 1) >> 31U);
    std::swap(items[0], items[1 + chosen]);
    std::size_t low = 0;
    std::size_t high = items.size();
    for (;;) {
        while (++low < items.size() && before(items[low], items[0])) {
        }
        while (--high > 0 && before(items[0], items[high])) {
        }
        if (low >= high) {
            break;
        }
        std::swap(items[low], items[high]);
    }
    if (high > 0) {
        std::swap(items[0], items[high]);
    }
    return high;
}

template <class T, class Before> void quicksort(std::span<T> items, const Before& before) {
    constexpr std::size_t fewItems = 16;
    while (items.size() > fewItems) {
        const std::size_t pivot = splitAtPivot(items, before);
        // Recursing only into the smaller side keeps the stack depth logarithmic.
        std::span<T> smaller = items.first(pivot);
        items = items.subspan(pivot + 1);
        if (smaller.size() > items.size()) {
            std::swap(smaller, items);
        }
        quicksort(smaller, before);
    }
    for (std::size_t next = 1; next < items.size(); ++next) {
        T item = std::move(items[next]);
        std::size_t place = next;
        for (; place > 0 && before(item, items[place - 1]); --place) {
            items[place] = std::move(items[place - 1]);
        }
        items[place] = std::move(item);
    }
}

// Takes its arguments as std::ranges::sort does.
template <std::ranges::contiguous_range Range, class Less = std::ranges::less,
          class Key = std::identity>
void sortItems(Range&& items, Less less = {}, Key key = {}) {
    quicksort(std::span(std::ranges::data(items), std::ranges::size(items)),
              [&](const auto& a, const auto& b) {
                  return less(std::invoke(key, a), std::invoke(key, b));
              });
}

// Moves the least `count` items to the front, in any order.
template <class T, class Less = std::ranges::less>
void selectLeast(std::span<T> items, std::size_t count, Less less = {}) {
    while (count > 0 && count < items.size()) {
        const std::size_t pivot = splitAtPivot(items, less);
        if (count <= pivot) {
            items = items.first(pivot);
        } else {
            items = items.subspan(pivot + 1);
            count -= pivot + 1;
        }
    }
}

} // namespace earshot::detail
