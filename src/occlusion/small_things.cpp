#include "occlusion/small_things.h"

#include <cassert>

#include "acoustics/diffraction.h"

namespace earshot::detail {
namespace {

// An outline, with its margin and corners, lies within this many widths of its crossing.
constexpr double outlineReach = 1.25;

// A straight string between two tangents cuts through a round object, so detours are lengthened by
// this factor. A path around the same object then leaves no extra energy for the straight line.
constexpr double detourAllowance = 1.025;

// The line is surveyed again once its ends have moved this many metres in total, even if its gain
// is unchanged. A silent ray reveals less about what it crosses, so it has a shorter limit.
constexpr double longestCarry = 0.6;
constexpr double longestSilentCarry = 0.15;
// A ray whose gain changes by less than this factor is assumed to cross the same objects.
constexpr float sameLoss = 1.1F;
// The plane may move off an outline by this fraction of the object's width. Farther off, a round
// object would have a different outline.
constexpr double mostDrift = 0.08;

// An object is heavy if the gain through it is this fraction (-20 dB) of a short detour's gain.
constexpr float heavyShare = 0.1F;

bool isNoMoreThan(const Bands& gains, const Bands& limit) { return max(gains, limit) == limit; }

// Whether an object may be a bar of a grille, whose gaps are too narrow for the path search.
bool mayBeBar(const Crossing& crossing) {
    constexpr double thickestBar = 0.1; // metres
    return crossing.depth < thickestBar && !crossing.body->isBroad(crossing.inFace, thickestBar);
}

// Returns an upper bound on the gain through the wall that a face belongs to, at any thickness.
Bands mostThrough(const Body& body, std::uint32_t face) {
    const std::uint16_t slot = body.mesh->slot(face);
    if (body.openness > 0) {
        return 1;
    }
    return body.materials[slot].thickness > 0 ? min(body.gains[slot] * 1e12F, 1) : body.gains[slot];
}

// Combines the detours around several objects in one plane. Sound passes a row of pillars on one
// side with a single detour, instead of weaving around each.
class JointWay {
public:
    void add(const WayRound& way, double length) {
        inTurn_ += way.detour(length);
        for (std::size_t side = 0; side < 2; ++side) {
            open_[side] = open_[side] && way.sides[side] && count_ < points_[side].size();
            for (std::size_t end = 0; end < 2 && open_[side]; ++end) {
                points_[side][count_ + end] = (*way.sides[side])[end];
            }
        }
        count_ += 2;
    }

    double detour(double length) const {
        double least = inTurn_;
        for (std::size_t side = 0; side < 2; ++side) {
            if (open_[side] && count_ > 0) {
                least = std::min(least, detourOver(std::span(points_[side]).first(count_), length));
            }
        }
        return least;
    }

private:
    double inTurn_ = 0; // the sum of the separate detours; the only measure with over 16 objects
    std::size_t count_ = 0;
    std::array<bool, 2> open_{true, true};
    std::array<std::array<PlanePoint, 32>, 2> points_;
};

// Projects a detour's tangents into the plane of a moved line. Returns false if the line has moved
// too far for them to describe the object.
bool moveWay(WayRound& way, const Segment& from, const Segment& to) {
    const Outline::Plane was = wayPlane(from, way.plane);
    const Outline::Plane now = wayPlane(to, way.plane);
    const Vec3 normal = glm::cross(now.along, now.aside);
    double sign = 1;
    for (std::optional<Outline::Tangents>& side : way.sides) {
        for (PlanePoint& point : side ? std::span<PlanePoint>(*side) : std::span<PlanePoint>()) {
            const Vec3 offset =
                was.source - now.source + was.along * point.x + was.aside * (point.y * sign);
            point = {glm::dot(offset, now.along), glm::dot(offset, now.aside) * sign};
            if (point.y < 0 || std::abs(glm::dot(offset, normal)) > mostDrift * way.width) {
                return false;
            }
        }
        sign = -1;
    }
    return true;
}

} // namespace

// Computes the gain past several small objects as the louder of two estimates: going around or
// through each object in turn, or going around all of them at once.
class SmallThings::Passage {
public:
    Passage(const DetourLoss& loss, double length) : loss_(loss), length_(length) {}

