// The points that the maps are built around: the listeners, and the origins of recent queries that
// are far from any listener.
#pragma once

#include <span>

#include "base/memory.h"
#include "base/vec.h"

namespace earshot::detail {

class FocusList {
public:
    // Call once per update. `time` is the world's clock, in seconds.
    void update(std::span<const Vec3> listeners, double time);

    // Starts a round, in which each active query calls hold() again.
    void startRound() { ++round_; }
    // Whether hold() can add this place without evicting a place held in the current round.
    bool hasRoomFor(const Vec3& place) const;
    // Keeps the area around a place mapped for a while. Evicts the oldest place if the list is
    // full.
    void hold(const Vec3& place);

    // Lists at least one point, so that a world with no listener is mapped too.
    void listInto(Vector<Vec3>& points) const;

private:
    struct Held {
        Vec3 place;
        double time;
        std::uint64_t round;
    };

    bool isNearListener(const Vec3& place) const;

    Vector<Vec3> listeners_;
    Vector<Held> held_;
    double time_ = 0;
    std::uint64_t round_ = 0;
};

} // namespace earshot::detail
