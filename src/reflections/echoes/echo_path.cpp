#include "reflections/echoes/echo_path.h"

#include <numbers>

#include "reflections/reflected.h"

namespace earshot::detail {
namespace {

// The samples lie on rings. Radii are in Fresnel radii at 1 kHz.
struct FresnelRing {
    double radius;
    float inner, outer; // the radii of the part of the zone that the ring stands for
};
constexpr float endlessRadius = 100;
constexpr std::array<FresnelRing, 3> fresnelRings{
    {{0.6, 0.4F, 0.9F}, {0.25, 0, 0.4F}, {1.3, 0.9F, endlessRadius}}};
constexpr std::size_t samplesPerRing = 3;
// Most candidate echoes do not exist, so give one up if this many samples fail before any succeeds.
constexpr std::size_t hopelessAfter = 4;

struct FresnelSample {
    double along, across; // relative to the plane of incidence
    Bands weight;
};
using FresnelSamples = std::array<FresnelSample, fresnelRings.size() * samplesPerRing>;

// A small plate of area S gives S / r^2 of an infinite mirror's amplitude, where r is the Fresnel
// radius, and an edge gives half. Weights of exp(-pi x^2 / r^2) reproduce both.
FresnelSamples makeFresnelSamples() {
    const auto beyond = [](float radius) {
        return eachBand(bandHertz, radius, [](float hertz, float x) {
            return std::exp(-std::numbers::pi_v<float> * x * x * hertz / 1000);
        });
    };
    FresnelSamples samples{};
    for (std::size_t index = 0; index < samples.size(); ++index) {
        const std::size_t ringIndex = index / samplesPerRing;
        const FresnelRing& ring = fresnelRings[ringIndex];
        // Each ring is rotated from the one before, and all from the plane of incidence, so that a
        // moving edge crosses the samples one at a time.
        constexpr double ringTurn = 0.45;  // as a share of the angle between two samples
        constexpr double firstAngle = 0.3; // radians
        const double turns =
            (static_cast<double>(index) + ringTurn * static_cast<double>(ringIndex)) /
            samplesPerRing;
        const double angle = 2 * std::numbers::pi * turns + firstAngle;
        samples[index] = {ring.radius * std::cos(angle), ring.radius * std::sin(angle),
                          (beyond(ring.inner) - beyond(ring.outer)) / float{samplesPerRing}};
    }
    return samples;
}

// The Fresnel zone at 1 kHz on a mirror. It is an ellipse, stretched along the path at grazing
// angles.
struct FresnelZone {
    Vec3 centre{0}, along{0}, across{0};

    FresnelZone() = default;
    // `from` is the path's previous point. `travelled` is the metres of path up to `point`, out of
    // `length` in all.
    FresnelZone(const MirrorPlane& plane, const Vec3& from, const Vec3& point, double travelled,
                double length)
        : centre(point) {
        constexpr double wavelength = soundSpeed / 1000;
        const double reach = std::max(travelled * (length - travelled) / length, 1e-6);
        const double radius = std::sqrt(wavelength * reach);
        const Vec3 heading = unitOr(point - from, -plane.normal);
        const double cosine = glm::dot(heading, plane.normal);
        const Vec3 forward = unitOr(heading - plane.normal * cosine, perpendicular(plane.normal));
        // The second term keeps the zone between the ends of a path that skims the surface.
        const double squash = cosine * cosine + (1 - cosine * cosine) * 2 * wavelength / reach;
        along = forward * (radius / std::sqrt(std::min(squash, 1.0)));
        across = glm::cross(plane.normal, forward) * radius;
    }

    Vec3 at(const FresnelSample& sample) const {
        return centre + along * sample.along + across * sample.across;
    }
};

// Follows one sample from the listener, off each of its mirrors, to the source.
class EchoRay {
public:
    EchoRay(const SurfaceTracer& tracer, const MirrorSet& mirrors, const Vec3& listener)
        : level_(tracer.level()), obstacles_(tracer.obstacles()), solids_(obstacles_),
          mirrors_(mirrors), listener_(listener), place_(listener) {
        solids_.doors = false;
    }

    bool bounce(const Mirror& mirror, const Vec3& aim) {
        const MirrorPlane& plane = mirror.plane();
        const double height = plane.height(place_);
        if (height <= 0) {
            return false;
        }
        const Vec3 end = aim + (aim - place_) * std::min(reliefOf(plane, listener_) / height, 1.0);
        // A door may be the mirror itself, or only an obstacle in front of it.
        std::optional<Hit> hit = level_.firstHit(place_, end, obstacles_);
        const bool pastDoor =
            hit && hit->body->role(hit->face) == Role::passable && !isOn(mirror, *hit, end);
        if (pastDoor) {
            hit = level_.firstHit(place_, end, solids_);
        }
        if (!hit || !isOn(mirror, *hit, end)) {
            return false;
        }
        const MirrorPlane face = faceOf(*hit, end);
        const SurfaceHit surface{hit->body, hit->body->mesh->slot(hit->face), -1,
                                 Vec3f(face.normal), 0};
        const Vec3 next = face.point + face.normal * surface.standOff();
        energy_ = energy_ * surface.reflectance() * (1 - surface.material().scattering);
        if (pastDoor) {
            energy_ = energy_ * level_.energyThroughDoors(place_, next, solids_.layers);
        }
        place_ = next;
        return true;
    }

