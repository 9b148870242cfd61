#include "occlusion/part_in_sight.h"

#include <numbers>

#include "geometry/crossings.h"
#include "geometry/surfacing.h"

namespace earshot::detail {
namespace {

constexpr std::uint32_t ballSpokes = 48;
// A probe is sampled as a small cross that faces the listener, so that it fades from view instead
// of vanishing. The radius is the length of each spoke in metres.
constexpr std::uint32_t probeSpokes = 4;
constexpr double probeRadius = 0.35;
// These are fractions of a spoke. Rays aim this far inside the ends of a stretch, and a stretch
// shorter than the second value counts as hidden.
constexpr double stretchInset = 0.002;
constexpr double shortestStretch = 0.01;

// Spreads the spokes evenly over a sphere on a Fibonacci spiral. None is horizontal or on an axis.
Vec3 ballDirection(std::uint32_t spoke) {
    constexpr double goldenAngle = 2 * std::numbers::pi * (2 - std::numbers::phi);
    const double rise = 1 - (2 * spoke + 1.0) / ballSpokes;
    const double turn = goldenAngle * (spoke + 0.25);
    const double out = std::sqrt(1 - rise * rise);
    return {out * std::cos(turn), rise, out * std::sin(turn)};
}

// Returns the fraction of a spoke before the first surface. The source does not extend past a
// surface, or its sound would leak through walls.
double freeShare(const Level& level, const RayFilter& filter, const Vec3& root, const Vec3& way) {
    const double clearance = surfaceClearance / glm::length(way);
    double share = 1;
    anyFaceAlong(level, {root, root + way}, filter, [&](const FaceOnRay& hit) {
        share = std::min(share, std::max(0.0, hit.along - clearance));
        return false;
    });
    return share;
}

// Part of a spoke, from 0 at its root to 1 at its tip.
struct Stretch {
    double begin;
    double end;
};

// What a face hides from the listener: the space behind it, within three planes through its edges.
class FaceShadow {
public:
    FaceShadow() = default;
    // The corners are relative to the listener.
    explicit FaceShadow(const Triangle& corners) {
        const Vec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
        const double side = glm::dot(normal, corners[0]) > 0 ? 1 : -1;
        for (std::size_t edge = 0; edge < 3; ++edge) {
            normals_[edge] = glm::cross(corners[edge], corners[(edge + 1) % 3]) * side;
        }
        normals_[3] = normal * side;
        depth_ = glm::dot(normals_[3], corners[0]);
    }

    // Returns the part of a stretch that is in the shadow. If there is none, begin >= end.
    Stretch on(const Segment& spoke, Stretch part) const {
        for (std::size_t plane = 0; plane < 4 && part.begin < part.end; ++plane) {
            const double offset = plane == 3 ? depth_ : 0;
            const double root = glm::dot(normals_[plane], spoke.from) - offset;
            const double tip = glm::dot(normals_[plane], spoke.to) - offset;
            if (root <= 0 && tip <= 0) {
                return {1, 0};
            }
            part.begin = root < 0 ? std::max(part.begin, root / (root - tip)) : part.begin;
            part.end = tip < 0 ? std::min(part.end, root / (root - tip)) : part.end;
        }
        return part;
    }

private:
    std::array<Vec3, 4> normals_{};
    double depth_ = 0;
};

// Finds the visible stretches of spokes. A few faces usually hide most of the spokes, so the
// shadows of the faces that rays hit are cached.
class SpokeViewer {
public:
    SpokeViewer(const Level& level, const RayFilter& filter, const Vec3& listener)
        : level_(level), filter_(filter), listener_(listener) {}

    // `inner` is an extra fraction of each stretch to test, to catch shadows between its ends.
    void forStretchesInSight(const PartInSight::Spoke& spoke, std::optional<double> inner,
                             FunctionRef<void(const Stretch&)> visit) {
        inner_ = inner;
        split({spoke.from - listener_, spoke.to - listener_}, {0, 1}, visit);
    }

private:
    void split(const Segment& spoke, const Stretch& part, FunctionRef<void(const Stretch&)> visit) {
        if (part.end - part.begin < shortestStretch) {
            return;
        }
        if (const std::optional<Stretch> hidden = hiddenIn(spoke, part)) {
            split(spoke, {part.begin, hidden->begin}, visit);
            split(spoke, {hidden->end, part.end}, visit);
        } else {
            visit(part);
        }
    }

