#include "paths/track/door_tally.h"

#include "base/scramble.h"

namespace earshot::detail {
namespace {

// Metres. Crossings of one body that are farther apart than this are of two doors or panes.
constexpr double sameDoorWithin = 1;
// Metres along a leg from its bend: the thickest frame in which a door is looked for.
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
    for (const Vec3& next : {before.at, after.at}) {
        const double reach = std::min(chinkDepth, glm::distance(bend.at, next));
        addLeg(beside, beside + towards(bend.at, next) * reach);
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
