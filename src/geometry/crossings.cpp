#include "geometry/crossings.h"

#include "geometry/surfacing.h"

namespace earshot::detail {
namespace {

// Walks along one segment through one body, and pairs its hits into crossings.
class Walk {
public:
    Walk(const Body& body, const Segment& segment, const BodyRay& local, bool passableOnly,
         VisitCrossing visit)
        : body_(body), segment_(segment), local_(local), visit_(visit),
          hits_(body, local, passableOnly),
          length_(
              static_cast<float>(glm::distance(segment.from, segment.to) * (1 - local.skipped))),
          tie_(static_cast<float>(body.tolerance) / length_) {}

    bool run(OccluderCache* occluders) {
        // Hits come in any order, so they are gathered and sorted. When there are too many to
        // hold, the segment is taken a stretch at a time.
        float begin = 0;
        float stride = 1;
        while (begin <= 1) {
            const float end = begin + stride;
            const auto outcome = hits_.gather(begin, end >= 1 ? 2 : end, occluders);
            if (outcome == FaceHits::Outcome::silent) {
                return true;
            }
            if (outcome == FaceHits::Outcome::full && stride > 1e-6F) {
                stride /= 2;
                continue;
            }
            // Front faces sort a little later, so where two solids touch, the ray leaves the first
            // before it enters the second.
            const std::span<FaceHit> hits = hits_.sorted(tie_);
            if (occluders != nullptr && openCount_ == 0 && areLikeWalls(hits)) {
                visit_({&body_, 0, 0, hits[0].slot, hits[0].slot, hits[0].face, hits[1].face,
                        static_cast<std::uint32_t>(hits.size() / 2)});
            } else {
                pair(hits);
            }
            begin = end >= 1 ? 2 : end;
            stride *= 2;
        }
        for (std::size_t index = 0; index < openCount_; ++index) {
            visitLone(open_[index]);
        }
        return false;
    }

private:
    // Detects the usual case, which needs no pairing: the ray enters and leaves one solid after
    // another, and all have the same loss.
    bool areLikeWalls(std::span<const FaceHit> hits) const {
        if (hits.empty() || hits.size() % 2 != 0) {
            return false;
        }
        unsigned faults = 0;
        for (std::size_t index = 0; index < hits.size(); ++index) {
            const FaceHit& hit = hits[index];
            faults |= static_cast<unsigned>(hit.front == (index % 2 != 0)) |
                      static_cast<unsigned>(hit.onEdge) |
                      static_cast<unsigned>(hit.slot ^ hits[0].slot);
        }
        return faults == 0 && body_.materials[hits[0].slot].thickness == 0;
    }

    void pair(std::span<FaceHit> hits) {
        std::size_t count = dropSeamRepeats(hits);
        for (std::size_t index = 0; index < count; ++index) {
            const FaceHit hit = hits[index];
            if (hit.front) {
                enter(hit);
            } else if (openCount_ > 0) {
                leave(hit);
            } else if (takeLaterFront(hits.subspan(index, count - index))) {
                --count;
            } else {
                visitLone(hit);
            }
        }
    }

    // Every face round an edge or a vertex may report the same hit, so keep only the first.
    std::size_t dropSeamRepeats(std::span<FaceHit> hits) const {
        std::size_t kept = 0;
        for (const FaceHit hit : hits) {
            const auto repeats = [&](const FaceHit& other) {
                return other.onEdge && other.front == hit.front && hit.t - other.t <= tie_;
            };
            const auto before = hits.first(kept);
            if (!hit.onEdge || std::none_of(before.begin(), before.end(), repeats)) {
                hits[kept++] = hit;
            }
        }
        return kept;
    }

    // Tries to pair the back face that starts `hits` with the next front face. At one place, they
    // are a double-sided sheet. A little apart, they are an inside-out wall, provided that
    // backsAllPair().
    bool takeLaterFront(std::span<FaceHit> hits) {
        const FaceHit back = hits.front();
        const auto front = std::ranges::find_if(hits, &FaceHit::front);
        if (front == hits.end()) {
            return false;
        }
        const bool sheet = front->t - back.t <= tie_;
        if (!sheet && !backsAllPair(hits)) {
            return false;
        }
        emit(back, *front, sheet ? 0 : front->t - back.t);
        std::copy(front + 1, hits.end(), front);
        return true;
    }

    // Whether each back face either closes a solid or has a front face of its own soon after it.
    // That holds for a row of inside-out walls, but not for the shell of a room with a crate just
    // inside it.
    bool backsAllPair(std::span<const FaceHit> hits) const {
        std::size_t open = 0;
        std::size_t taken = 0; // front faces up to this index belong to inside-out walls
        for (std::size_t index = 0; index < hits.size(); ++index) {
            if (hits[index].front) {
                open += index > taken ? 1 : 0;
            } else if (open > 0) {
                --open;
            } else {
                taken = std::max(taken, index) + 1;
                while (taken < hits.size() && !hits[taken].front) {
                    ++taken;
                }
                if (taken == hits.size() || !areOneWall(hits[index], hits[taken])) {
                    return false;
                }
            }
        }
        return true;
    }

