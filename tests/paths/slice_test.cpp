#include "geometry/stage.h"
#include "paths/shorten/slice.h"

#include <numbers>

namespace earshot::detail::testing {
namespace {

// A finely modelled handle, 10 cm across, beside a wall that is made of strips 1 cm wide.
TEST(Slice, ABarIsSlimAtAnySizeOverItsOwnInAnyOrderOfAsking) {
    Soup soup;
    const auto addStrip = [&](const Vec2& from, const Vec2& to) {
        soup.add({Vec3(from, -1), Vec3(to, -1), Vec3(to, 1)});
        soup.add({Vec3(from, -1), Vec3(to, 1), Vec3(from, 1)});
    };
    const auto onBar = [](int step) {
        const double angle = step * std::numbers::pi / 100;
        return 0.05 * Vec2(std::cos(angle), std::sin(angle));
    };
    for (int step = 0; step < 200; ++step) {
        addStrip(onBar(step), onBar(step + 1));
        addStrip({0.2, 0.01 * step - 1}, {0.2, 0.01 * step - 0.99});
    }
    Stage stage;
    stage.add(soup);
    Slice slice;
    ASSERT_TRUE(slice.cut(stage.commit(), {}, Slice::Disc::across(Vec3(0), {0, 0, 1}, 3)));
    ASSERT_EQ(slice.lines().size(), 800);
    for (const double size : {0.02, 0.099, 0.101, 0.05, 1.9, 2.1, 0.3}) {
        for (std::size_t line = 0; line < slice.lines().size(); line += 7) {
            const double across = slice.lines()[line].distance < 0.1 ? 0.1 : 2;
            ASSERT_EQ(slice.isSlim(line, size), across < size) << line << " at " << size;
        }
    }
}

} // namespace
} // namespace earshot::detail::testing
