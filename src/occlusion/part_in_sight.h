// Measures how much of a source with a size the listener can see.
//
// The source is sampled by spokes: segments from its centre that stop at the first surface. The
// part of a spoke that a face hides is computed exactly, so the visible share changes smoothly as
// the edge of a shadow moves across the source.
#pragma once

#include <glm/ext/vector_float4.hpp>

#include "geometry/transmission.h"

namespace earshot::detail {

struct SourceSize {
    Vec3 centre{0};
    double radius = 0;            // metres
    std::span<const Vec3> probes; // any probes are used instead of the radius

    bool isPoint() const { return radius == 0 && probes.empty(); }
    std::uint32_t spokeCount() const;
    // The typical number of rays. A wall needs fewer, and the shadow of a fine mesh needs more.
    std::uint32_t rayCount() const;
};

class PartInSight {
public:
    struct Spoke {
        Vec3 from{0};
        Vec3 to{0};
        float weight = 0; // the part of the source that the spoke represents; not normalised
        float seen = 0;   // the visible fraction of that weight
    };

    // Allocates only when the number of spokes grows.
    void measure(const Level& level, const RayFilter& filter, const SourceSize& size,
                 const Vec3& listener);
    // Call when the filter changes.
    void invalidate() { version_ = 0; }
    // Resets to a point source, whose share() is 0.
    void clear();

    // Sets the smoothed result to the last measurement.
    void settle();
    // Interpolates linearly towards the last measurement, then smooths that exponentially by
    // `step`. `glide` is the time step as a fraction of the interpolation's duration.
    void smooth(float step, float glide);
    bool steady() const { return heard_ == measured_ && glided_ == measured_; }

    float share() const { return heard_.w; }
    // Returns the unit vector from the listener to the centroid of the visible part, or 0 if no
    // part is visible.
    Vec3f direction() const;
    std::span<const Spoke> spokes() const { return spokes_; }
    // The region in which a change to the level could change the result.
    Bounds examined() const;

private:
    void layOutBall(const Level& level, const RayFilter& filter, const SourceSize& size);
    void layOutProbes(const Level& level, const RayFilter& filter, const SourceSize& size,
                      const Vec3& listener);

    // In each vector, w is the visible share. xyz is that share times the offset of the visible
    // part's centroid from the source's centre.
    glm::vec4 heard_{0};
    glm::vec4 glided_{0};
    glm::vec4 measured_{0};
    float glideLeft_ = 0; // the fraction of the interpolation that remains
    Segment line_;        // from the centre to the listener
    Bounds bounds_;
    std::uint64_t version_ = 0; // the level version that the spokes were last checked in; 0: never
    Vector<Spoke> spokes_;
};

} // namespace earshot::detail