    // Whether two faces are near enough to be one inside-out wall. The gap is measured straight
    // across if they are about parallel, and otherwise along the ray.
    bool areOneWall(const FaceHit& back, const FaceHit& front) const {
        constexpr double leastParallel = 0.98; // a cosine: 11 degrees
        const double apart = (front.t - back.t - tie_) * length_;
        if (apart <= thickestInsideOutWall) {
            return true;
        }
        const Vec3 normal = frontOf(body_.triangle(back.face));
        const Vec3 facing = frontOf(body_.triangle(front.face));
        const Vec3 way = glm::normalize(segment_.to - segment_.from);
        const double slant =
            std::max(std::abs(glm::dot(normal, way)), std::abs(glm::dot(facing, way)));
        return -glm::dot(normal, facing) > leastParallel && apart * slant <= thickestInsideOutWall;
    }

    void enter(const FaceHit& front) {
        if (openCount_ == open_.size()) {
            emit(open_[0], open_[0], 0);
            std::copy(open_.begin() + 1, open_.end(), open_.begin());
            --openCount_;
        }
        open_[openCount_++] = front;
    }

    // Where solids overlap, a back face most likely belongs with the front face of its own material
    // that is nearest to it in the mesh's order.
    void leave(const FaceHit& back) {
        const auto unlikeness = [&](const FaceHit& front) {
            return std::pair(front.slot != back.slot,
                             std::max(front.face, back.face) - std::min(front.face, back.face));
        };
        FaceHit* const end = open_.data() + openCount_;
        FaceHit* const front = std::min_element(
            open_.data(), end, [&](auto& a, auto& b) { return unlikeness(a) < unlikeness(b); });
        emit(*front, back, back.t - front->t);
        *front = open_[--openCount_];
    }

    // A face with no partner is a sheet, or else an end of the segment is inside its solid.
    void visitLone(const FaceHit& hit) const {
        const bool inside = body_.materials[hit.slot].thickness > 0 && closedBeyondEnd(hit);
        const float toEnd = hit.front ? 1 - hit.t : hit.t;
        emit(hit, hit, inside ? toEnd : 0);
    }

    // Whether the next face of the same material behind `lone` faces away, and so closes a solid
    // beyond the segment's end.
    bool closedBeyondEnd(const FaceHit& lone) const {
        const TreeRay& ray = local_.ray;
        const TreeRay inwards{ray.origin + ray.direction * lone.t,
                              lone.front ? ray.direction : -ray.direction, tie_,
                              std::numeric_limits<float>::infinity()};
        const auto sameMaterial = [&](const TreeHit& hit) {
            return hit.face != lone.face && body_.mesh->slot(hit.face) == lone.slot;
        };
        const RayTree::Accept accept = sameMaterial;
        const auto next = hits_.tree().firstHit(inwards, &accept);
        return next && glm::dot(next->normal, inwards.direction) > 0;
    }

    void emit(const FaceHit& in, const FaceHit& out, float share) const {
        visit_({&body_, static_cast<float>(local_.along(in.t)), share * length_, in.slot, out.slot,
                in.face, out.face, 1});
    }

    const Body& body_;
    const Segment& segment_;
    const BodyRay& local_;
    VisitCrossing visit_;
    FaceHits hits_;
    float length_; // of the ray, in metres
    float tie_;    // hits whose t differs by less than this are at one place
    std::size_t openCount_ = 0;
    std::array<FaceHit, 32> open_; // front faces that still wait for their back face
};

} // namespace

Bands Crossing::gains() const {
    const auto through = [this](std::uint16_t slot) {
        return gainsAtDepth(body->gains[slot], body->materials[slot].thickness, depth);
    };
    const Bands shut = inSlot == outSlot ? through(inSlot) : min(through(inSlot), through(outSlot));
    const float openness = body->openness;
    return openness > 0 ? sqrt(openness + (1 - openness) * shut * shut) : shut;
}

float Crossing::value() const {
    return std::max(body->materials[inSlot].obstruction, body->materials[outSlot].obstruction) *
           (1 - body->openness);
}

bool forCrossings(const Body& body, const Segment& segment, OccluderCache* occluders,
                  VisitCrossing visit) {
    BodyRay local; // NOLINT(*-member-init)
    return body.openness < 1 && body.toTree(segment.from, segment.to, local) &&
           Walk(body, segment, local, false, visit).run(occluders);
}

void forPassableCrossings(const Body& body, const Segment& segment, VisitCrossing visit) {
    BodyRay local; // NOLINT(*-member-init)
    if (body.toTree(segment.from, segment.to, local)) {
        Walk(body, segment, local, true, visit).run(nullptr);
    }
}

} // namespace earshot::detail