    // Returns any one hidden stretch within `part`, or nothing if all the rays are clear.
    std::optional<Stretch> hiddenIn(const Segment& spoke, const Stretch& part) {
        for (const FaceShadow& shadow : std::span(shadows_).first(std::min(added_, remembered))) {
            if (const Stretch hidden = shadow.on(spoke, part);
                hidden.end - hidden.begin > stretchInset) {
                return hidden;
            }
        }
        std::optional<Stretch> hidden = castAt(spoke, part, part.end - stretchInset);
        if (!hidden && inner_) {
            hidden = castAt(spoke, part, glm::mix(part.begin, part.end, *inner_));
        }
        if (!hidden && part.begin > 0) {
            hidden = castAt(spoke, part, part.begin + stretchInset);
        } else if (!hidden && spoke.from != rootInSight_) {
            hidden = castAt(spoke, part, 0);
            rootInSight_ = hidden ? rootInSight_ : spoke.from;
        }
        return hidden;
    }

    std::optional<Stretch> castAt(const Segment& spoke, const Stretch& part, double at) {
        std::optional<Stretch> hidden;
        const Segment ray{listener_ + glm::mix(spoke.from, spoke.to, at), listener_};
        anyFaceAlong(level_, ray, filter_, [&](const FaceOnRay& hit) {
            Triangle corners = hit.body->triangle(hit.face);
            for (Vec3& corner : corners) {
                corner -= listener_;
            }
            const FaceShadow& shadow = shadows_[added_++ % remembered] = FaceShadow(corners);
            // Always include the tested point, so that rounding cannot stall the subdivision.
            const Stretch exact = shadow.on(spoke, part);
            const bool any = exact.begin < exact.end;
            hidden = {std::min(any ? exact.begin : at, at - stretchInset),
                      std::max(any ? exact.end : at, at + stretchInset)};
            return true;
        });
        return hidden;
    }

    static constexpr std::size_t remembered = 16;

