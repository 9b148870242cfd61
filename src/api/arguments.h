// Checks the arguments that several API calls share, and converts them to the library's units and
// axes.
#pragma once

#include "api/boundary.h"
#include "world/objects/api_limits.h"
#include "world/objects/source.h"

namespace earshot::detail {

inline constexpr EarshotPose noPose{{0, 0, 0}, {0, 0, 0, 1}};
inline constexpr double anyFloat = std::numeric_limits<float>::max();

[[noreturn]] void refusePoint(const EarshotVec3& point, const char* name);

inline bool withinReach(const Vec3& point) {
    return std::abs(point.x) <= limits::coordinate && std::abs(point.y) <= limits::coordinate &&
           std::abs(point.z) <= limits::coordinate;
}

inline Vec3 readPoint(const Conventions& host, const EarshotVec3& given, const char* name) {
    const Vec3 point = host.point(given);
    if (!withinReach(point)) {
        refusePoint(given, name);
    }
    return point;
}

inline Pose readPose(const Conventions& host, const EarshotPose& given, const char* name) {
    const EarshotQuat& q = given.rotation;
    if (!std::isfinite(double{q.x} + q.y + q.z + q.w)) {
        fail(EARSHOT_INVALID_ARGUMENT, "the rotation of %s is not finite", name);
    }
    return {readPoint(host, given.position, name), q};
}

// Calls take(index, pose) for each pose of a batch, once all of them have been checked.
template <class Take>
void forCheckedPoses(const Conventions& host, const EarshotPose* poses, std::uint32_t count,
                     std::size_t stride, const Take& take) {
    const Strided<EarshotPose> given(poses, count, stride, "poses");
    for (std::uint32_t index = 0; index < count; ++index) {
        readPose(host, given[index], "one of poses");
    }
    for (std::uint32_t index = 0; index < count; ++index) {
        const EarshotPose pose = given[index];
        take(index, Pose{host.point(pose.position), pose.rotation});
    }
}

// Fills in a length left at EARSHOT_DEFAULT, and returns it in metres.
float readLength(const Conventions& host, float& length, float defaultMetres, const char* name);
Bounds readBounds(const Conventions& host, const EarshotVec3& min, const EarshotVec3& max);
Name readName(const char* name);
bool readTeleport(std::uint32_t flags);
Shape readShape(const Conventions& host, const EarshotShape* given, const char* name);

inline constexpr EarshotShape shapeDefaults = [] {
    EarshotShape shape{};
    shape.size = sizeof(shape);
    shape.fade_distance = EARSHOT_DEFAULT;
    return shape;
}();

inline constexpr EarshotAttenuation attenuationDefaults{.size = sizeof(EarshotAttenuation),
                                                        .model = EARSHOT_MODEL_INVERSE,
                                                        .beyond_max = EARSHOT_BEYOND_MAX_HOLD,
                                                        .min_distance = EARSHOT_DEFAULT,
                                                        .max_distance = EARSHOT_DEFAULT,
                                                        .rolloff = 1,
                                                        .cone_inner = 360,
                                                        .cone_outer = 360,
                                                        .cone_outer_gain = 0,
                                                        .point_count = 0,
                                                        .points = nullptr};

struct Falloff {
    EarshotAttenuation def; // with its lengths filled in
    Attenuation attenuation;
    Cone cone;
};
Falloff readFalloff(const Conventions& host, const EarshotAttenuation* given);

class World;
Source readSource(const World& world, const EarshotSourceDef* given, const char* name);

} // namespace earshot::detail
