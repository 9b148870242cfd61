#pragma once

#include "scene/model.h"

namespace earshot::scene {

inline constexpr std::array settingsLengths{
    &EarshotSettings::occlusion_max_distance, &EarshotSettings::occlusion_max_sync_distance,
    &EarshotSettings::full_obstruction_max_distance, &EarshotSettings::path_max_length,
    &EarshotSettings::surface_depth};

// Takes a scene's numbers to those of a world with other units or axes, or back. Right, up and
// forward stay what they were.
class Conversion {
public:
    static Conversion toWorld(const EarshotWorld* world);
    Conversion inverse() const;
    // The change of axes alone.
    Conversion withoutUnits() const;

    bool isIdentity() const;
    bool mirrors() const { return mirrors_; }
    double lengthFactor() const { return converted(1); }

    // Keeps EARSHOT_DEFAULT.
    float length(float value) const;
    Vec3 point(Vec3 value) const;
    Vec3 scale(Vec3 value) const;
    Box box(Box value) const;
    EarshotPose pose(EarshotPose value) const;
    EarshotSettings settings(EarshotSettings value) const;
    Shape shape(Shape value) const;
    void vertices(std::vector<float>& values) const;

private:
    Vec3 axes(Vec3 value) const;
    // Divides as the world does, so that the result is rounded in the same way.
    double converted(double length) const { return length * factor_ / divisor_; }

    // Axis i of the result is sign_[i] times axis from_[i].
    std::array<int, 3> from_{0, 1, 2};
    std::array<double, 3> sign_{1, 1, 1};
    double factor_ = 1, divisor_ = 1;
    bool mirrors_ = false;
    bool fromZUp_ = false, toZUp_ = false;
};

} // namespace earshot::scene
