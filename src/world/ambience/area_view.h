// Geometric queries on an area for one listener: which of its points sound, which are in sight, and
// roughly how loud they are.
#pragma once

#include "paths/search/path_context.h"
#include "world/ambience/narrow_openings.h"
#include "world/objects/source.h"

namespace earshot::detail {

// A view lasts for one step of an update, and counts that step's work in units of about one ray.
class AreaView {
public:
    // `ear` is the listener's place in the air.
    AreaView(const PathContext& context, const SourceTraits& traits, const Vec3& ear);

    const PathContext& context() const { return context_; }
    const Level& level() const { return *context_.level; }
    const SourceTraits& traits() const { return traits_; }
    const Shape& shape() const { return *traits_.area; }
    const Vec3& ear() const { return ear_; }
    const Vec3& nearest() const { return nearest_; }
    // The height above which nothing counts as hiding the sky.
    double ceiling() const;

    // The distance gain at the end of a path of `length` metres.
    float fade(double length) const;
    // Roughly the energy at 1 kHz from `point`, along a path of `length` metres with no door. A
    // length of 0 means the straight line.
    float loudness(const Vec3& point, double length) const;
    // An upper bound on loudness() for any path that passes `place` at `length` metres from the
    // listener.
    float loudnessPast(const Vec3& place, double length) const;
    // The loudness of the nearest point with no obstacle, which no part exceeds.
    float idealLoudness() const { return loudness(nearest_, 0); }
    // The share of the energy at 1 kHz that the doors on a line pass.
    float passed(const Vec3& from, const Vec3& to) const;

    // The share of energy that narrow openings leave on a path that ends at the listener. It is 1
    // until countOpenings() is called.
    float keptAlong(std::span<const Vec3> way);
    float keptFrom(const Vec3& point) { return keptAlong(std::array{point, ear_}); }
    void countOpenings(NarrowOpenings& openings, OpeningFinder& finder);

    // Whether no solid lies between two points. Doors do not count.
    bool clear(const Vec3& from, const Vec3& to);
    // The share of a line that comes before its first solid, or with `doors` its first solid or
    // door.
    double clearShare(const Vec3& from, const Vec3& to, bool doors);
    // Returns `point` if `from` sees it, or the floor above it if it is only just buried.
    std::optional<Vec3> inSight(const Vec3& from, const Vec3& point);
    // Whether a point of the shape sounds, which for an outdoor source needs open sky above it. The
    // test is made a little towards `from`, so that the point may lie on a surface.
    bool sounds(const Vec3& point, const Vec3& from);
    // The first point of a line that is in the shape and under open sky. It samples at ever longer
    // intervals, so it may pass over a narrow strip.
    std::optional<Vec3> firstUnderSky(const Vec3& from, const Vec3& to);
    // The point just above the highest surface over `point`, if that is inside the shape.
    std::optional<Vec3> rooftopOver(const Vec3& point);

    // Ignores doors and moving bodies from now on, for answers that will be cached.
    void seeOnlyMapped();

    std::uint32_t work = 0;

private:
    bool holds(const Vec3& point) const { return shape().nearest(point) == point; }
    bool underSky(const Vec3& point);

    const PathContext& context_;
    const SourceTraits& traits_;
    Vec3 ear_;
    Vec3 nearest_;
    Obstacles solids_;
    Obstacles cover_; // what hides the sky
    NarrowOpenings* openings_ = nullptr;
    OpeningFinder* finder_ = nullptr;
};

} // namespace earshot::detail
