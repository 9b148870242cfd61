#include "occlusion/line_survey.h"

#include <numbers>

#include "geometry/surfacing.h"

namespace earshot::detail {
namespace {

// Once an object is known to be small, another plane helps only if the object is narrower there by
// this factor.
constexpr double narrowerShare = 0.5;
// The faces of one wall are coplanar to within this many body tolerances, about a millimetre.
constexpr double flatness = 10;

// The cosine of the steepest slope that is a floor: 45 degrees.
constexpr double leastFloorCosine = 0.7;
constexpr std::size_t levelPlane = 0;
constexpr std::size_t uprightPlane = 1; // side 0 is the upper side

// Returns the share of energy that may go around an object of this size. The share fades so that
// the sound does not jump as the apparent size changes. The loss in decibels grows with the square
// of the excess size, so it changes slowly while the sound is still audible.
float smallnessOf(double size, const SizeLimit& limit) {
    constexpr double silentDecibels = 100;
    const double x = (size - limit.whollySmall) / (limit.neverSmall - limit.whollySmall);
    if (x <= 0 || x >= 1) {
        return x <= 0 ? 1 : 0;
    }
    return static_cast<float>(std::pow(10.0, -silentDecibels / 10 * x * x));
}

double greaterBulkOf(const Crossing& crossing) {
    return std::max(bulkOf(*crossing.body, crossing.inFace),
                    bulkOf(*crossing.body, crossing.outFace));
}

// Whether a face is long and thin, like a rail's. Other objects are about as wide in every plane.
bool isSlender(const Triangle& face) {
    constexpr double leastRatio = 3; // of its length to its height
    const auto& [a, b, c] = face;
    const double squared =
        std::max({lengthSquared(b - a), lengthSquared(c - b), lengthSquared(a - c)});
    return squared > leastRatio * glm::length(glm::cross(b - a, c - a));
}

} // namespace

double bulkOf(const Body& body, std::uint32_t face) {
    constexpr double tallestScreen = 2.1; // metres
    constexpr double lowestRoom = 2.5;
    constexpr double mostAdded = furnitureBulk.neverSmall / postWidth.neverSmall - 1;
    const Triangle corners = body.triangle(face);
    const auto [bottom, top] = std::minmax({corners[0].y, corners[1].y, corners[2].y});
    const double tall = (top - bottom - tallestScreen) / (lowestRoom - tallestScreen);
    return breadthOf(corners) * (1 + mostAdded * std::clamp(tall, 0.0, 1.0));
}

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
    for (std::size_t index = 0; index < count_ && count_ > 1; ++index) {
        leaky_[index] = withoutInaudible(crossings_[index].gains()) != Bands(0);
    }
}

// Whether the furniture limits apply: another crossing may be a wall that is heard through.
bool LineSurvey::mayBeFurniture(std::size_t index) const {
    return leaky_.any() && leaky_.count() > (leaky_[index] ? 1U : 0U);
}

bool LineSurvey::mayBeSmall(std::size_t index) const {
    const Crossing& crossing = crossings_[index];
    if (crossing.passable()) {
        return false;
    }
    return mayBeFurniture(index)
               ? greaterBulkOf(crossing) < furnitureBulk.neverSmall
               : !crossing.body->isBroad(crossing.inFace, postWidth.neverSmall) &&
                     !crossing.body->isBroad(crossing.outFace, postWidth.neverSmall);
}

// The narrowest outline decides how small the object is, but any plane may give the least detour.
WayRound LineSurvey::wayRound(std::size_t index) {
    const Crossing& crossing = crossings_[index];
    const bool furniture = mayBeFurniture(index);
    WayRound best;
    const auto tryPlane = [&](std::size_t plane, double widest) {
        const WayRound way = wayInPlane(index, plane, widest);
        const float smallness = std::max(best.smallness, way.smallness);
        best = way.detour(length_) < best.detour(length_) ? way : best;
        best.smallness = smallness;
    };
    const double widest = (furniture ? furnitureWidth : postWidth).neverSmall;
    if (furniture) {
        tryPlane(uprightPlane, widest);
        tryPlane(levelPlane, best.smallness > 0 ? longestFurniture : widest);
    }
    for (std::size_t plane = furniture ? uprightPlane + 1 : 0; plane < wayPlaneCount; ++plane) {
        const bool known = best.smallness == 1;
        if (known && !isSlender(crossing.body->triangle(crossing.inFace))) {
            break;
        }
        tryPlane(plane, known ? narrowerShare * best.width : widest);
    }
    if (furniture && best.smallness > 0) {
        best.smallness =
            std::min(best.smallness, smallnessOf(greaterBulkOf(crossing), furnitureBulk));
    }
    small_[index] = best.smallness > 0;
    return best;
}

