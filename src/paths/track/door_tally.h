// Totals the loss of the doors and other passable surfaces along one path, counting each door once.
#pragma once

#include "paths/shorten/bend.h"

namespace earshot::detail {

// The tally allocates only if the path crosses a door.
class DoorTally {
public:
    DoorTally(const Level& level, std::uint32_t layers, std::span<const ObjectId> ignored)
        : level_(level), layers_(layers), ignored_(ignored) {}

    // Returns true if the leg crosses a door. A door with a bend inside counts once, not per leg.
    bool addLeg(const Vec3& from, const Vec3& to);
    // Also counts a door that is `width` metres to the side of a bend. Otherwise a path that hugs a
    // jamb would slip through the narrow gap around a shut door for free.
    void addChink(const Bend& before, const Bend& bend, const Bend& after, double width);

    Bands energy() const;
    // Returns a hash of the bodies crossed, or 0 if there are none.
    std::uint64_t hash() const;
    // Lists the bodies crossed and the ignored bodies.
    void listDoors(Vector<ObjectId>& ids) const;

private:
    const Level& level_;
    std::uint32_t layers_;
    std::span<const ObjectId> ignored_;
    Vector<DoorCrossing> crossings_;
};

} // namespace earshot::detail
