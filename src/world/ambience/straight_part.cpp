#include "world/ambience/straight_part.h"

namespace earshot::detail {
namespace {

using StraightLinePart = StraightPart::Line;

constexpr double diagonal = 0.70710678;
constexpr std::array<std::array<double, 3>, 9> skySpokes{{{0, 1, 0},
                                                          {1, 0, 0},
                                                          {-1, 0, 0},
                                                          {0, 0, 1},
                                                          {0, 0, -1},
                                                          {diagonal, 0, diagonal},
                                                          {-diagonal, 0, -diagonal},
                                                          {diagonal, 0, -diagonal},
                                                          {-diagonal, 0, diagonal}}};
// Metres from the nearest point, for getting past a stone, a boulder and a cliff.
constexpr std::array spokeLengths{1.0, 3.0, 9.0};
// Metres past a surface from which a spoke goes on.
constexpr double pastSurface = 0.02;
// A spoke gives up after this many surfaces: the two sides of sixteen walls.
constexpr int mostSurfaces = 32;
// A spoke is given up once it has under this share of the best spoke's energy, 20 dB less.
constexpr float leastSpokeShare = 0.01F;
// A spoke that falls to this share in one step, 1 dB less, has met something, such as a lintel.
constexpr float blockedSpokeShare = 0.8F;

// A line counts as this many rays of work, because it goes on through every surface.
constexpr std::uint32_t workPerLine = 3;

StraightLinePart lineFrom(AreaView& view, const Vec3& point) {
    const SourceTraits& traits = view.traits();
    view.work += workPerLine;
    Transmission through =
        transmit(view.level(), point, view.ear(), {traits.layers, traits.maxHits, traits.ignored});
    if (!through.crossesSolid) {
        through.gains = through.gains * std::sqrt(view.keptFrom(point));
    }
    const Bands gains = through.gains * view.fade(glm::distance(point, view.ear()));
    return {point, through, sum(gains * gains)};
}

// Steps from one surface to the next along a spoke, until it finds open sky between two.
std::optional<StraightLinePart> lineToSky(AreaView& view, const Vec3& way, float least) {
    const Bounds& bounds = view.shape().bounds;
    const double reach =
        std::min<double>(view.shape().fadeDistance, glm::distance(bounds.min, bounds.max));
    const auto at = [&](double along) { return view.nearest() + way * along; };
    double from = 0;
    for (int surface = 0; surface < mostSurfaces && from < reach; ++surface) {
        const double to = std::lerp(from, reach, view.clearShare(at(from), at(reach), true));
        if (const std::optional<Vec3> point =
                view.firstUnderSky(at(from), at(std::max(from, to - pastSurface)))) {
            return lineFrom(view, *point);
        }
        from = to + pastSurface;
        if (from >= reach || lineFrom(view, at(from)).loudness <= least) {
            break;
        }
    }
    return std::nullopt;
}

std::optional<StraightLinePart> lineAlong(AreaView& view, const Vec3& spoke, float least) {
    if (!view.traits().outdoors) {
        return lineFrom(view, view.shape().nearest(view.nearest() + spoke));
    }
    if (spoke.y == 0) {
        return lineToSky(view, spoke, least);
    }
    const std::optional<Vec3> roof = view.rooftopOver(view.nearest());
    return roof ? std::optional(lineFrom(view, *roof)) : std::nullopt;
}

} // namespace

void StraightPart::find(AreaView& view) {
    line_.reset();
    Vec3 heading(0);
    double total = 0;
    const auto offer = [&](const Vec3& spoke) {
        const std::optional<Line> line =
            lineAlong(view, spoke, line_ ? leastSpokeShare * line_->loudness : 0);
        if (!line) {
            return;
        }
        heading += unitOr(line->point - view.ear(), Vec3(0)) * double{line->loudness};
        total += line->loudness;
        if (!line_ || line->loudness > line_->loudness) {
            line_ = line;
            spoke_ = spoke;
        }
    };
    if (view.traits().outdoors) {
        for (const auto& [x, y, z] : skySpokes) {
            offer({x, y, z});
        }
    } else {
        const Vec3 ahead = unitOr(view.nearest() - view.ear(), Vec3(0, 0, -1));
        const Vec3 aside = perpendicular(ahead);
        const Vec3 over = glm::cross(aside, ahead);
        for (const double length : spokeLengths) {
            for (const Vec3& way : {aside, -aside, over, -over}) {
                offer(way * length);
            }
        }
    }
    heading_ = total > 0 ? Vec3f(heading / total) : Vec3f(0);
}

void StraightPart::follow(AreaView& view) {
    if (!line_ || line_->loudness == 0) {
        return;
    }
    const float before = line_->loudness;
    const std::optional<Line> line = lineAlong(view, spoke_, 0);
    line_ = line ? *line : lineFrom(view, line_->point);
    if (line_->loudness < blockedSpokeShare * before) {
        find(view);
    }
}

} // namespace earshot::detail
