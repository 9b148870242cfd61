// A point on an edge where an opening is measured. The sample chooses which solids to measure
// against, and makes the keys under which the measurements are cached.
#pragma once

#include "base/memo.h"
#include "paths/shorten/bend.h"
#include "paths/shorten/slice.h"

namespace earshot::detail {

// This limit on the faces near a slice bounds the slice's cost to about ten microseconds.
inline constexpr std::size_t mostFacesInSlice = 512;
// A door or moving body within this many metres of a bend can noticeably narrow its opening.
inline constexpr double moverReach = 0.8;

// Rounds to a tenth of a millimetre, so that an opening in a vehicle has the same size wherever the
// vehicle was when it was measured.
inline float roundedLength(double metres) {
    constexpr double offRound = 0.37; // keeps round lengths away from the rounding boundaries
    return static_cast<float>(std::floor(metres * 1e4 + offRound) * 1e-4);
}

// Hashes the resting bodies around a point, to make cache keys that survive distant edits.
class NeighbourHashes {
public:
    // A point's hash covers the bodies within this many metres.
    static constexpr double reach = 6.2;

    std::uint64_t at(const Level& level, std::uint32_t layers, const Vec3& point);

private:
    Memo<std::uint64_t, 1024> byCell_;
};

class EdgeSample {
public:
    // Samples `t` metres along an edge, against resting solids only. The cache keys are not set.
    EdgeSample(const Level& level, std::uint32_t layers, const Edge& edge, double t);
    // Samples against large moving solids too, and sets the cache keys.
    EdgeSample(const Level& level, std::uint32_t layers, const Edge& edge, double t,
               NeighbourHashes& neighbours);

    double t() const { return t_; }
    const Vec3& point() const { return point_; }
    const Vec3& along() const { return along_; }
    // nearKey() changes with any body within NeighbourHashes::reach, and farKey() with any body.
    std::uint64_t nearKey() const { return nearKey_; }
    std::uint64_t farKey() const { return farKey_; }

    bool cut(Slice& slice, const Slice::Disc& disc, std::size_t mostFaces = mostFacesInSlice) const;
    // Returns the metres that a segment can move in `direction` before it hits a face, or infinity
    // beyond `reach`. The segment extends `half` metres to each side of `from`, along `through`.
    double room(Slice& slice, const Vec3& from, const Vec3& direction, const Vec3& through,
                double half, double reach) const;

    // Convert an offset to and from its cached form, which is in the vehicle's frame if there is
    // one.
    Vec3f stored(const Vec3& offset) const;
    Vec3 restored(const Vec3f& offset) const;

private:
    bool nearsRestingFace() const;

    const Level& level_;
    Obstacles solids_;
    double t_;
    Vec3 point_;
    Vec3 along_;
    const Body* vehicle_ = nullptr; // the edge's own moving body, if nothing else is near
    std::uint64_t nearKey_ = 0;
    std::uint64_t farKey_ = 0;
};

} // namespace earshot::detail
