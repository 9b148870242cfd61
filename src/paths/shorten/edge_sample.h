// A point on an edge at which an opening is measured, with the solids that count round it.
#pragma once

#include "base/memo.h"
#include "paths/shorten/bend.h"
#include "paths/shorten/slice.h"

namespace earshot::detail {

// Faces near a slice, which bound its cost to about ten microseconds.
inline constexpr std::size_t mostFacesInSlice = 512;
// Metres round a bend in which a door or a moving thing can narrow its opening much.
inline constexpr double moverReach = 0.8;

// To a tenth of a millimetre, so that a vehicle's opening is the same wherever it was first
// measured.
inline float roundedLength(double metres) {
    constexpr double offRound = 0.37; // so that no round length lies on the border of two values
    return static_cast<float>(std::floor(metres * 1e4 + offRound) * 1e-4);
}

// Hashes of the resting bodies round places. An edit far away leaves them as they are.
class NeighbourHashes {
public:
    // Metres round a point that its hash covers.
    static constexpr double reach = 6.2;

    std::uint64_t at(const Level& level, std::uint32_t layers, const Vec3& point);

private:
    Memo<std::uint64_t, 1024> byCell_;
};

class EdgeSample {
public:
    // `t` metres along an edge, among the solids at rest. It has no key.
    EdgeSample(const Level& level, std::uint32_t layers, const Edge& edge, double t);
    // Among the large moving solids too.
    EdgeSample(const Level& level, std::uint32_t layers, const Edge& edge, double t,
               NeighbourHashes& neighbours);

    double t() const { return t_; }
    const Vec3& point() const { return point_; }
    const Vec3& along() const { return along_; }
    // These change with whatever is within NeighbourHashes::reach, and with anything at all.
    std::uint64_t nearKey() const { return nearKey_; }
    std::uint64_t farKey() const { return farKey_; }

    bool cut(Slice& slice, const Slice::Disc& disc, std::size_t mostFaces = mostFacesInSlice) const;
    // Metres that a bar along `through`, `half` long each way, can be pushed; infinite past
    // `reach`.
    double room(Slice& slice, const Vec3& from, const Vec3& direction, const Vec3& through,
                double half, double reach) const;

    // An offset as it is remembered, which is in the frame of a vehicle, and back.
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
