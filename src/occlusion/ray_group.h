// The occlusion rays between one source and one listener. In each update the world:
//   1. if they are due and not current(), calls cast();
//   2. calls settle() for a fresh start, or else smooth() unless steady();
//   3. reads blockage() if either changed anything.
#pragma once

#include "base/prefetch.h"
#include "occlusion/pattern.h"
#include "occlusion/surfaced_end.h"

namespace earshot::detail {

struct Ray {
    Vec3 from{0}; // the source's end
    Vec3 to{0};
    Transmission found; // by the last cast
    Bands gains = 1;    // smoothed
    float value = 0;    // smoothed
    OccluderCache occluders;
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
    // call invalidate() when anything else in the request changes.
    bool current(const Level& level, const RayRequest& request, const RayEnd& listener) const;
    void invalidate();

    // Returns the number of rays. Allocates only when that number grows. Groups may be cast on
    // several threads at once. Rays that the group did not have before start settled.
    std::uint32_t cast(const Level& level, const RayRequest& request, const RayEnd& listener);

    // In place of cast(): takes in rays that were cast elsewhere.
    void take(std::int32_t mode, std::span<const Segment> rays, std::span<const Transmission> found,
              const Transmission& centre);

    // The straight line that cast() would use. With pathing, an end that is sunk in a surface is on
    // it.
    Segment lineFor(const Level& level, const RayRequest& request, const RayEnd& listener);
    // After take(): finds the small things and the part in sight, as cast() does.
    void survey(const Level& level, const RayRequest& request, const RayEnd& listener);
    // Notes how loud the source is by all its ways. What is far below that is not worth a search
    // for small things. True if the last cast left out something that now is.
    bool noteHeard(const Bands& gains) {
        heard_.faint = gains * faintShare;
        return smallThings_.overlooked({gains * audibleShare, heard_.shortWay});
    }
    void noteShortWay(bool heard) { heard_.shortWay = heard; }

    // For a source that starts afresh: nothing is known of how loud it is, or what is in sight.
    void forgetHeard() {
        heard_ = {};
        smallThings_.clear();
        inSight_.clear();
    }

    // Forgets the rays, which leaves the source clear: for when it stops or goes out of range.
    void clear();
    // Jumps to what the last cast found.
    void settle();
    // `glide` is the time step, as a share of the time that a new part in sight takes to come in.
    void smooth(float step, float glide = 1);
    // The last cast found no gains but the centre's, which stand in for the rest.
    bool lacksGains() const { return lacksGains_; }
    // Smoothing has arrived, so blockage() stays the same until a cast finds something new.
    bool steady() const { return steady_; }

    // `nearness` is min(1, full_obstruction_max_distance / distance), and matters to multi_ray
    // alone; `sensitivity` matters to probes alone.
    Blockage blockage(float nearness, float sensitivity) const;
    // The straight line from the source, not smoothed.
    const Transmission& centre() const { return centre_; }
    const SmallThings& smallThings() const { return smallThings_; }
    const PartInSight& inSight() const { return inSight_; }
    void prefetchRays() const { prefetch(rays_.data(), rays_.size() * sizeof(Ray)); }
    // Centre first, or in the probes' order.
    std::span<const Ray> rays() const { return rays_; }

private:
    // Of the gain that is heard. What is 23 dB down is left out, until it is only 20 dB down and
    // would add 0.04 dB.
    static constexpr float faintShare = 0.07F;
    static constexpr float audibleShare = 0.1F;

    using Ends = std::array<Surfaced, 2>; // the source's and the listener's

    Ends endsFor(const Level& level, const RayRequest& request, const RayEnd& listener);
    void aim(const Level& level, const RayRequest& request, const RayEnd& listener,
             const Segment& line);
    void survey(const Level& level, const RayRequest& request, const Segment& line,
                const Ends& ends);
    void noteFound(std::int32_t mode, std::size_t known);

    Vector<Ray> rays_;
    Transmission centre_;
    Segment line_; // between the positions that were asked for
    // The last version of the level in which the cast is known to hold; 0: none.
    mutable std::uint64_t castVersion_ = 0;
    std::int32_t mode_ = EARSHOT_OCCLUSION_IGNORE;
    bool hasCentre_ = false;
    bool steady_ = true;
    bool lacksGains_ = false;
    HeardAlready heard_;
    PartInSight inSight_;
    SmallThings smallThings_;
    RayEnd source_;
    std::array<SurfacedEnd, 2> surfacedEnds_;
};

} // namespace earshot::detail