    const Level& level_;
    const RayFilter& filter_;
    Vec3 listener_;
    std::optional<double> inner_;
    Vec3 rootInSight_{infinity}; // the last root found visible, since spokes share roots
    std::size_t added_ = 0;
    std::array<FaceShadow, remembered> shadows_;
};

} // namespace

std::uint32_t SourceSize::spokeCount() const {
    return !probes.empty() ? probeSpokes * static_cast<std::uint32_t>(probes.size())
                           : (radius > 0 ? ballSpokes : 0);
}

std::uint32_t SourceSize::rayCount() const { return 2 * spokeCount(); }

void PartInSight::layOutBall(const Level& level, const RayFilter& filter, const SourceSize& size) {
    const Vec3 root = offSeams(size.centre, size.centre).from;
    const Bounds ball = Bounds{root, root}.grown(size.radius);
    if (spokes_.empty() || ball != bounds_ ||
        level.changes().touch(ball, version_, ChangeKind::raysOnly)) {
        spokes_.resize(ballSpokes);
        for (std::uint32_t index = 0; index < ballSpokes; ++index) {
            const Vec3 way = ballDirection(index) * size.radius;
            const double share = freeShare(level, filter, root, way);
            // Each spoke represents a cone, whose volume grows with the cube of its length.
            spokes_[index] = {root, root + way * share, static_cast<float>(share * share * share)};
        }
    }
    bounds_ = ball;
    version_ = level.version();
}

void PartInSight::layOutProbes(const Level& level, const RayFilter& filter, const SourceSize& size,
                               const Vec3& listener) {
    spokes_.resize(size.spokeCount());
    bounds_ = {};
    version_ = 0;
    for (std::size_t probe = 0; probe < size.probes.size(); ++probe) {
        const Vec3 root = offSeams(size.probes[probe], listener).from;
        bounds_.add(Bounds{root, root}.grown(probeRadius));
        // The cross is diagonal, since most edges are vertical or horizontal.
        const Vec3 along = unitOr(listener - root, Vec3(0, 0, -1));
        const Vec3 side = unitOr(Vec3(-along.z, 0, along.x), Vec3(1, 0, 0));
        Vec3 way = (side + glm::cross(side, along)) * (probeRadius / std::numbers::sqrt2);
        const std::span<Spoke> cross = std::span(spokes_).subspan(probe * probeSpokes, probeSpokes);
        float total = 0;
        for (Spoke& spoke : cross) {
            const double share = freeShare(level, filter, root, way);
            spoke = {root, root + way * share, static_cast<float>(share + shortestStretch)};
            total += spoke.weight;
            way = glm::cross(way, along);
        }
        // Normalise the weights so that every probe counts equally.
        for (Spoke& spoke : cross) {
            spoke.weight /= total;
        }
    }
}

void PartInSight::measure(const Level& level, const RayFilter& filter, const SourceSize& size,
                          const Vec3& listener) {
    const bool ball = size.probes.empty();
    if (ball) {
        layOutBall(level, filter, size);
    } else {
        layOutProbes(level, filter, size, listener);
    }
    line_ = {size.centre, listener};
    // The first fraction x of a cone's length holds x^3 of its volume.
    const double power = ball ? 3 : 1;
    const auto airWithin = [ball](double x) { return ball ? x * x * x : x; };
    const auto momentOf = [&](const Spoke& spoke, const Stretch& part) {
        const double begin = airWithin(part.begin);
        const double end = airWithin(part.end);
        return (spoke.from - size.centre) * (end - begin) +
               (spoke.to - spoke.from) *
                   ((end * part.end - begin * part.begin) * power / (power + 1));
    };
    // Past halfway, since a cone's volume is near its wide end.
    constexpr double middleOfCone = 0.65;
    SpokeViewer viewer(level, filter, offSeams(listener, listener).from);
    double air = 0;
    double seenAir = 0;
    Vec3 moment(0);
    Vec3 seenMoment(0);
    for (Spoke& spoke : spokes_) {
        double seen = 0;
        const auto add = [&](const Stretch& part) {
            // A stretch fades in from the shortest that is looked at, so that it makes no step.
            const double fade = std::min(1.0, (part.end - part.begin) / shortestStretch - 1);
            seen += (airWithin(part.end) - airWithin(part.begin)) * fade;
            seenMoment += momentOf(spoke, part) * (spoke.weight * fade);
        };
        if (spoke.weight > 0) {
            viewer.forStretchesInSight(spoke, ball ? std::optional(middleOfCone) : std::nullopt,
                                       add);
        }
        spoke.seen = static_cast<float>(seen);
        air += spoke.weight;
        seenAir += spoke.weight * seen;
        moment += momentOf(spoke, {0, 1}) * double{spoke.weight};
    }
    // Measure from the whole source's centroid, so that a fully visible source is not displaced.
    const double share = air > 0 ? std::min(1.0, seenAir / air) : 0;
    const glm::vec4 now(share > 0 ? Vec3f((seenMoment - moment * share) / air) : Vec3f(0),
                        static_cast<float>(share));
    glideLeft_ = now != measured_ ? 1 : glideLeft_;
    measured_ = now;
}

void PartInSight::clear() {
    heard_ = glided_ = measured_ = glm::vec4(0);
    spokes_.clear();
}

void PartInSight::settle() { heard_ = glided_ = measured_; }

void PartInSight::smooth(float step, float glide) {
    glided_ = glide < glideLeft_ ? glm::mix(glided_, measured_, glide / glideLeft_) : measured_;
    glideLeft_ = std::max(0.F, glideLeft_ - glide);
    heard_ = glm::mix(heard_, glided_, step);
    // Snap to the target when within a thousandth of a decibel, or when the error is 60 dB down.
    const glm::vec4 off = glm::abs(heard_ - measured_);
    if (glided_ == measured_ &&
        std::max({off.x, off.y, off.z, off.w}) < 1e-4F * measured_.w + 1e-6F) {
        heard_ = measured_;
    }
}

Vec3f PartInSight::direction() const {
    if (heard_.w <= 0) {
        return Vec3f(0);
    }
    const Vec3 straight = line_.from - line_.to;
    return unitOr(straight + Vec3(Vec3f(heard_) / heard_.w), unitOr(straight, Vec3(0, 0, -1)));
}

Bounds PartInSight::examined() const {
    Bounds region;
    if (!spokes_.empty()) {
        region = bounds_;
        region.add(line_.to);
    }
    return region;
}

} // namespace earshot::detail
