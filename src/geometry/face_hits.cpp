#include "geometry/face_hits.h"

namespace earshot::detail {
namespace {

// Whether an end of the segment lies on the face. The test uses the nearer end's height above the
// face's plane, which also works at grazing angles.
bool touchesAnEnd(const Body& body, const BodyRay& local, const TreeHit& hit) {
    const Vec3 normal = Vec3(hit.normal) * body.intoTree;
    const double height = double{std::min(local.skipped > 0 ? 1 : hit.t, 1 - hit.t)} *
                          glm::dot(hit.normal, local.ray.direction);
    return height * height <= body.tolerance * body.tolerance * lengthSquared(normal);
}

} // namespace

FaceHits::Outcome FaceHits::gather(float begin, float end, OccluderCache* occluders) {
    count_ = 0;
    // Each front face is a crossing of its own, whatever it is paired with, so it counts towards
    // `sure`. A hit on an edge may be a repeat, so it does not. Other hits go to a dummy entry,
    // because a branch would be mispredicted half the time.
    std::array<Remainder, 2> remainders;
    Remainder& sure = remainders[1];
    sure = occluders != nullptr ? occluders->start : Remainder{};
    const auto nearEnd = static_cast<float>(2 * body_.tolerance * body_.stretch);
    const bool everyFace =
        body_.hasOnly(Role::passable) || (!passableOnly_ && body_.hasOnly(Role::solid));
    // The lambda captures copies, so that each hit need not follow three pointers to read them.
    const auto keep = [&, begin, end, nearEnd, everyFace, direction = local_.ray.direction,
                       slots = body_.mesh->slotsOfFaces(),
                       left = body_.remainders.data()](const TreeHit& hit) {
        const std::uint16_t slot = slots[hit.face];
        const float facing = glm::dot(hit.normal, direction);
        const float height = std::min(hit.t, 1 - hit.t) * facing;
        const bool clearOfEnds =
            height * height > nearEnd * nearEnd * glm::dot(hit.normal, hit.normal);
        if (hit.t < begin || hit.t >= end || !(everyFace || counts(slot)) ||
            (!clearOfEnds && touchesAnEnd(body_, local_, hit))) {
            return false;
        }
        hits_[count_++] = {hit.t, hit.face, slot, facing < 0, hit.onEdge};
        remainders[static_cast<std::size_t>(facing < 0) & static_cast<std::size_t>(!hit.onEdge)]
            .add(left[slot]);
        return (sure.silent() && occluders != nullptr) || count_ == capacity;
    };
    const RayTree::Accept accept = keep;
    TreeRay ray = local_.ray;
    ray.begin = std::max(0.F, begin - 1e-6F);
    ray.end = std::min(1.F, end + 1e-6F);
    if (!tree().anyHit(ray, &accept)) {
        return Outcome::complete;
    }
    if (occluders == nullptr || !sure.silent()) {
        return Outcome::full;
    }
    note(*occluders);
    return Outcome::silent;
}

void FaceHits::note(OccluderCache& occluders) const {
    occluders.reset();
    Remainder noted = occluders.start;
    // Start with the last hit, because that is the one that made the ray silent.
    for (std::size_t index = count_; index-- > 0 && !noted.silent();) {
        const FaceHit& hit = hits_[index];
        if (hit.front && !hit.onEdge && occluders.add(body_, hit.face)) {
            noted.add(body_.remainders[hit.slot]);
        }
    }
    if (!noted.silent()) {
        occluders.reset();
    }
}

std::span<FaceHit> FaceHits::sorted(float frontDelay) {
    // A hit's rank is the number of smaller keys. Counting them needs no branch, and beats
    // std::sort on so few. A key holds t to one part in 2^23, and the index in its low bits to
    // break ties.
    constexpr std::size_t block = 8;
    std::array<std::int32_t, capacity + block> keys; // NOLINT(*-member-init)
    for (std::size_t index = 0; index < count_; ++index) {
        const FaceHit& hit = hits_[index];
        const float place = std::min(hit.t + frontDelay * static_cast<float>(hit.front), 1.9F);
        keys[index] = static_cast<std::int32_t>(place * 0x1p23F) * std::int32_t{capacity} +
                      static_cast<std::int32_t>(index);
    }
    std::fill_n(keys.begin() + count_, block, std::numeric_limits<std::int32_t>::max());
    const std::size_t padded = (count_ + block - 1) / block * block;
    for (std::size_t index = 0; index < count_; ++index) {
        std::uint32_t rank = 0;
        for (std::size_t other = 0; other < padded; ++other) {
            rank += keys[other] < keys[index] ? 1 : 0;
        }
        sorted_[rank] = hits_[index];
    }
    return {sorted_.data(), count_};
}

} // namespace earshot::detail
