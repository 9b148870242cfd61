// The way of one echo, by the image-source method, and how much of it the level lets through.
#pragma once

#include "reflections/echoes/mirror.h"

namespace earshot::detail {

// The mirrors that an echo meets, from the listener back to the source.
struct Bounces {
    const Mirror* last = nullptr;
    const Mirror* earlier = nullptr; // null for one bounce

    // The two orders of a right-angled corner give one image, and so one echo with one id.
    bool rightAngled() const;
    std::uint32_t id() const;
    Vec3 image(const Vec3& source) const;
    // The direction in which sound leaves the source, if it reaches the listener going `arriving`.
    Vec3 leaving(const Vec3& arriving) const;
};

struct EchoPath {
    Bounces bounces;
    Vec3 listener{0};
    std::array<Vec3, 2> points{}; // on `last`, and on `earlier` if there is one
    Vec3 source{0};
    double length = 0;

    // Null if the planes, taken as endless, give no such echo.
    static std::optional<EchoPath> between(const Vec3& listener, const Bounces& bounces,
                                           const Vec3& source);

    // Its amplitude against that of perfect, endless mirrors. It comes from a few paths across the
    // Fresnel zone, which is wider the lower the band, so it fades at a surface's end, for a small
    // surface, and behind an obstacle. The tracer is in the world's coordinates.
    Bands strength(const SurfaceTracer& tracer, const MirrorSet& mirrors) const;
};

} // namespace earshot::detail
