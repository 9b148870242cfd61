#include "geometry/transmission.h"

#include <utility>

#include "geometry/crossings.h"

namespace earshot::detail {
namespace {

void addCrossing(Transmission& total, const Crossing& crossing) {
    const Bands gains = crossing.gains();
    const float value = crossing.value();
    const bool solid = !crossing.passable();
    Transmission sum = total;
    for (std::uint32_t time = 0; time < crossing.times; ++time) {
        sum.add(gains, value, solid);
    }
    total = sum;
}

Transmission throughAll(const Level& level, const Segment& segment, const RayFilter& filter,
                        OccluderCache& occluders) {
    const float gain = filter.valueOnly ? 0 : 1;
    if (std::exchange(occluders.start.gain, gain) == gain &&
        stillSilence(occluders, level, segment, filter, 0)) {
        return silenced;
    }
    occluders.reset();
    Transmission total{gain};
    const auto add = [&](const Crossing& crossing) { addCrossing(total, crossing); };
    const bool silent = level.anyBodyAlong(segment.from, segment.to, [&](const Body& body) {
        return filter.admits(body) &&
               (forCrossings(body, segment, &occluders, add) || total == silenced);
    });
    return silent ? silenced : total;
}

Transmission throughNearest(const Level& level, const Segment& segment, const RayFilter& filter) {
    std::array<Crossing, greatestHitLimit + 1> nearest; // NOLINT(*-member-init)
    std::size_t count = 0;
    const auto keep = [&](const Crossing& crossing) {
        std::size_t place = count;
        for (; place > 0 && crossing.along < nearest[place - 1].along; --place) {
            nearest[place] = nearest[place - 1];
        }
        nearest[place] = crossing;
        count = std::min<std::size_t>(count + 1, filter.maxHits);
    };
    level.anyBodyAlong(segment.from, segment.to, [&](const Body& body) {
        return filter.admits(body) && forCrossings(body, segment, nullptr, keep);
    });
    Transmission total{filter.valueOnly ? 0.F : 1.F};
    for (const Crossing& crossing : std::span(nearest.data(), count)) {
        addCrossing(total, crossing);
    }
    return total;
}

} // namespace

bool stillSilence(OccluderCache& occluders, const Level& level, const Segment& segment,
                  const RayFilter& filter, double breadth) {
    const Body* body = occluders.empty() ? nullptr : level.find(occluders.body());
    BodyRay local; // NOLINT(*-member-init)
    return body != nullptr && filter.admits(*body) &&
           body->toTree(segment.from, segment.to, local) &&
           occluders.silence(*body, local.ray, breadth);
}

bool anyFaceAlong(const Level& level, const Segment& segment, const RayFilter& filter,
                  FunctionRef<bool(const FaceOnRay&)> visit) {
    return level.anyBodyAlong(segment.from, segment.to, [&](const Body& body) {
        BodyRay local; // NOLINT(*-member-init)
        if (!filter.admits(body) || body.openness >= 1 ||
            !body.toTree(segment.from, segment.to, local)) {
            return false;
        }
        const auto nearEnd = static_cast<float>(2 * body.tolerance * body.stretch);
        const auto offer = [&](const TreeHit& hit) {
            const float facing = glm::dot(hit.normal, local.ray.direction);
            const float height = std::min(hit.t, 1 - hit.t) * facing;
            const bool sure =
                facing < 0 && !hit.onEdge &&
                height * height > nearEnd * nearEnd * glm::dot(hit.normal, hit.normal);
            return body.material(hit.face).obstruction > 0 &&
                   visit({&body, hit.face, local.along(hit.t), sure});
        };
        const RayTree::Accept accept = offer;
        return body.mesh->tree().anyHit(local.ray, &accept);
    });
}

Transmission transmit(const Level& level, const Vec3& from, const Vec3& to,
                      const RayFilter& filter) {
    OccluderCache none;
    return transmit(level, from, to, filter, none);
}

Transmission transmit(const Level& level, const Vec3& from, const Vec3& to, const RayFilter& filter,
                      OccluderCache& occluders) {
    const Segment segment = offSeams(from, to);
    return filter.maxHits > 0 && filter.maxHits <= greatestHitLimit
               ? throughNearest(level, segment, filter)
               : throughAll(level, segment, filter, occluders);
}

} // namespace earshot::detail
