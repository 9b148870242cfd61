// How much of a source with a size the listener can see.
//
// The source is stood in for by spokes: lines from its middle that stop at the first surface. What
// a face hides of a spoke is worked out exactly, so the share changes smoothly as a shadow's edge
// moves along it.
#pragma once

#include <glm/ext/vector_float4.hpp>

#include "geometry/transmission.h"

namespace earshot::detail {

struct SourceSize {
    Vec3 centre{0};
    double radius = 0;            // of its ball, in metres
    std::span<const Vec3> probes; // if there are any, they count and the ball does not

    bool isPoint() const { return radius == 0 && probes.empty(); }
    std::uint32_t spokeCount() const;
    // The usual number. Fewer serve behind a wall, and more in the shadow of a fine mesh.
    std::uint32_t rayCount() const;
};

class PartInSight {
public:
    struct Spoke {
        Vec3 from{0};
        Vec3 to{0};
        float weight = 0; // its share of the source's air, before they are scaled to add up to 1
        float seen = 0;   // the share of that which is in sight
    };

    // Allocates only when the number of spokes grows.
    void measure(const Level& level, const RayFilter& filter, const SourceSize& size,
                 const Vec3& listener);
    // Call when the filter changes.
    void invalidate() { version_ = 0; }
    // Makes it a point, which has no share.
    void clear();

    // Jumps to what was last measured.
    void settle();
    // Goes `glide` of the way from one measurement to the next, and smooths that by `step`.
    void smooth(float step, float glide);
    bool steady() const { return heard_ == measured_ && glided_ == measured_; }

    float share() const { return heard_.w; }
    // A unit vector from the listener to the middle of that part, or 0 if there is none.
    Vec3f direction() const;
    std::span<const Spoke> spokes() const { return spokes_; }
    // Where a change to the level may matter.
    Bounds examined() const;

private:
    void layOutBall(const Level& level, const RayFilter& filter, const SourceSize& size);
    void layOutProbes(const Level& level, const RayFilter& filter, const SourceSize& size,
                      const Vec3& listener);

    // The share in w, and in xyz the share times the offset of its middle from the source's centre.
    glm::vec4 heard_{0};
    glm::vec4 glided_{0};
    glm::vec4 measured_{0};
    float glideLeft_ = 0; // of the time that a glide takes
    Segment line_;        // from the centre to the listener
    Bounds bounds_;
    std::uint64_t version_ = 0; // of the level that the spokes were last checked in; 0: never
    Vector<Spoke> spokes_;
};

} // namespace earshot::detail
