// The places that the maps are made round: the listeners, and wherever the host has lately asked
// a question far from them.
#pragma once

#include <span>

#include "base/memory.h"
#include "base/vec.h"

namespace earshot::detail {

class FocusList {
public:
    // Once an update. `time` is the world's, in seconds.
    void update(std::span<const Vec3> listeners, double time);

    // Starts a round in which each query that is under way holds its place again.
    void startRound() { ++round_; }
    // Whether hold() would drop no place that has been held in this round.
    bool hasRoomFor(const Vec3& place) const;
    // Keeps the maps round a place for a while, in place of the oldest if there are too many.
    void hold(const Vec3& place);

    // Never empty, so that a world with no listener is mapped too.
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
