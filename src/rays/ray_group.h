// The occlusion rays between one source and one listener. In each update the world:
//   1. if they are due and not current(), calls cast();
//   2. calls settle() for a fresh start, or else smooth() unless steady();
//   3. reads blockage() if either changed anything.
#pragma once

#include <earshot/sources.h>

#include "rays/ray_end.h"

namespace earshot::detail {

struct RayRequest {
    std::int32_t mode = EARSHOT_OCCLUSION_SINGLE_RAY; // never IGNORE
    Vec3 source{0};
    std::span<const Vec3> probes; // in the world; with none, probes mode casts the centre ray
    RayFilter filter;
    // In probes mode, also cast the source's own centre ray, for centre(). Routed sources need it.
    bool needsCentre = false;

    // How many rays cast() would give, for budgets.
    std::uint32_t rayCount() const;
};

struct Ray {
    Vec3 from{0}; // the source's end
    Vec3 to{0};
    Transmission found; // by the last cast
    Bands gains = 1;    // smoothed
    float value = 0;    // smoothed
    Silencers silencers;
};

// What the rays together do to a sound.
struct Blockage {
    Bands dry = 1;
    Bands wet = 1;
    float occlusion = 0;
    float obstruction = 0;
};

// The share of the way to a new value that one time step goes. The same for every source.
float smoothingStep(double seconds, float smoothingTime);

class RayGroup {
public:
    // Whether cast() would find what it last found. It watches the ends, the probes and the level:
    // call invalidate() when the filter changes.
    bool current(const Level& level, const RayRequest& request, const RayEnd& listener) const;
    void invalidate();

    // Returns the number of rays. Allocates only when that number grows. Groups may be cast on
    // several threads at once. Rays that the group did not have before start settled.
    std::uint32_t cast(const Level& level, const RayRequest& request, const RayEnd& listener);

    // Forgets the rays, which leaves the source clear: for when it stops or goes out of range.
    void clear();
    // Jumps to what the last cast found.
    void settle();
    void smooth(float step);
    // Smoothing has arrived, so blockage() stays the same until a cast finds something new.
    bool steady() const { return steady_; }

    // `nearness` is min(1, full_obstruction_max_distance / distance), and matters to multi_ray
    // alone; `sensitivity` matters to probes alone.
    Blockage blockage(float nearness, float sensitivity) const;
    // The straight line from the source, not smoothed.
    const Transmission& centre() const { return centre_; }
    // Centre first, or in the probes' order.
    std::span<const Ray> rays() const { return rays_; }

private:
    void aim(const Level& level, const RayRequest& request, const RayEnd& listener);

    Vector<Ray> rays_;
    Transmission centre_;
    Segment line_;
    // The last version of the level in which the cast is known to hold; 0: none.
    mutable std::uint64_t castVersion_ = 0;
    std::int32_t mode_ = EARSHOT_OCCLUSION_IGNORE;
    bool hasCentre_ = false;
    bool steady_ = true;
    RayEnd source_;
};

} // namespace earshot::detail
