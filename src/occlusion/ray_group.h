// Casts and smooths the occlusion rays between one source and one listener. In each update, the
// world calls cast() if the rays are due and not current(). It then calls settle() for a fresh
// start, or else smooth() unless steady(), and reads blockage() if anything changed.
#pragma once

#include "base/prefetch.h"
#include "occlusion/pattern.h"
#include "occlusion/surfaced_end.h"

namespace earshot::detail {

struct Ray {
    Vec3 from{0}; // the source's end
    Vec3 to{0};
    Transmission found; // the result of the last cast
    Bands gains = 1;    // smoothed
    float value = 0;    // smoothed
    OccluderCache occluders;
};

// The combined effect of the rays on a sound.
struct Blockage {
    Bands dry = 1;
    Bands wet = 1;
    float occlusion = 0;
    float obstruction = 0;
};

// Returns the fraction by which exponential smoothing approaches its target in one time step.
float smoothingStep(double seconds, float smoothingTime);

class RayGroup {
public:
    // Whether cast() would repeat its last result. This checks only the ends, the probes and the
    // level, so call invalidate() when anything else in the request changes.
    bool current(const Level& level, const RayRequest& request, const RayEnd& listener) const;
    void invalidate();

    // Returns the number of rays, and allocates only when that number grows. Different groups may
    // be cast on different threads at once. New rays start at their results, with no smoothing.
    std::uint32_t cast(const Level& level, const RayRequest& request, const RayEnd& listener);

    // Accepts the results of rays that were cast elsewhere. Call this instead of cast().
    void take(std::int32_t mode, std::span<const Segment> rays, std::span<const Transmission> found,
              const Transmission& centre);

    // Returns the straight line that cast() would use. With pathing, an end that is sunk in a solid
    // is moved to the surface.
    Segment lineFor(const Level& level, const RayRequest& request, const RayEnd& listener);
    // Finds the small objects and the source's visible part, as cast() does. Call it after take().
    void survey(const Level& level, const RayRequest& request, const RayEnd& listener);
    // Records the source's total gain, so that the search for small objects can skip sound that is
    // far quieter. Returns true if the last cast would now find something else.
    bool noteHeard(const Bands& gains) {
        heard_.faint = gains * faintShare;
        return smallThings_.outdatedBy({gains * audibleShare, heard_.shortWay});
    }
    void noteShortWay(bool heard) { heard_.shortWay = heard; }

    // Forgets the source's loudness and what is visible, for a source that starts afresh.
    void forgetHeard() {
        heard_ = {};
        smallThings_.clear();
        inSight_.clear();
    }

    // Forgets the rays, leaving the source unoccluded. Call this when it stops or leaves range.
    void clear();
    // Sets the smoothed values to the results of the last cast.
    void settle();
    // `step` is from smoothingStep(). See PartInSight::smooth() for `glide`.
    void smooth(float step, float glide = 1);
    // Whether the last cast measured only the centre ray's gains, and copied them to the others.
    bool lacksGains() const { return lacksGains_; }
    // Whether smoothing has converged, so that blockage() is constant until a cast changes it.
    bool steady() const { return steady_; }

    // `nearness` is min(1, full_obstruction_max_distance / distance), and matters to multi_ray
    // alone; `sensitivity` matters to probes alone.
    Blockage blockage(float nearness, float sensitivity) const;
    // The unsmoothed result for the straight line from the source.
    const Transmission& centre() const { return centre_; }
    const SmallThings& smallThings() const { return smallThings_; }
    const PartInSight& inSight() const { return inSight_; }
    void prefetchRays() const { prefetch(rays_.data(), rays_.size() * sizeof(Ray)); }
    // The centre ray comes first. In probes mode, the rays are in the order of the probes.
    std::span<const Ray> rays() const { return rays_; }

private:
    // Fractions of the source's total gain. Sound that is 23 dB down is skipped until it rises to
    // 20 dB down, where it would add 0.04 dB.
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
    Segment line_; // between the requested positions, before either is moved out of a solid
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
