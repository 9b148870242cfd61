// Boxes, spheres and upright polygonal prisms, with the nearest point and the fade outside them.
#pragma once

#include <earshot/sources.h>

#include "base/memory.h"
#include "world/objects/conventions.h"

namespace earshot::detail {

// The region that an ambience or an environment fills.
struct Shape {
    std::int32_t kind = EARSHOT_SHAPE_BOX;
    Bounds bounds; // the box itself; a polygon's bottom and top
    Vec3 center{0};
    double radius = 0;
    Vector<Vec3> corners; // a polygon's, at height 0
    float fadeDistance = 5;

    bool operator==(const Shape&) const = default;

    Vec3 nearest(const Vec3& point) const; // the point itself if it is inside
    float fadeAt(const Vec3& point) const;
};

// Holds the EarshotShape that a `_get` call returns. It is rebuilt each time, because the host's
// origin may have moved.
class ShapeDescription {
public:
    const EarshotShape* of(const Shape& shape, const Conventions& host);

private:
    EarshotShape def_{};
    Vector<double> points_;
};

} // namespace earshot::detail
