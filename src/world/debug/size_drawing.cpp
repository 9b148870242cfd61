#include "world/debug/size_drawing.h"

#include <cstdio>

namespace earshot::detail {
namespace {

constexpr EarshotColor ballColor{255, 255, 255, 110};

// From red for a hidden spoke to green for one in sight.
EarshotColor spokeColor(float seen) {
    const auto channel = [](float share) {
        return static_cast<std::uint8_t>(std::lround(40 + 215 * std::clamp(share, 0.F, 1.F)));
    };
    return {channel(1 - seen), channel(seen), 40, 150};
}

} // namespace

void drawSize(const SourceTraits& traits, const Vec3& position, const Pair* pair,
              std::uint32_t flags, DebugDrawList& drawList) {
    if ((flags & EARSHOT_DRAW_SOURCES) != 0 && traits.radius > 0 && !traits.area) {
        drawList.use(EARSHOT_DRAW_SOURCES, ballColor);
        drawList.sphere(position, traits.radius);
    }
    if (pair == nullptr || pair->rays.group().inSight().spokes().empty()) {
        return;
    }
    const PartInSight& inSight = pair->rays.group().inSight();
    if ((flags & EARSHOT_DRAW_RAYS) != 0) {
        for (const PartInSight::Spoke& spoke : inSight.spokes()) {
            drawList.use(EARSHOT_DRAW_RAYS, spokeColor(spoke.seen));
            drawList.line(spoke.from, spoke.to);
        }
    }
    if ((flags & EARSHOT_DRAW_RAY_LABELS) != 0) {
        std::array<char, 32> text{};
        std::snprintf(text.data(), text.size(), "%.0f%% in sight", 100 * double{inSight.share()});
        drawList.use(EARSHOT_DRAW_RAY_LABELS, spokeColor(inSight.share()));
        drawList.label(inSight.spokes().front().to, nullptr, text.data());
    }
}

} // namespace earshot::detail
