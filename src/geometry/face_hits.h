// Gathers and sorts the faces that a segment hits in one body, before they are paired into
// crossings.
#pragma once

#include "geometry/occluder_cache.h"

namespace earshot::detail {

struct FaceHit {
    float t;
    std::uint32_t face;
    std::uint16_t slot;
    bool front;
    bool onEdge;
};

// The hits exclude faces that are no obstacle, and faces that the segment only starts or ends on.
class FaceHits {
public:
    enum class Outcome : std::uint8_t { complete, full, silent };

    FaceHits(const Body& body, const BodyRay& local, bool passableOnly) // NOLINT(*-member-init)
        : body_(body), local_(local), passableOnly_(passableOnly) {}

    // Finds the hits with t in [begin, end), in any order. With `occluders`, it stops as soon as
    // faces that are not passable must silence the ray and bring its value to 1, and stores those
    // faces there.
    Outcome gather(float begin, float end, OccluderCache* occluders);
    // Returns the hits in order of t, with `frontDelay` added to the t of each front face.
    std::span<FaceHit> sorted(float frontDelay);

    const RayTree& tree() const { return body_.tree(passableOnly_ ? Role::passable : Role::solid); }

private:
    static constexpr std::size_t capacity = 128;

    bool counts(std::uint16_t slot) const {
        return passableOnly_ ? body_.roles[slot] == Role::passable
                             : body_.materials[slot].obstruction > 0;
    }
    void note(OccluderCache& occluders) const;

    const Body& body_;
    const BodyRay& local_;
    bool passableOnly_;
    std::size_t count_ = 0;
    std::array<FaceHit, capacity> hits_;
    std::array<FaceHit, capacity> sorted_;
};

} // namespace earshot::detail
