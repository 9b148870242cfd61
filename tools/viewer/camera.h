#pragma once

#include "picture/figure.h"
#include "picture/level.h"

namespace earshot::viewer {

using picture::Place;
using picture::Point;

struct Camera {
    static constexpr double fieldOfView = 0.8; // radians, from top to bottom

    Place eye{0};
    double yaw = 0.45, pitch = -0.95; // radians; at 0 it faces -Z
    double reach = 10;                // to the point that it circles
    picture::Rect viewport;           // in the window

    EarshotPose pose() const;
    Place forward() const;
    Place right() const;
    Place target() const { return eye + forward() * reach; }

    void turn(Point radians);
    void circle(Point radians);
    void lookAt(Place place) { eye = place - forward() * reach; }
    // Backs away until the points all fit.
    void frame(const std::vector<Place>& places);

    glm::dmat4 view() const;
    glm::dmat4 projection() const;
    // Nothing for a place that is behind it.
    std::optional<Point> project(Place place) const;
    Place rayThrough(Point pixel) const;
    // Where a pixel's ray meets a plane. Nothing if that is behind the camera, or at a grazing
    // angle.
    std::optional<Place> meet(Point pixel, Place onPlane, Place normal) const;
    double metresPerPixel(double distance) const;
};

} // namespace earshot::viewer
