#include "world/ambience/area_view.h"

#include <cassert>

#include "acoustics/diffraction.h"
#include "geometry/crossings.h"

namespace earshot::detail {
namespace {

// Metres above the top of the shape at which the sky begins. A hangar's roof is lower, and a sky
// dome is higher.
constexpr double skyHeadroom = 50;
// Metres kept from a surface, so that a ray does not end on it.
constexpr double surfaceMargin = 0.01;
// A face is a floor if the y of its unit normal is larger than this.
constexpr double floorNormal = 0.7;
// The search for open sky starts with a step of `firstSkyStep` metres, and multiplies the distance
// by `skyStepGrowth`. It then finds the roof's edge to within `skyPrecision` metres.
constexpr double firstSkyStep = 0.5;
constexpr double skyStepGrowth = 3;
constexpr double skyPrecision = 0.05;

Vec3 easedTowards(const Vec3& point, const Vec3& from) {
    const double distance = glm::distance(point, from);
    return distance > surfaceMargin ? glm::mix(point, from, surfaceMargin / distance) : from;
}

} // namespace

AreaView::AreaView(const PathContext& context, const SourceTraits& traits, const Vec3& ear)
    : context_(context), traits_(traits), ear_(ear), solids_(context.solids()) {
    assert(traits.area);
    nearest_ = shape().nearest(ear);
    solids_.ignored = traits.ignored;
    cover_ = solids_;
    cover_.doors = true;
}

void AreaView::seeOnlyMapped() {
    solids_.moving = false;
    cover_ = solids_;
}

double AreaView::ceiling() const { return shape().bounds.max.y + skyHeadroom; }

float AreaView::fade(double length) const {
    const double reach = shape().fadeDistance;
    if (length >= reach) {
        return length > 0 ? 0 : 1;
    }
    return static_cast<float>(1 - length / reach);
}

float AreaView::loudness(const Vec3& point, double length) const {
    const double distance = glm::distance(point, ear_);
    const double detour = std::max(0.0, length - distance);
    const float gain = fade(distance + detour);
    const float energy = diffractedEnergyAt(bandHertz[kilohertzBand], static_cast<float>(detour));
    const float strength = context_.settings.diffractionStrength * traits_.diffractionScale;
    return gain * gain * (strength == 1 ? energy : std::pow(energy, strength));
}

// In the best case the path goes on straight away from the listener, and adds no more detour.
float AreaView::loudnessPast(const Vec3& place, double length) const {
    const double beyond = glm::distance(place, shape().nearest(place));
    return loudness(place + unitOr(place - ear_, Vec3(0)) * beyond, length + beyond);
}

float AreaView::passed(const Vec3& from, const Vec3& to) const {
    float share = 1;
    if (level().hasPassableFaces()) {
        level().forDoorCrossings(
            from, to, solids_.layers, solids_.ignored,
            [&](const DoorCrossing& crossing) { share *= crossing.energy[kilohertzBand]; });
    }
    return share;
}

void AreaView::countOpenings(NarrowOpenings& openings, OpeningFinder& finder) {
    openings_ = &openings;
    finder_ = &finder;
}

float AreaView::keptAlong(std::span<const Vec3> way) {
    return openings_ != nullptr
               ? openings_->keptAlong({context_, traits_.ignored, *finder_, work}, way)
               : 1;
}

bool AreaView::clear(const Vec3& from, const Vec3& to) {
    ++work;
    return !level().blocked(from, to, solids_);
}

double AreaView::clearShare(const Vec3& from, const Vec3& to, bool doors) {
    ++work;
    const Segment line = offSeams(from, to);
    const std::optional<Hit> hit = level().firstHit(line.from, line.to, doors ? cover_ : solids_);
    return hit ? hit->along : 1;
}

std::optional<Vec3> AreaView::inSight(const Vec3& from, const Vec3& point) {
    const Vec3 eased = easedTowards(point, from);
    if (eased == from) {
        return point;
    }
    ++work;
    const std::optional<Hit> hit = level().firstHit(from, eased, solids_);
    if (!hit) {
        return point;
    }
    const Triangle face = hit->body->triangle(hit->face);
    const Vec3 normal = unitOr(glm::cross(face[1] - face[0], face[2] - face[0]), Vec3(0));
    if (std::abs(normal.y) < floorNormal) {
        return std::nullopt;
    }
    const double depth = glm::dot(face[0] - point, normal) / normal.y;
    const Vec3 lifted = point + Vec3(0, depth + surfaceMargin, 0);
    return depth >= 0 && depth <= context_.settings.surfaceDepth && clear(from, lifted)
               ? std::optional(lifted)
               : std::nullopt;
}

bool AreaView::underSky(const Vec3& point) {
    ++work;
    const Segment line = offSeams(point, {point.x, ceiling(), point.z});
    return !level().blocked(line.from, line.to, cover_);
}

bool AreaView::sounds(const Vec3& point, const Vec3& from) {
    return !traits_.outdoors || underSky(easedTowards(point, from));
}

std::optional<Vec3> AreaView::firstUnderSky(const Vec3& from, const Vec3& to) {
    const double length = glm::distance(from, to);
    const Vec3 way = unitOr(to - from, Vec3(0));
    const auto opensAt = [&](double along) {
        return holds(from + way * along) && underSky(from + way * along);
    };
    double covered = 0;
    double open = 0;
    while (!opensAt(open)) {
        if (open == length) {
            return std::nullopt;
        }
        covered = open;
        open = std::min(length, std::max(firstSkyStep, open * skyStepGrowth));
    }
    while (open - covered > skyPrecision) {
        const double middle = (covered + open) / 2;
        (opensAt(middle) ? open : covered) = middle;
    }
    return from + way * open;
}

std::optional<Vec3> AreaView::rooftopOver(const Vec3& point) {
    const Vec3 sky(point.x, ceiling(), point.z);
    const double share = clearShare(sky, point, true);
    const Vec3 top(point.x, std::lerp(sky.y, point.y, share) + 2 * surfaceMargin, point.z);
    return share < 1 && holds(top) ? std::optional(top) : std::nullopt;
}

} // namespace earshot::detail
