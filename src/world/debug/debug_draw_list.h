#pragma once

#include <earshot/debug.h>

#include "world/objects/shape.h"

namespace earshot::detail {

// Gathers a debug drawing: it takes our coordinates, and keeps the host's.
class DebugDrawList {
public:
    // Keeps the memory.
    void restart(const Conventions& host);
    // For all that follows.
    void use(std::uint32_t kind, EarshotColor color);

    void line(const Vec3& from, const Vec3& to);
    void box(const Bounds& bounds);
    void cube(const Vec3& centre, double half) { box({centre - half, centre + half}); }
    void cross(const Vec3& centre, double half);
    void sphere(const Vec3& centre, double radius);
    void outline(const Shape& shape);
    // The two texts, joined. `name` may be null.
    void label(const Vec3& position, const char* name, const char* rest);

    EarshotDebugDrawing finish();

private:
    Conventions host_;
    std::uint32_t kind_ = 0;
    EarshotColor color_{};
    Vector<EarshotDebugLine> lines_;
    Vector<EarshotDebugBox> boxes_;
    Vector<EarshotDebugLabel> labels_;
    String texts_; // each ends with a zero
};

} // namespace earshot::detail