    void add(const Thing& thing) {
        const Bands round = loss_.energyAfter(thing.way.detour(length_), length_);
        inTurn_ = withoutInaudible(inTurn_ * max(thing.through, round), leastEnergy);
        atOnce_[thing.way.plane].add(thing.way, length_);
    }

    Bands gains() const {
        double detour = 0;
        for (const JointWay& way : atOnce_) {
            detour += way.detour(length_);
        }
        return sqrt(max(inTurn_, loss_.energyAfter(detour, length_)));
    }

private:
    const DetourLoss& loss_;
    double length_;
    Bands inTurn_ = 1; // energy
    std::array<JointWay, wayPlaneCount> atOnce_;
};

Bands DetourLoss::energyAfter(double detour, double distance) const {
    const auto extra = static_cast<float>(detour * detourAllowance);
    const auto straight = static_cast<float>(distance);
    const float open = attenuation != nullptr ? attenuation->gain(straight) : 0;
    const float ratio = open > 0 ? std::min(1.F, attenuation->gain(straight + extra) / open) : 1;
    const Bands air = airPerMetre != nullptr ? gainsFromLoss(*airPerMetre * (2 * extra)) : 1;
    return diffractedEnergy(extra, diffractionStrength) * air * (ratio * ratio);
}

void SmallThings::clear() {
    ofWalls_ = pastThem_ = overlooked_ = 0;
    examined_ = {};
    version_ = 0;
    allHeavy_ = leftToPath_ = carried_ = false;
}

// A cheap test that rejects most lines: those that hit only broad faces, and those whose walls
// already make the sound inaudible.
bool SmallThings::worthLooking(const Level& level, const Segment& line, const RayFilter& filter,
                               const Bands& faint) {
    walls_.reset();
    Bands left = 1;
    bool anyNarrow = false;

    const bool stopped = anyFaceAlong(level, line, filter, [&](const FaceOnRay& hit) {
        if (bulkOf(*hit.body, hit.face) < furnitureBulk.neverSmall) {
            anyNarrow = true;
            return false;
        }
        if (!hit.sureCrossing) {
            return false;
        }
        if (walls_.empty() || walls_.body() != hit.body->id) {
            walls_.reset();
            pastWalls_ = 1;
        }
        const Bands through = mostThrough(*hit.body, hit.face);
        if (walls_.add(*hit.body, hit.face)) {
            pastWalls_ = withoutInaudible(pastWalls_ * through);
        }
        left = withoutInaudible(left * through);
        return isNoMoreThan(left, faint);
    });
    overlooked_ = stopped ? left : 0;
    return !stopped && anyNarrow;
}

// Measures the detours for a moved line, using the edges that the last survey found.
bool SmallThings::followThings(const Segment& line, const DetourLoss& loss) {
    Passage passage(loss, glm::distance(line.from, line.to));
    for (Thing thing : std::span(kept_).first(keptCount_)) {
        if (!moveWay(thing.way, surveyed_, line)) {
            return false;
        }
        passage.add(thing);
    }
    pastThem_ = withoutInaudible(ofWalls_ * passage.gains());
    return true;
}

// Reuses the last survey for a line that has moved a little. Returns false if that is not possible.
bool SmallThings::carryOver(const Level& level, const Segment& line, const Bands& centre,
                            const DetourLoss& loss) {
    const bool resting = line.from == lastLine_.from && line.to == lastLine_.to;
    const double moved =
        glm::distance(line.from, surveyed_.from) + glm::distance(line.to, surveyed_.to);
    const ChangeLog& changes = level.changes();
    if (version_ == 0 || resting ||
        moved > (centre == Bands(0) ? longestSilentCarry : longestCarry) ||
        !isNoMoreThan(max(centre, lastCentre_), min(centre, lastCentre_) * sameLoss) ||
        changes.touch(line, ChangeLog::widestMargin, version_, ChangeKind::raysOnly) ||
        (!examined_.empty() && changes.touch(examined_, version_, ChangeKind::raysOnly))) {
        return false;
    }
    version_ = level.version();
    return ofWalls_ == Bands(0) || followThings(line, loss);
}

void SmallThings::find(const Level& level, const Segment& line, const Bands& centre,
                       const RayFilter& filter, const DetourLoss& loss, const HeardAlready& heard) {
    const Bands& faint = heard.faint;
    const Segment segment = offSeams(line.from, line.to);
    carried_ = !(leftToPath_ && !heard.shortWay) && carryOver(level, segment, centre, loss);
    lastLine_ = segment;
    lastCentre_ = centre;
    if (carried_) {
        return;
    }
    clear();
    // Retesting the cached walls is as quick as reusing the survey, and is exact.
    if (filter.maxHits == 0 && isNoMoreThan(pastWalls_, faint) &&
        stillSilence(walls_, level, segment, filter, furnitureBulk.neverSmall)) {
        overlooked_ = pastWalls_;
        return;
    }
    surveyed_ = segment;
    version_ = level.version();
    // With a limit on hits, the broad walls may be among those that are dropped.
    if (filter.maxHits > 0 || worthLooking(level, segment, filter, faint)) {
        survey(level, segment, filter, loss, heard);
    } else if (!walls_.empty() && isNoMoreThan(pastWalls_, faint)) {
        version_ = 0;
    }
}

void SmallThings::survey(const Level& level, const Segment& line, const RayFilter& filter,
                         const DetourLoss& loss, const HeardAlready& heard) {
    const Bands& faint = heard.faint;
    LineSurvey found(level, line, filter);
    const std::span<const Crossing> crossings = found.crossings();
    // If every object passes almost nothing, sound must go around, and a path models that better.
    const Bands heavy = sqrt(diffractedEnergy(shortDetour, 1)) * heavyShare;
    allHeavy_ = std::ranges::all_of(crossings, [&](const Crossing& crossing) {
        return !mayBeBar(crossing) && isNoMoreThan(crossing.gains(), heavy);
    });
    leftToPath_ = heard.shortWay && allHeavy_;
    if (leftToPath_) {
        return;
    }

    std::bitset<LineSurvey::capacity> candidates;
    Bands walls = found.pastTheRest();
    for (std::size_t index = 0; index < crossings.size(); ++index) {
        candidates[index] = found.mayBeSmall(index);
        walls = candidates[index] ? walls : withoutInaudible(walls * crossings[index].gains());
    }

    Passage passage(loss, glm::distance(line.from, line.to));
    std::size_t count = 0;
    for (std::size_t index = 0; index < crossings.size() && !isNoMoreThan(walls, faint); ++index) {
        if (!candidates[index]) {
            continue;
        }
        const Crossing& crossing = crossings[index];
        const Vec3 entry = glm::mix(line.from, line.to, double{crossing.along});
        const Bands through = crossing.gains();
        const WayRound way = found.wayRound(index);
        examined_.add(Bounds{entry, entry}.grown(outlineReach * found.widestSought()));
        if (way.smallness == 0) {
            walls = withoutInaudible(walls * through);
            continue;
        }
        // An object that is only partly small counts partly as a wall.
        const Bands asWall = max(through * through, way.smallness);
        walls = withoutInaudible(walls * sqrt(asWall));
        const Thing thing{way, through * through / asWall};
        passage.add(thing);
        kept_[count++ % mostKept] = thing;
    }
    if (isNoMoreThan(walls, faint)) {
        overlooked_ = walls;
        return;
    }
    if (count == 0) {
        return;
    }
    ofWalls_ = walls;
    pastThem_ = withoutInaudible(walls * passage.gains());
    assert(isNoMoreThan(pastThem_, ofWalls_ * 1.001F));
    const auto variesWithDepth = [](const Crossing& crossing) {
        return crossing.body->materials[crossing.inSlot].thickness > 0;
    };
    keptCount_ = std::min(count, mostKept);
    version_ = count <= mostKept && std::ranges::none_of(crossings, variesWithDepth) ? version_ : 0;
}

} // namespace earshot::detail
