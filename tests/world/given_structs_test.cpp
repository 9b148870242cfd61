// How arrays of structs are read once a later release has added a field to them.
#include <array>
#include <cstddef>

#include <gtest/gtest.h>

#include "api/boundary.h"

namespace {

struct FirstHit {
    std::uint32_t size = sizeof(FirstHit);
    std::uint32_t ray = 0;
};

struct GrownHit {
    std::uint32_t size = sizeof(GrownHit);
    std::uint32_t ray = 0;
    std::uint32_t added = 7;
};

} // namespace

template <> constexpr std::size_t earshot::detail::firstSize<GrownHit> = sizeof(FirstHit);

namespace {

// The fields of the second element of an array, as the later release reads them.
std::array<std::uint32_t, 2> secondOf(const void* first, std::size_t stride) {
    const earshot::detail::GivenStructs given(static_cast<const GrownHit*>(first), 2, stride, "");
    GrownHit hit;
    given.read(1, hit);
    return {hit.ray, hit.added};
}

TEST(GivenStructs, AnOlderCallersElementsTakeTheDefaultOfANewField) {
    const std::array<std::uint32_t, 2> wanted{2, 7};
    const std::array<FirstHit, 2> packed{{{.ray = 1}, {.ray = 2}}};
    EXPECT_EQ(secondOf(packed.data(), 0), wanted);
    EXPECT_EQ(secondOf(packed.data(), sizeof(FirstHit)), wanted);

    struct Contact {
        FirstHit hit;
        std::uint32_t collider = 9; // the game's own, and where the new field would be
    };
    const std::array<Contact, 2> contacts{{{packed[0]}, {packed[1]}}};
    EXPECT_EQ(secondOf(contacts.data(), sizeof(Contact)), wanted);
    EXPECT_THROW(secondOf(packed.data(), sizeof(FirstHit) - 1), earshot::detail::Failure);
}

TEST(GivenStructs, ACurrentCallersElementsAreReadWhole) {
    const std::array<GrownHit, 2> hits{{{}, {.ray = 2, .added = 3}}};
    EXPECT_EQ(secondOf(hits.data(), 0), (std::array<std::uint32_t, 2>{2, 3}));
}

} // namespace
