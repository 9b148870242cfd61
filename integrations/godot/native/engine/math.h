// Godot's vector types, laid out as in its single-precision builds.
#pragma once

#include <array>
#include <cmath>

#include <earshot/base.h>

namespace earshot::godot {

struct Vector2 {
    float x = 0, y = 0;
};

struct Color {
    float r = 0, g = 0, b = 0, a = 0;
};

struct Vector3 {
    float x = 0, y = 0, z = 0;

    bool operator==(const Vector3&) const = default;
    Vector3 operator+(Vector3 other) const { return {x + other.x, y + other.y, z + other.z}; }
    Vector3 operator-(Vector3 other) const { return {x - other.x, y - other.y, z - other.z}; }
    Vector3 operator*(float by) const { return {x * by, y * by, z * by}; }
};

inline float dot(Vector3 a, Vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vector3 cross(Vector3 a, Vector3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline float length(Vector3 v) { return std::sqrt(dot(v, v)); }
inline EarshotVec3 toEarshot(Vector3 v) { return {v.x, v.y, v.z}; }
inline Vector3 toGodot(EarshotVec3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

struct Basis {
    std::array<Vector3, 3> rows{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

    bool operator==(const Basis&) const = default;
    Vector3 operator*(Vector3 v) const {
        return {dot(rows[0], v), dot(rows[1], v), dot(rows[2], v)};
    }
    // Where the x, y and z axes go.
    std::array<Vector3, 3> axes() const {
        const auto& [a, b, c] = rows;
        return {{{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}}};
    }
    float determinant() const { return dot(rows[0], cross(rows[1], rows[2])); }
};

struct Transform3D {
    Basis basis;
    Vector3 origin;

    bool operator==(const Transform3D&) const = default;
    Transform3D operator*(const Transform3D& inner) const;
};

// A basis as the library takes it: a scale, and then a rotation.
struct Decomposition {
    enum class Kind {
        Scaled,
        Distorted, // sheared or pressed flat, so that no scale and rotation can stand for it
        Vanished   // shrunk to a line or a point
    };
    Kind kind = Kind::Vanished;
    Vector3 scale;
    EarshotQuat rotation{};
};

Decomposition decompose(const Basis& basis);

// The place and facing of a source or a listener, whatever its scale.
EarshotPose poseOf(const Transform3D& transform);

} // namespace earshot::godot
