#include "scene/conventions.h"

#include "scene/error.h"

#include <algorithm>

namespace earshot::scene {

Conversion Conversion::toWorld(const EarshotWorld* world) {
    EarshotWorldDef def;
    earshot_world_def_init(&def, sizeof def);
    check(earshot_world_get_def(world, &def));
    Conversion conversion;
    conversion.factor_ = def.units_per_metre;
    conversion.mirrors_ = def.handedness == EARSHOT_LEFT_HANDED;
    conversion.toZUp_ = def.up_axis == EARSHOT_UP_Z;
    if (conversion.toZUp_) {
        conversion.from_ = conversion.mirrors_ ? std::array{2, 0, 1} : std::array{0, 2, 1};
    }
    // A scene faces -Z, and each other convention faces along a positive axis.
    for (size_t i = 0; i < 3 && (conversion.toZUp_ || conversion.mirrors_); ++i) {
        conversion.sign_[i] = conversion.from_[i] == 2 ? -1 : 1;
    }
    return conversion;
}

Conversion Conversion::inverse() const {
    Conversion back = *this;
    for (int i = 0; i < 3; ++i) {
        back.from_[from_[i]] = i;
        back.sign_[from_[i]] = sign_[i];
    }
    std::swap(back.factor_, back.divisor_);
    std::swap(back.fromZUp_, back.toZUp_);
    return back;
}

Conversion Conversion::withoutUnits() const {
    Conversion axesOnly = *this;
    axesOnly.factor_ = axesOnly.divisor_ = 1;
    return axesOnly;
}

bool Conversion::isIdentity() const {
    return factor_ == divisor_ && !mirrors_ && fromZUp_ == toZUp_;
}

float Conversion::length(float value) const {
    return value == EARSHOT_DEFAULT ? value : static_cast<float>(converted(value));
}

Vec3 Conversion::scale(Vec3 value) const {
    const std::array parts{value.x, value.y, value.z};
    return {parts[from_[0]], parts[from_[1]], parts[from_[2]]};
}

Vec3 Conversion::axes(Vec3 value) const {
    const Vec3 moved = scale(value);
    return {sign_[0] * moved.x, sign_[1] * moved.y, sign_[2] * moved.z};
}

Vec3 Conversion::point(Vec3 value) const {
    return axes({converted(value.x), converted(value.y), converted(value.z)});
}

Box Conversion::box(Box value) const {
    const Vec3 a = point(value.min), b = point(value.max);
    return {{std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)},
            {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}};
}

EarshotPose Conversion::pose(EarshotPose value) const {
    // In a mirror, a rotation turns the other way about the mirrored axis.
    const double turn = mirrors_ ? -1 : 1;
    const EarshotQuat q = value.rotation;
    const Vec3 axis = axes({turn * q.x, turn * q.y, turn * q.z});
    return {
        point(value.position),
        {static_cast<float>(axis.x), static_cast<float>(axis.y), static_cast<float>(axis.z), q.w}};
}

EarshotSettings Conversion::settings(EarshotSettings value) const {
    for (const auto member : settingsLengths) {
        value.*member = length(value.*member);
    }
    return value;
}

Shape Conversion::shape(Shape value) const {
    value.box = box(value.box);
    value.center = point(value.center);
    value.radius = converted(value.radius);
    value.bottom = converted(value.bottom);
    value.top = converted(value.top);
    value.fadeDistance = length(value.fadeDistance);
    for (auto& corner : value.points) {
        const Vec3 moved =
            point(fromZUp_ ? Vec3{corner[0], corner[1], 0} : Vec3{corner[0], 0, corner[1]});
        corner = {moved.x, toZUp_ ? moved.y : moved.z};
    }
    return value;
}

void Conversion::vertices(std::vector<float>& values) const {
    for (size_t i = 0; !isIdentity() && i < values.size(); i += 3) {
        const Vec3 moved = point({values[i], values[i + 1], values[i + 2]});
        values[i] = static_cast<float>(moved.x);
        values[i + 1] = static_cast<float>(moved.y);
        values[i + 2] = static_cast<float>(moved.z);
    }
}

} // namespace earshot::scene
