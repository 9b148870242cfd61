// Areas and houses for the tests of ambiences.
#pragma once

#include "paths/game.h"

namespace ambience_scenes {

inline earshot::Shape areaBox(const Vec3& min, const Vec3& max, float fade) {
    earshot::Shape shape;
    shape.min = toApi(min);
    shape.max = toApi(max);
    shape.fade_distance = fade;
    return shape;
}

inline EarshotSource addArea(Site& site, const EarshotShape& shape, bool outdoors = false) {
    earshot::SourceDef def = routedAt({0, 0, 0});
    def.area = &shape;
    def.outdoors = outdoors ? 1 : 0;
    return site.add(def);
}

// Ten kilometres of it.
inline EarshotSource addRain(Site& site, float fade = 100) {
    return addArea(site, areaBox({-5000, -20, -5000}, {5000, 30, 5000}, fade), true);
}

// It reaches a metre under the ground, and its near bank is at x = 10.
inline EarshotSource addRiver(Site& site, double top = 2) {
    return addArea(site, areaBox({10, -1, -60}, {14, top, 60}, 40));
}

inline EarshotObject addLossy(Site& site, const Soup& soup, float decibels, bool passable = false) {
    earshot::MaterialDef material;
    std::ranges::fill(material.transmission_loss, decibels);
    material.passable = passable ? 1 : 0;
    earshot::ObjectDef def;
    def.material = site.add(material);
    return site.add(soup, def);
}

inline void addLawn(Site& site) { site.add(Soup().box({-100, -3, -100}, {100, 0, 100})); }

// A wall 0.2 m thick from x, with a doorway a metre wide from z.
inline void addCrossWall(Soup& soup, double x, std::optional<double> z) {
    if (!z) {
        soup.box({x, 0, -4}, {x + 0.2, 3, 4});
        return;
    }
    soup.box({x, 0, -4}, {x + 0.2, 3, *z}).box({x, 0, *z + 1}, {x + 0.2, 3, 4});
    soup.box({x, 2.1, *z}, {x + 0.2, 3, *z + 1});
}

// 10 x 3 x 8 m inside, with a doorway in its east wall (x = 5) or its west wall where given.
inline Soup cottage(std::optional<double> east, std::optional<double> west = {}) {
    Soup soup;
    addCrossWall(soup, 5, east);
    addCrossWall(soup, -5.2, west);
    soup.box({-5.2, 0, -4.2}, {5.2, 3, -4}).box({-5.2, 0, 4}, {5.2, 3, 4.2});
    return soup.box({-5.2, 3, -4.2}, {5.2, 3.2, 4.2});
}

inline Soup threeRooms() {
    Soup soup = cottage(1);
    addCrossWall(soup, 1.5, -3.3);
    addCrossWall(soup, -2, 2.4);
    return soup;
}

inline double fadeLevel(double metres, double fade) { return 20 * std::log10(1 - metres / fade); }

inline double degreesOff(const EarshotResult& result, const Vec3& way) {
    return degreesBetween(fromApi(result.direction), way);
}

} // namespace ambience_scenes
