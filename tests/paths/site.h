// Levels for the route tests, built through the public API.
#pragma once

#include "geometry/stage.h"
#include "world/helpers.h"

using earshot::detail::Mat3;
using earshot::detail::Vec3;
using earshot::detail::testing::Random;
using earshot::detail::testing::Soup;

inline constexpr int kilohertz = 4;

inline EarshotVec3 toApi(const Vec3& v) { return {v.x, v.y, v.z}; }
template <class Point> Vec3 fromApi(const Point& p) { return {p.x, p.y, p.z}; }

// Decibels below the same source in the open.
double lossOf(const EarshotResult& result, int band = kilohertz);
// The loss in dB that the manual's formulas give a route, for its length and its detour alone.
double lossByLength(double length, double distance, double hertz = 1000);
// The mean direction before it is normalised.
Vec3 headingOf(const EarshotResult& result);
double degreesBetween(const Vec3& a, const Vec3& b);

// A sealed room 12 x 3 x 10 m, split at x = 0 by a wall with doorways over these spans of z.
Soup hall(std::initializer_list<std::array<double, 2>> doorways, double thickness = 0.2);
// Sealed rooms of 5 m, `count` each way, with a doorway in every inner wall and a crate in each.
Soup maze(Random& random, int count);
Soup& addPillar(Soup& soup, const Vec3& foot, double radius, int sides, int rings);
// By plain arithmetic, with none of the library's ray casting.
bool pierces(const Soup& soup, const Vec3& from, const Vec3& to);

struct Site : Stage {
    using Stage::add;
    using Stage::Stage;

    EarshotObject add(const Soup& soup, EarshotObjectDef def = earshot::ObjectDef());
    EarshotObject addDoor(const Vec3& min, const Vec3& max, float decibels);
    EarshotSource addSource(const Vec3& position) { return add(routedAt(toApi(position))); }
    void moveEar(const Vec3& to, std::uint32_t flags = 0) {
        setPose(ear, at(to.x, to.y, to.z), flags);
    }
    // With the listener placed there afresh.
    earshot::Result heardFrom(const Vec3& position, EarshotSource source);

    struct Steps {
        double decibels = 0;
        double degrees = 0;
    };
    // Seconds. In an update this long, no limiter holds anything back and every glide ends.
    static constexpr double longUpdate = 1;
    // The largest changes between updates of so many seconds while the listener walks, 2 cm at a
    // time. Searches come as many steps apart as they do at 60 updates a second.
    Steps walk(const Vec3& from, const Vec3& to, EarshotSource source, double seconds);
    // The larger of the changes that are heard, and of those that the model makes.
    Steps walk(const Vec3& from, const Vec3& to, EarshotSource source);
};
