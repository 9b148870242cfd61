// Finds the path of one echo by the image-source method, and casts rays to see how much of the echo
// the level lets through.
#pragma once

#include "reflections/echoes/mirror.h"

namespace earshot::detail {

// The mirrors that an echo meets, from the listener back to the source.
struct Bounces {
    const Mirror* last = nullptr;
    const Mirror* earlier = nullptr; // null for one bounce

    // Whether the two mirrors are at right angles. Both orders of bounce then give the same image,
    // and so count as one echo with one id.
    bool rightAngled() const;
    std::uint32_t id() const;
    Vec3 image(const Vec3& source) const;
    // The direction in which sound leaves the source, if it reaches the listener in the direction
    // `arriving`.
    Vec3 leaving(const Vec3& arriving) const;
};

struct EchoPath {
    Bounces bounces;
    Vec3 listener{0};
    std::array<Vec3, 2> points{}; // on `last`, and on `earlier` if there is one
    Vec3 source{0};
    double length = 0;

    // Returns no path if even infinite planes would give no such echo.
    static std::optional<EchoPath> between(const Vec3& listener, const Bounces& bounces,
                                           const Vec3& source);

    // The echo's amplitude relative to perfect, infinite mirrors. It is sampled by a few rays
    // across the Fresnel zone, which is wider in lower bands. So an echo fades at the edge of a
    // surface, on a small surface, and behind an obstacle. `tracer` must use world coordinates.
    Bands strength(const SurfaceTracer& tracer, const MirrorSet& mirrors) const;
};

} // namespace earshot::detail
