#include "world/objects/conventions.h"

#include <glm/gtc/quaternion.hpp>
#include <glm/matrix.hpp>

#include "world/objects/api_limits.h"

namespace earshot::detail {

Conventions::Conventions(const EarshotWorldDef& def)
    : units_(def.units_per_metre), zUp_(def.up_axis == EARSHOT_UP_Z) {
    const Vec3 right(1, 0, 0);
    const Vec3 up(0, 1, 0);
    const Vec3 ahead(0, 0, -1);
    // The columns say what the host's X, Y and Z are to an unrotated listener.
    if (def.handedness == EARSHOT_LEFT_HANDED) {
        axes_ = zUp_ ? Mat3(ahead, right, up) : Mat3(right, up, ahead);
        mirror_ = Mat3(right, up, ahead);
    } else if (zUp_) {
        axes_ = Mat3(right, ahead, up);
    }
    shortAxes_ = axes_;
    toYUp_ = mirror_ * axes_;
}

float Conventions::shortMetres(float length) const {
    return static_cast<float>(std::min(metres(length), limits::length));
}

void Conventions::hostBounds(const Bounds& bounds, EarshotVec3& min, EarshotVec3& max) const {
    const EarshotVec3 a = hostPoint(bounds.min);
    const EarshotVec3 b = hostPoint(bounds.max);
    min = {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
    max = {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}

EarshotVec3 Conventions::fromPlan(const Vec3& plan) const {
    return zUp_ ? EarshotVec3{plan.x, plan.y, plan.z} : EarshotVec3{plan.x, plan.z, plan.y};
}

Vec3 Conventions::toPlan(const EarshotVec3& host) const {
    return vectorOf(fromPlan(vectorOf(host)));
}

Mat3 Conventions::yUpRotation(const EarshotQuat& host) const {
    // glm::normalize takes all zeros to no rotation.
    return glm::mat3_cast(
        glm::normalize(glm::dquat(host.w, toYUp_ * Vec3(host.x, host.y, host.z))));
}

Mat3 Conventions::rotation(const EarshotQuat& host) const {
    return mirror_ * yUpRotation(host) * mirror_;
}

Vec3 Conventions::meshScale(const EarshotVec3& host) const {
    return glm::matrixCompMult(toYUp_, toYUp_) * vectorOf(host); // reordered, with its signs kept
}

Mat3 Conventions::meshToWorld(const EarshotQuat& rotation, const EarshotVec3& scale) const {
    const Mat3 turned = mirror_ * yUpRotation(rotation);
    const Vec3 size = meshScale(scale);
    return {turned[0] * metres(size.x), turned[1] * metres(size.y), turned[2] * metres(size.z)};
}

} // namespace earshot::detail
