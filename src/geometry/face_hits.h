// The faces that a segment hits in one body, before they are paired into crossings.
#pragma once

#include "geometry/body.h"

namespace earshot::detail {

// Below this, 100 dB down, a gain is silence.
inline constexpr float inaudibleGain = 0.999e-5F;

// The faces that last silenced a ray. They usually still do, and testing them is far cheaper than a
// search. They are tested afresh each time, so a stale list costs time but changes no result.
struct Silencers {
    ObjectId body = 0;
    std::uint32_t count = 0;
    std::array<std::uint32_t, 11> faces{};
};

struct FaceHit {
    float t;
    std::uint32_t face;
    std::uint16_t slot;
    bool front;
    bool onEdge;
};

// Leaves out faces that are no obstacle, and those that the segment only starts or ends on.
class FaceHits {
public:
    enum class Outcome : std::uint8_t { complete, full, silent };

    FaceHits(const Body& body, const BodyRay& local, bool passableOnly) // NOLINT(*-member-init)
        : body_(body), local_(local), passableOnly_(passableOnly) {}

    // Finds those with t in [begin, end), in any order. Given `silencers`, it stops once it is sure
    // of silence, a value of 1 and a face that is not passable, and notes which faces did it.
    Outcome gather(float begin, float end, Silencers* silencers);
    std::span<FaceHit> found() { return {hits_.data(), count_}; }

    bool silencedBy(const Silencers& silencers) const;
    const RayTree& tree() const { return body_.tree(passableOnly_ ? Role::passable : Role::solid); }

private:
    bool counts(const TreeHit& hit, float facing) const;

    const Body& body_;
    const BodyRay& local_;
    bool passableOnly_;
    std::size_t count_ = 0;
    std::array<FaceHit, 128> hits_;
};

} // namespace earshot::detail
