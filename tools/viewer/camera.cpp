#include "viewer/camera.h"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace earshot::viewer {

EarshotPose Camera::pose() const {
    const glm::quat turned(glm::dquat(Place(pitch, yaw, 0)));
    return {picture::vec3Of(eye), {turned.x, turned.y, turned.z, turned.w}};
}

Place Camera::forward() const {
    return {-std::sin(yaw) * std::cos(pitch), std::sin(pitch), -std::cos(yaw) * std::cos(pitch)};
}

Place Camera::right() const { return {std::cos(yaw), 0, -std::sin(yaw)}; }

void Camera::turn(Point radians) {
    yaw -= radians.x;
    pitch = std::clamp(pitch - radians.y, -1.57, 1.57);
}

void Camera::circle(Point radians) {
    const Place centre = target();
    turn(radians);
    lookAt(centre);
}

void Camera::frame(const std::vector<Place>& places) {
    Place low = places.at(0), high = low;
    for (const Place place : places) {
        low = glm::min(low, place);
        high = glm::max(high, place);
    }
    const Place centre = (low + high) / 2.0, ahead = forward(), side = right();
    const Place up = glm::cross(side, ahead);
    const Point slope = viewport.size() * (0.45 * metresPerPixel(1));
    reach = 8;
    for (const Place place : places) {
        const Place off = place - centre;
        reach = std::max(reach, std::max(std::abs(glm::dot(off, side)) / slope.x,
                                         std::abs(glm::dot(off, up)) / slope.y) -
                                    glm::dot(off, ahead));
    }
    lookAt(centre);
}

glm::dmat4 Camera::view() const { return glm::lookAt(eye, eye + forward(), Place(0, 1, 0)); }

glm::dmat4 Camera::projection() const {
    const double nearest = std::max(0.05, reach / 50);
    return glm::perspective(fieldOfView, viewport.size().x / viewport.size().y, nearest,
                            nearest * 1e5);
}

double Camera::metresPerPixel(double distance) const {
    return distance * 2 * std::tan(fieldOfView / 2) / viewport.size().y;
}

std::optional<Point> Camera::project(Place place) const {
    const Place off = place - eye, ahead = forward(), side = right();
    const double depth = glm::dot(off, ahead);
    if (depth < 0.05) {
        return {};
    }
    const Point across(glm::dot(off, side), glm::dot(off, glm::cross(ahead, side)));
    return (viewport.min + viewport.max) / 2.0 + across / metresPerPixel(depth);
}

Place Camera::rayThrough(Point pixel) const {
    const Point off = (pixel - (viewport.min + viewport.max) / 2.0) * metresPerPixel(1);
    return glm::normalize(forward() + right() * off.x + glm::cross(forward(), right()) * off.y);
}

std::optional<Place> Camera::meet(Point pixel, Place onPlane, Place normal) const {
    const Place way = rayThrough(pixel);
    const double slant = glm::dot(way, normal), gap = glm::dot(onPlane - eye, normal);
    if (std::abs(slant) < 0.03 || gap / slant <= 0) {
        return {};
    }
    return eye + way * (gap / slant);
}

} // namespace earshot::viewer
