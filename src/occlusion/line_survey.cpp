#include "occlusion/line_survey.h"

#include <numbers>

#include "geometry/surfacing.h"

namespace earshot::detail {
namespace {

// Once a thing is known to be small, another plane is of use only if it is far narrower there.
constexpr double narrowerShare = 0.5;
// The faces of one wall lie within this many of its body's tolerances of a plane: a millimetre.
constexpr double flatness = 10;

// Fades the size, so that no thing is small from one side and a wall from the next.
float smallnessOf(double width) {
    const double x = std::clamp((neverSmall - width) / (neverSmall - whollySmall), 0.0, 1.0);
    return static_cast<float>(x * x * (3 - 2 * x));
}

// Whether a face is long and thin, as those of a rail are. Other things are about as wide each way.
bool isSlender(const Triangle& face) {
    constexpr double leastRatio = 3; // of its length to its height
    const auto& [a, b, c] = face;
    const double squared =
        std::max({lengthSquared(b - a), lengthSquared(c - b), lengthSquared(a - c)});
    return squared > leastRatio * glm::length(glm::cross(b - a, c - a));
}

} // namespace

Outline::Plane wayPlane(const Segment& line, std::size_t index) {
    constexpr double diagonal = std::numbers::sqrt2 / 2;
    static constexpr std::array<std::array<double, 2>, wayPlaneCount> turns{
        {{1, 0}, {0, 1}, {diagonal, diagonal}, {diagonal, -diagonal}}};
    const double length = glm::distance(line.from, line.to);
    const Vec3 along = (line.to - line.from) / length;
    const Vec3 across = unitOr(Vec3(-along.z, 0, along.x), Vec3(1, 0, 0));
    return {line.from, along,
            across * turns[index][0] + glm::cross(across, along) * turns[index][1], length};
}

double detourOver(std::span<const PlanePoint> points, double length) {
    const PlanePoint listener(length, 0);
    PlanePoint here(0);
    double total = 0;
    for (std::size_t bend = 0; bend <= points.size() && here != listener; ++bend) {
        PlanePoint next = listener;
        for (const PlanePoint& point : points) {
            const PlanePoint ahead = next - here;
            next = ahead.x * (point.y - here.y) > ahead.y * (point.x - here.x) ? point : next;
        }
        total += glm::distance(here, next);
        here = next;
    }
    return std::max(0.0, total + glm::distance(here, listener) - length);
}

double WayRound::detour(double length) const {
    double least = infinity;
    for (const std::optional<Outline::Tangents>& side : sides) {
        least = side ? std::min(least, detourOver(*side, length)) : least;
    }
    return least;
}

// NOLINTNEXTLINE(*-member-init)
LineSurvey::LineSurvey(const Level& level, const Segment& line, const RayFilter& filter)
    : level_(level), filter_(filter), line_(line), length_(glm::distance(line.from, line.to)) {
    const bool limited = filter.maxHits > 0 && filter.maxHits <= greatestHitLimit;
    const std::size_t most = limited ? filter.maxHits : capacity;
    const auto keep = [&](const Crossing& crossing) {
        std::size_t place = count_;
        for (; place > 0 && crossing.along < crossings_[place - 1].along; --place) {
            crossings_[place] = crossings_[place - 1];
        }
        crossings_[place] = crossing;
        if (count_ < most) {
            ++count_;
        } else if (!limited) {
            pastTheRest_ = withoutInaudible(pastTheRest_ * crossings_[count_].gains());
        }
    };
    level.anyBodyAlong(line.from, line.to, [&](const Body& body) {
        return filter.admits(body) && forCrossings(body, line, nullptr, keep);
    });
}

bool LineSurvey::mayBeSmall(const Crossing& crossing) {
    return !crossing.passable() && !crossing.body->isBroad(crossing.inFace, neverSmall) &&
           !crossing.body->isBroad(crossing.outFace, neverSmall);
}

WayRound LineSurvey::wayRound(std::size_t index) {
    const Crossing& crossing = crossings_[index];
    const auto skip = [&](const Body& body, std::uint32_t face) {
        return isOfAnotherWall(index, body, face);
    };
    WayRound best;
    for (std::size_t plane = 0; plane < wayPlaneCount; ++plane) {
        const bool known = best.smallness == 1;
        if (known && !isSlender(crossing.body->triangle(crossing.inFace))) {
            break;
        }
        Outline outline(level_, filter_, wayPlane(line_, plane), skip);
        if (!outline.close(crossing, known ? narrowerShare * best.width : neverSmall)) {
            continue;
        }
        if (outline.width() + 2 * outline.margin() > whollySmall) {
            outline.tighten();
        }
        WayRound way{0, plane, 0, {outline.tangents(0), outline.tangents(1)}};
        way.width = outline.width();
        way.smallness = way.sides[0] || way.sides[1] ? smallnessOf(way.width) : 0;
        if (way.smallness > best.smallness ||
            (way.smallness == best.smallness && way.detour(length_) < best.detour(length_))) {
            best = way;
        }
    }
    small_[index] = best.smallness > 0;
    return best;
}

// The way round a pillar that stands against a wall may go through that wall, if the line does.
bool LineSurvey::isOfAnotherWall(std::size_t own, const Body& body, std::uint32_t face) const {
    const auto liesIn = [&](const Body& wall, std::uint32_t wallFace) {
        const Triangle plane = wall.triangle(wallFace);
        const Vec3 normal = frontOf(plane);
        const auto inPlane = [&](const Vec3& corner) {
            return std::abs(glm::dot(corner - plane[0], normal)) < flatness * wall.tolerance;
        };
        return std::ranges::all_of(body.triangle(face), inPlane) &&
               wall.material(wallFace) == body.material(face);
    };
    const Crossing& thing = crossings_[own];
    for (std::size_t index = 0; index < count_; ++index) {
        const Crossing& other = crossings_[index];
        const double gap =
            std::abs(other.along - thing.along) * length_ - std::max(other.depth, thing.depth);
        if (index != own && !small_[index] && gap < neverSmall &&
            (liesIn(*other.body, other.inFace) || liesIn(*other.body, other.outFace))) {
            return true;
        }
    }
    return false;
}

} // namespace earshot::detail
