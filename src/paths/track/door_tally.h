#pragma once

#include "paths/shorten/bend.h"

namespace earshot::detail {

// Adds up the doors and passable sheets along one path. It allocates only if there are any.
class DoorTally {
public:
    DoorTally(const Level& level, std::uint32_t layers, std::span<const ObjectId> ignored)
        : level_(level), layers_(layers), ignored_(ignored) {}

    // True if it crosses any. A door with a bend inside it is crossed once, not by both legs.
    bool addLeg(const Vec3& from, const Vec3& to);
    // A path that hugs a jamb would slip through the chink round a shut door, so this looks `width`
    // metres to the side of a bend.
    void addChink(const Bend& before, const Bend& bend, const Bend& after, double width);

    Bands energy() const;
    // Of the bodies crossed; 0 with none.
    std::uint64_t hash() const;
    // Those bodies, and the ignored ones.
    void listDoors(Vector<ObjectId>& ids) const;

private:
    const Level& level_;
    std::uint32_t layers_;
    std::span<const ObjectId> ignored_;
    Vector<DoorCrossing> crossings_;
};

} // namespace earshot::detail
