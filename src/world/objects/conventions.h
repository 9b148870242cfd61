// Converts between the host's units, axes and origin and the library's.
#pragma once

#include <utility>

#include <earshot/world.h>
#include <glm/ext/matrix_float3x3.hpp>

#include "base/vec.h"

namespace earshot::detail {

inline Vec3 vectorOf(const EarshotVec3& v) { return {v.x, v.y, v.z}; }

// The position is in the library's coordinates. The rotation stays as the host gave it, because few
// sources ever need theirs as a matrix.
struct Pose {
    Vec3 position{0};
    EarshotQuat rotation{0, 0, 0, 1};

    bool operator==(const Pose& other) const {
        return position == other.position && rotation.x == other.rotation.x &&
               rotation.y == other.rotation.y && rotation.z == other.rotation.z &&
               rotation.w == other.rotation.w;
    }
};

class Conventions {
public:
    Conventions() = default;
    explicit Conventions(const EarshotWorldDef& def);

    float unitsPerMetre() const { return static_cast<float>(units_); }
    double metres(double length) const { return length / units_; }
    float shortMetres(float length) const;
    float hostLength(double metres) const { return static_cast<float>(metres * units_); }
    double hostDistance(double metres) const { return metres * units_; }

    Vec3 offset(const Vec3& host) const { return axes_ * host / units_; }
    Vec3 point(const EarshotVec3& host) const { return offset(vectorOf(host) + origin_); }
    EarshotVec3 hostPoint(const Vec3& point) const {
        const Vec3 host = point * axes_ * units_ - origin_;
        return {host.x, host.y, host.z};
    }
    EarshotDirection hostDirection(const Vec3f& direction) const {
        const Vec3f host = direction * shortAxes_;
        return {host.x, host.y, host.z};
    }
    EarshotPose hostPose(const Pose& pose) const {
        return {hostPoint(pose.position), pose.rotation};
    }
    void hostBounds(const Bounds& bounds, EarshotVec3& min, EarshotVec3& max) const;

    // These convert to and from plan coordinates: the host's two horizontal coordinates, and then
    // its height.
    EarshotVec3 fromPlan(const Vec3& plan) const;
    Vec3 toPlan(const EarshotVec3& host) const;

    // Converts the host's rotation to a matrix in the library's axes.
    Mat3 rotation(const EarshotQuat& host) const;

    // Rays and paths round differently for each order of a mesh's axes. So meshes are stored with Y
    // up, in the host's units and handedness, and a Z-up world gives exactly the results of a Y-up
    // one.
    bool turnsMeshes() const { return zUp_; }
    Vec3f meshPoint(const Vec3f& host) const { return glm::mat3(toYUp_) * host; }
    Vec3f hostMeshPoint(const Vec3f& point) const { return point * glm::mat3(toYUp_); }
    Vec3 meshScale(const EarshotVec3& host) const;
    // The matrix from a stored mesh's coordinates to offsets in the library's.
    Mat3 meshToWorld(const EarshotQuat& rotation, const EarshotVec3& scale) const;

    void shiftOrigin(const EarshotVec3& origin) { origin_ += vectorOf(origin); }
    Vec3 exchangeOrigin(const Vec3& origin) { return std::exchange(origin_, origin); }

private:
    Mat3 yUpRotation(const EarshotQuat& host) const;

    Mat3 axes_{1}; // takes the host's right, up and behind to X, Y and Z
    glm::mat3 shortAxes_{1};
    // axes_ is the product of a rotation that puts Y up and a mirror for a left-handed host.
    Mat3 toYUp_{1}, mirror_{1};
    double units_ = 1;
    Vec3 origin_{0}; // the host's current origin relative to its first, in host coordinates
    bool zUp_ = false;
};

} // namespace earshot::detail
