#include "paths/track/door_tally.h"

#include "base/scramble.h"

namespace earshot::detail {
namespace {

// Crossings of one body that are more than this many metres apart are separate doors or panes.
constexpr double sameDoorWithin = 1;
// A door is looked for this many metres along each leg from a bend, to cover a thick frame.
constexpr double chinkDepth = 0.3;

} // namespace

bool DoorTally::addLeg(const Vec3& from, const Vec3& to) {
    const std::size_t earlier = crossings_.size();
    bool crossed = false;
    level_.forDoorCrossings(from, to, layers_, ignored_, [&](const DoorCrossing& crossing) {
        crossed = true;
        for (DoorCrossing& other : std::span(crossings_).first(earlier)) {
            if (other.body == crossing.body &&
                glm::distance(other.point, crossing.point) < sameDoorWithin) {
                other.energy = min(other.energy, crossing.energy);
                return;
            }
        }
        crossings_.push_back(crossing);
    });
    return crossed;
}

void DoorTally::addChink(const Bend& before, const Bend& bend, const Bend& after, double width) {
    if (!level_.hasPassableNear(Bounds::spanning(bend.at, bend.at).grown(chinkDepth + width))) {
        return;
    }
    const Vec3 beside = bend.at + towards(bend.onEdge(), bend.at) * width;
    const auto stepTo = [&](const Bend& next) {
        return towards(bend.at, next.at) * std::min(chinkDepth, glm::distance(bend.at, next.at));
    };
    const std::array steps{stepTo(before), stepTo(after)};
    const auto isClear = [&](const Vec3& point, const Obstacles& obstacles) {
        return std::ranges::none_of(steps, [&](const Vec3& step) {
            return level_.blocked(point, point + step, obstacles);
        });
    };
    const Obstacles solids{.layers = layers_, .slim = false};
    const Obstacles all{.layers = layers_, .slim = false, .doors = true, .passed = ignored_};
    if (isClear(beside, all)) {
        return;
    }
    // Where an open door meets a lintel or a cupboard, a path is drawn into the corner between
    // them. The door is not charged if there is free space a little farther along the edge.
    for (const double shift : {2 * width, -2 * width}) {
        const Vec3 aside = beside + bend.edge.along * shift;
        if (isClear(aside, all) && !level_.blocked(bend.at, aside, solids)) {
            return;
        }
    }
    for (const Vec3& step : steps) {
        addLeg(beside, beside + step);
    }
}

Bands DoorTally::energy() const {
    Bands energy = 1;
    for (const DoorCrossing& crossing : crossings_) {
        energy = withoutInaudible(energy * crossing.energy, leastEnergy);
    }
    return energy;
}

std::uint64_t DoorTally::hash() const {
    std::uint64_t hash = 0;
    for (const DoorCrossing& crossing : crossings_) {
        hash += scramble(crossing.body + 1);
    }
    return hash;
}

void DoorTally::listDoors(Vector<ObjectId>& ids) const {
    ids.assign(ignored_.begin(), level_.hasPassableFaces() ? ignored_.end() : ignored_.begin());
    for (const DoorCrossing& crossing : crossings_) {
        ids.push_back(crossing.body);
    }
}

} // namespace earshot::detail
