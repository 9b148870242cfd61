#include "viewer/doorway.h"

#include <glm/geometric.hpp>

#include <algorithm>

namespace earshot::viewer {
namespace {

constexpr Place skywards{0, 1, 0};
// Lengths are in metres. Walls are looked for at waist height, above thresholds and below arches.
constexpr double waist = 1;
constexpr double narrowestDoor = 0.4, widestDoor = 8, tallestDoor = 8;

Place nearestOn(const picture::Wall& wall, Place to) {
    const Place along = wall.to - wall.from;
    const double share = glm::dot(to - wall.from, along) / std::max(glm::dot(along, along), 1e-12);
    return wall.from + along * std::clamp(share, 0.0, 1.0);
}

// The nearest point of any wall. With `shunned`, only walls on the far side from it count.
std::optional<Place> nearestWall(const std::vector<picture::Wall>& walls, Place from,
                                 std::optional<Place> shunned) {
    std::optional<Place> found;
    double nearest = widestDoor;
    for (const picture::Wall& wall : walls) {
        const Place at = nearestOn(wall, from);
        const double distance = glm::distance(at, from);
        const bool opposite =
            !shunned || glm::dot(at - from, glm::normalize(*shunned - from)) < -0.05 * distance;
        if (opposite && distance < nearest) {
            nearest = distance;
            found = at;
        }
    }
    return found;
}

} // namespace

std::optional<Doorway> findDoorway(const Workbench& bench, const Hit& clicked) {
    const std::optional<Hit> floor =
        castRay(bench, clicked.place + clicked.normal * 0.1, -skywards);
    if (!floor) {
        return {};
    }
    const Place at = floor->place + skywards * waist;
    std::vector<picture::Wall> walls;
    for (const EarshotObject object : bench.document.player().objects()) {
        picture::addSection(picture::Solid(bench.world(), object), at.y, walls);
    }
    const std::optional<Place> first = nearestWall(walls, at, {});
    const std::optional<Place> second = first ? nearestWall(walls, at, first) : std::nullopt;
    if (!second) {
        return {};
    }
    const double width = glm::distance(*first, *second);
    if (width < narrowestDoor || width > widestDoor) {
        return {};
    }
    // The jambs' corners lie in one face of the wall, so look for the lintel just to either side.
    const Place middle = (*first + *second) / 2.0;
    const Place aside = glm::cross((*second - *first) / width, skywards) * 0.02;
    double height = INFINITY;
    for (const Place from : {middle - aside, middle + aside}) {
        if (const std::optional<Hit> lintel = castRay(bench, from, skywards)) {
            height = std::min(height, lintel->place.y - floor->place.y);
        }
    }
    return Doorway{*first - skywards * waist, *second - skywards * waist,
                   height <= tallestDoor ? std::optional(height) : std::nullopt};
}

} // namespace earshot::viewer
