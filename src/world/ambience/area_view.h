// An area in the level, as one listener meets it: which of its points sound, and how loud.
#pragma once

#include "paths/search/path_context.h"
#include "world/ambience/narrow_openings.h"
#include "world/objects/source.h"

namespace earshot::detail {

// It lasts for one step of an update, and counts the step's work in units of about a ray.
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
    // The height from which nothing hides the sky.
    double ceiling() const;

    // The gain at the end of a way of this length.
    float fade(double length) const;
    // Roughly the energy at 1 kHz of a point, by a way of this length with no door.
    float loudness(const Vec3& point, double length) const;
    // The most that it can be for any point by a way that has this length at a place.
    float loudnessPast(const Vec3& place, double length) const;
    // That of the nearest point with nothing in the way, which no part exceeds.
    float idealLoudness() const { return loudness(nearest_, 0); }
    // The share of the energy at 1 kHz that the doors on a line pass.
    float passed(const Vec3& from, const Vec3& to) const;

    // The share that narrow openings leave to a way that ends at the listener. It is 1 until
    // countOpenings().
    float keptAlong(std::span<const Vec3> way);
    float keptFrom(const Vec3& point) { return keptAlong(std::array{point, ear_}); }
    void countOpenings(NarrowOpenings& openings, OpeningFinder& finder);

    // Whether no solid lies between two points. Doors do not count.
    bool clear(const Vec3& from, const Vec3& to);
    // The share of a line that comes before its first solid, or its first door too.
    double clearShare(const Vec3& from, const Vec3& to, bool doors);
    // A point of the shape if `from` sees it, or the floor over it if it is only just buried.
    std::optional<Vec3> inSight(const Vec3& from, const Vec3& point);
    // Whether a point of the shape sounds. It is tested a little towards `from`, so that it may lie
    // on a surface.
    bool sounds(const Vec3& point, const Vec3& from);
    // The first point of a line that is in the shape and under open sky. It samples at ever longer
    // intervals, so it may pass over a narrow strip.
    std::optional<Vec3> firstUnderSky(const Vec3& from, const Vec3& to);
    // The lowest point over a place that is under open sky, if that is in the shape.
    std::optional<Vec3> rooftopOver(const Vec3& point);

    // Leaves out doors and all that moves, for answers that are to be kept.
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
