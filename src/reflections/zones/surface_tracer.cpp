#include "reflections/zones/surface_tracer.h"

#include "base/sort.h"

namespace earshot::detail {

Bounds MapFrame::toWorld(const Bounds& bounds) const {
    const Vec3 centre = toWorld(bounds.centre());
    const Vec3 half = (bounds.max - bounds.min) / 2.0;
    const Vec3 reach =
        glm::abs(turn[0]) * half.x + glm::abs(turn[1]) * half.y + glm::abs(turn[2]) * half.z;
    return {centre - reach, centre + reach};
}

double SurfaceHit::standOff() const {
    constexpr double leastHeight = 0.001; // metres
    return (leastHeight + 4 * body->tolerance) / std::max(std::abs(double{cosine}), 1e-3);
}

Bands SurfaceHit::reflectance() const {
    // A closed room that lost nothing would ring for ever.
    constexpr float leastAbsorption = 0.005F;
    // Energy that passes through a light wall cannot also be reflected.
    const Bands& passing = body->gains[slot];
    const Bands lost = max(max(material().absorption, passing * passing), leastAbsorption);
    return (1 - lost) * (1 - body->openness);
}

SurfaceTracer SurfaceTracer::ignoring(std::span<const ObjectId> ids) const {
    SurfaceTracer tracer = *this;
    tracer.obstacles_.ignored = ids;
    return tracer;
}

bool SurfaceTracer::reflects(const Body& body) const {
    return (body.layerBit & obstacles_.layers) != 0 && !isAmong(body.id, obstacles_.ignored) &&
           (body.has(Role::passable) ||
            (body.has(Role::solid) && solidGroupOf(body) != Group::slim));
}

std::optional<SurfaceHit> SurfaceTracer::firstHit(const Vec3& from, const Vec3& direction) const {
    // Metres. Most rays end within this, so a short ray is tried first: it passes the bounds of
    // fewer bodies.
    constexpr double near = 16;
    const Vec3 start = frame_.toWorld(from);
    const Vec3 heading = frame_.turn * direction;
    for (const auto& [begin, end] : {std::pair{0.0, near}, {near - coincident, skyDistance}}) {
        if (const auto hit =
                level_->firstHit(start + heading * begin, start + heading * end, obstacles_)) {
            const auto [a, b, c] = hit->body->triangle(hit->face);
            const Vec3 front = unitOr(glm::cross(b - a, c - a), -heading);
            return SurfaceHit{hit->body, hit->body->mesh->slot(hit->face),
                              static_cast<float>(glm::dot(front, heading)),
                              Vec3f(front * frame_.turn), begin + hit->along * (end - begin)};
        }
    }
    return std::nullopt;
}

void SurfaceTracer::allHits(const Vec3& from, const Vec3& direction, double length,
                            Vector<SurfaceHit>& hits) const {
    const Vec3 start = frame_.toWorld(from);
    const Vec3 end = frame_.toWorld(from + direction * length);
    const auto gather = [&](const Body& body) {
        BodyRay local; // NOLINT(*-member-init)
        if (!reflects(body) || !body.toTree(start, end, local)) {
            return false;
        }
        const auto note = [&](const TreeHit& hit) {
            const std::uint16_t slot = body.mesh->slot(hit.face);
            if (body.roles[slot] == Role::none) {
                return false;
            }
            // Embree's C interface cannot pass on an exception, so stop rather than allocate. The
            // loop below grows the vector and tries again.
            if (hits.size() == hits.capacity()) {
                return true;
            }
            const Vec3 front = unitOr((Vec3(hit.normal) * body.intoTree) * frame_.turn, direction);
            hits.push_back({&body, slot, static_cast<float>(glm::dot(front, direction)),
                            Vec3f(front), local.along(hit.t) * length});
            return false;
        };
        const RayTree::Accept accept = note;
        return body.mesh->tree().anyHit(local.ray, &accept);
    };
    hits.clear();
    while (level_->anyBodyAlong(start, end, gather)) {
        hits.clear();
        hits.reserve(2 * hits.capacity() + 1);
    }
    sortItems(hits, {}, [](const SurfaceHit& hit) {
        return hit.distance + (hit.entering() ? coincident / 2 : 0);
    });
}

} // namespace earshot::detail