// The result has no sides unless the object stands free in this plane and is under `widest` metres.
WayRound LineSurvey::wayInPlane(std::size_t index, std::size_t plane, double widest) {
    const bool furniture = mayBeFurniture(index);
    const bool mayStand = furniture && plane == uprightPlane;
    bool stands = false;
    const auto skip = [&](const Body& body, std::uint32_t face) {
        const bool floor = mayStand && isFloor(body.triangle(face));
        stands = stands || floor;
        return floor || isOfAnotherWall(index, body, face);
    };
    widestSought_ = std::max(widestSought_, widest);
    Outline outline(level_, filter_, wayPlane(line_, plane), skip);
    if (!outline.close(crossings_[index], widest)) {
        return {};
    }
    const SizeLimit& limit = furniture ? furnitureWidth : postWidth;
    if (outline.width() + 2 * outline.margin() > limit.whollySmall) {
        outline.tighten();
    }
    WayRound way{0, plane, 0, {outline.tangents(0), stands ? std::nullopt : outline.tangents(1)}};
    if (stands) {
        way.sides[1].reset();
        if (way.sides[0] && (dipsToFloor(*way.sides[0]) || isUnderLintel(*way.sides[0], skip))) {
            return {};
        }
    }
    way.width = outline.width();
    way.smallness = way.sides[0] || way.sides[1] ? smallnessOf(way.width, limit) : 0;
    return way;
}

// A floor must lie below both ends of the line, so that only a detour that dips can hit it.
bool LineSurvey::isFloor(const Triangle& face) const {
    return std::max({face[0].y, face[1].y, face[2].y}) <= std::min(line_.from.y, line_.to.y) &&
           std::abs(frontOf(face).y) > leastFloorCosine;
}

// Whether a detour over an object comes down to where a floor may be. One from inside a closed box
// does, since it wraps around the box's roof and leaves by its floor.
bool LineSurvey::dipsToFloor(const Outline::Tangents& top) const {
    constexpr double rounding = 1e-3; // metres
    const Outline::Plane plane = wayPlane(line_, uprightPlane);
    return std::ranges::any_of(top, [&](const PlanePoint& point) {
        return plane.source.y + plane.along.y * point.x + plane.aside.y * point.y <
               std::min(line_.from.y, line_.to.y) + rounding;
    });
}

// Tells a counter from the wall under a window. A window is an opening, which the path search
// handles. One ray goes up in front of the object, and another passes over it just under the
// ceiling.
bool LineSurvey::isUnderLintel(const Outline::Tangents& top, Outline::Skip skip) const {
    constexpr double standOff = 0.1; // metres, from the thing and from the ceiling
    constexpr double deepestSill = 0.6;
    const Outline::Plane plane = wayPlane(line_, uprightPlane);
    const Vec3 edge = plane.source + plane.along * top[0].x + plane.aside * top[0].y;
    const Vec3 ahead = unitOr(Vec3(plane.along.x, 0, plane.along.z), Vec3(0));
    const Vec3 foot = edge - ahead * standOff;
    constexpr double highest = 2.4; // metres above the object to look for a ceiling
    double headroom = highest;
    anyFaceAlong(level_, {foot, foot + Vec3(0, highest, 0)}, filter_, [&](const FaceOnRay& hit) {
        headroom = std::min(headroom, hit.along * highest);
        return false;
    });
    const Vec3 start = foot + Vec3(0, std::max(headroom - standOff, headroom / 2), 0);
    return anyFaceAlong(level_, {start, start + ahead * (standOff + deepestSill)}, filter_,
                        [&](const FaceOnRay& hit) { return !skip(*hit.body, hit.face); });
}

// Whether a face belongs to another wall that the line crosses. The detour around a pillar that
// stands against such a wall may pass through that wall too.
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
    const double reach = (mayBeFurniture(own) ? furnitureWidth : postWidth).neverSmall;
    for (std::size_t index = 0; index < count_; ++index) {
        const Crossing& other = crossings_[index];
        const double gap =
            std::abs(other.along - thing.along) * length_ - std::max(other.depth, thing.depth);
        if (index != own && !small_[index] && gap < reach &&
            (liesIn(*other.body, other.inFace) || liesIn(*other.body, other.outFace))) {
            return true;
        }
    }
    return false;
}

} // namespace earshot::detail