    bool reach(const Vec3& source) {
        if (level_.blocked(place_, source, solids_)) {
            return false;
        }
        if (level_.hasPassableFaces()) {
            energy_ = energy_ * level_.energyThroughDoors(place_, source, solids_.layers);
        }
        return true;
    }

    const Bands& energy() const { return energy_; }

private:
    MirrorPlane faceOf(const Hit& hit, const Vec3& end) const {
        const auto [a, b, c] = hit.body->triangle(hit.face);
        const Vec3 way = end - place_;
        const Vec3 front = unitOr(glm::cross(b - a, c - a), Vec3(0, 1, 0));
        return {place_ + way * hit.along, glm::dot(front, way) < 0 ? front : -front};
    }
    bool isOn(const Mirror& mirror, const Hit& hit, const Vec3& end) const {
        return mirrors_.owning(faceOf(hit, end), listener_) == &mirror;
    }

    const Level& level_;
    Obstacles obstacles_;
    Obstacles solids_;
    const MirrorSet& mirrors_;
    Vec3 listener_;
    Vec3 place_;
    Bands energy_ = 1;
};

// Where the line from `from` to `image` crosses the plane, if it crosses from front to back.
std::optional<Vec3> crossingOf(const MirrorPlane& plane, const Vec3& from, const Vec3& image) {
    const double above = plane.height(from);
    const double below = -plane.height(image);
    if (above <= 0 || below <= 0) {
        return std::nullopt;
    }
    return from + (image - from) * (above / (above + below));
}

} // namespace

bool Bounces::rightAngled() const {
    constexpr double cosine = 0.002;
    return earlier != nullptr &&
           std::abs(glm::dot(last->plane().normal, earlier->plane().normal)) < cosine;
}

std::uint32_t Bounces::id() const {
    std::uint32_t low = last->id();
    std::uint32_t high = earlier != nullptr ? earlier->id() : 0;
    if (rightAngled() && low > high) {
        std::swap(low, high);
    }
    return low | high << 16U;
}

Vec3 Bounces::image(const Vec3& source) const {
    return last->plane().image(earlier != nullptr ? earlier->plane().image(source) : source);
}

Vec3 Bounces::leaving(const Vec3& arriving) const {
    const Vec3 before = last->plane().turned(arriving);
    return earlier != nullptr ? earlier->plane().turned(before) : before;
}

std::optional<EchoPath> EchoPath::between(const Vec3& listener, const Bounces& bounces,
                                          const Vec3& source) {
    const Vec3 image = bounces.image(source);
    const auto point = crossingOf(bounces.last->plane(), listener, image);
    if (!point) {
        return std::nullopt;
    }
    auto before = point;
    if (bounces.earlier != nullptr) {
        const MirrorPlane& plane = bounces.earlier->plane();
        before = crossingOf(plane, *point, plane.image(source));
    }
    if (!before) {
        return std::nullopt;
    }
    return EchoPath{bounces, listener, {*point, *before}, source, glm::distance(listener, image)};
}

Bands EchoPath::strength(const SurfaceTracer& tracer, const MirrorSet& mirrors) const {
    static const FresnelSamples samples = makeFresnelSamples();
    const std::array<const Mirror*, 2> met{bounces.last, bounces.earlier};
    const std::size_t count = bounces.earlier != nullptr ? 2 : 1;
    std::array<FresnelZone, 2> zones;
    Vec3 from = listener;
    double travelled = 0;
    for (std::size_t index = 0; index < count; ++index) {
        travelled += glm::distance(from, points[index]);
        zones[index] = FresnelZone(met[index]->plane(), from, points[index], travelled, length);
        from = points[index];
    }

    const bool folds = bounces.rightAngled();
    Bands total = 0;
    bool any = false;
    for (std::size_t tried = 0; tried < samples.size() && (any || tried < hopelessAfter); ++tried) {
        EchoRay ray(tracer, mirrors, listener);
        bool open = true;
        for (std::size_t index = 0; index < count && open; ++index) {
            Vec3 aim = zones[index].at(samples[tried]);
            // In a right-angled corner, the part of the zone behind the other wall belongs to the
            // opposite order of bounces. That is the same echo, so reflect the sample back in.
            if (folds && met[1 - index]->plane().height(aim) < 0) {
                aim = met[1 - index]->plane().image(aim);
            }
            open = ray.bounce(*met[index], aim);
        }
        if (open && ray.reach(source)) {
            any = true;
            total = total + sqrt(ray.energy()) * samples[tried].weight;
        }
    }
    return total;
}

} // namespace earshot::detail
