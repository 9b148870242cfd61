#include "reflections/echoes/mirror.h"

#include "base/sort.h"
#include "reflections/zones/sphere_directions.h"

namespace earshot::detail {
namespace {

// This many rays are enough to find a house front 20 m wide from 100 m away.
constexpr std::uint32_t mirrorProbeRays = 512;

bool samePlane(const MirrorPlane& a, const MirrorPlane& b) {
    constexpr double cosine = 0.99999; // a quarter of a degree
    constexpr double apart = 0.005;    // metres
    return glm::dot(a.normal, b.normal) > cosine && std::abs(a.height(b.point)) < apart;
}

} // namespace

Mirror::Mirror(std::uint16_t id, const Body& body, const MirrorPlane& plane)
    : id_(id), body_(body.id), inMesh_{body.toMesh(plane.point), plane.normal * body.linear},
      plane_(plane) {}

void Mirror::follow(const Level& level) {
    if (std::exchange(version_, level.version()) == level.version()) {
        return;
    }
    if (const Body* body = level.find(body_)) {
        plane_ = {body->fromMesh(inMesh_.point),
                  unitOr(inMesh_.normal * body->inverse, plane_.normal)};
    }
}

double reliefOf(const MirrorPlane& mirror, const Vec3& listener) {
    constexpr double least = 0.05;
    constexpr double perMetre = 0.03;
    return least + perMetre * std::abs(mirror.height(listener));
}

bool liesOn(const MirrorPlane& mirror, const MirrorPlane& face, const Vec3& listener) {
    constexpr double cosine = 0.85; // about 30 degrees
    return glm::dot(mirror.normal, face.normal) > cosine &&
           std::abs(mirror.height(face.point)) < reliefOf(mirror, listener);
}

void MirrorSet::follow(const Level& level) {
    for (const auto& mirror : mirrors_) {
        mirror->follow(level);
    }
}

const Mirror* MirrorSet::owning(const MirrorPlane& face, const Vec3& listener) const {
    const auto found = std::ranges::find_if(
        mirrors_, [&](const auto& mirror) { return liesOn(mirror->plane(), face, listener); });
    return found != mirrors_.end() ? found->get() : nullptr;
}

void MirrorSet::probe(const SurfaceTracer& tracer, const Vec3& listener) {
    facets_.clear();
    SphereDirections directions(mirrorProbeRays);
    for (std::uint32_t ray = 0; ray < mirrorProbeRays; ++ray) {
        const Vec3 direction = directions.next();
        const auto hit = tracer.firstHit(listener, direction);
        if (!hit) {
            continue;
        }
        const MirrorPlane plane{listener + direction * hit->distance,
                                glm::normalize(Vec3(hit->facingBack()))};
        auto facet = std::ranges::find_if(
            facets_, [&](const Facet& each) { return samePlane(each.plane, plane); });
        if (facet == facets_.end()) {
            facet = facets_.insert(facet, {plane, hit->body, nullptr});
        }
        facet->weight += greatest(hit->reflectance()) * (1 - hit->material().scattering);
    }
}

std::uint16_t MirrorSet::unusedId() {
    const auto isLast = [&](const Facet& facet) {
        return facet.known != nullptr && facet.known->id() == lastId_;
    };
    ++lastId_;
    while (lastId_ == 0 || std::ranges::any_of(facets_, isLast)) {
        ++lastId_;
    }
    return lastId_;
}

void MirrorSet::look(const SurfaceTracer& tracer, const Vec3& listener, bool moving) {
    follow(tracer.level());
    probe(tracer, listener);
    for (const auto& mirror : mirrors_) {
        const auto facet = std::ranges::find_if(facets_, [&](const Facet& each) {
            return each.known == nullptr && samePlane(mirror->plane(), each.plane);
        });
        if (facet != facets_.end()) {
            facet->known = mirror;
        } else if (moving && mirror->plane().height(listener) > 0) {
            facets_.push_back({mirror->plane(), nullptr, mirror});
        }
    }
    for (Facet& facet : facets_) {
        for (const Facet& other : facets_) {
            facet.support += liesOn(facet.plane, other.plane, listener) ? other.weight : 0;
        }
        if (moving && facet.known != nullptr) {
            // Favour the current mirrors. A far one that these rays happened to miss stays, if
            // there is room.
            constexpr float favour = 2;
            constexpr float missed = 0.25F;
            facet.support = favour * facet.support + missed;
        }
    }
    sortItems(facets_, std::greater{}, [](const Facet& facet) {
        return std::tuple(facet.support, facet.weight, facet.plane.point.x);
    });

    mirrors_.clear();
    for (Facet& facet : facets_) {
        if (mirrors_.size() == most || facet.support <= 0) {
            break;
        }
        if (owning(facet.plane, listener) != nullptr) {
            continue;
        }
        if (facet.known == nullptr) {
            facet.known = makeShared<Mirror>(unusedId(), *facet.body, facet.plane);
        }
        mirrors_.push_back(facet.known);
    }
    facets_.clear();
}

} // namespace earshot::detail
