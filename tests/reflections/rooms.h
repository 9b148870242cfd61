// Rooms and sources for the tests of reflections.
#pragma once

#include <algorithm>

#include "paths/game.h"

inline double decibelsOf(double gain) { return 20 * std::log10(std::max(gain, 1e-9)); }
inline double wetOf(const EarshotResult& result, int band = kilohertz) {
    return decibelsOf(result.wet[band]);
}

inline earshot::SourceDef reflectingAt(const Vec3& position) {
    earshot::SourceDef def = routedAt(toApi(position));
    def.reflections = 1;
    return def;
}

// An object that passes no sound.
inline earshot::ObjectDef lined(Site& site, float absorption, float scattering = 1) {
    earshot::MaterialDef material;
    std::ranges::fill(material.absorption, absorption);
    std::ranges::fill(material.transmission_loss, 120.F);
    material.scattering = scattering;
    earshot::ObjectDef def;
    def.material = site.add(material);
    return def;
}

// A sealed box, seen from within.
inline Soup shell(const Vec3& min, const Vec3& max) { return Soup().box(min, max).insideOut(); }

// A diffuse field's level in a sealed room, in dB against the source's own at 1 m in the open
// (Kuttruff, Room Acoustics, chapter 5).
inline double diffuseLevel(double area, double absorption) {
    return 10 * std::log10(16 * std::numbers::pi * (1 - absorption) / (area * absorption));
}

// Eyring's decay time. `airLoss` is in dB a metre.
inline double eyringTime(double volume, double area, double absorption, double airLoss = 0) {
    return 60 / (343 * (-10 * std::log10(1 - absorption) * area / (4 * volume) + airLoss));
}
