// Collects the lines, boxes and labels of a debug drawing. It takes the library's coordinates, and
// stores the host's.
#pragma once

#include <earshot/debug.h>

#include "world/objects/shape.h"

namespace earshot::detail {

class DebugDrawList {
public:
    // Empties the list, but keeps its memory.
    void restart(const Conventions& host);
    // Sets the kind and the colour of everything that is added next.
    void use(std::uint32_t kind, EarshotColor color);

    void line(const Vec3& from, const Vec3& to);
    void box(const Bounds& bounds);
    void cube(const Vec3& centre, double half) { box({centre - half, centre + half}); }
    void cross(const Vec3& centre, double half);
    void sphere(const Vec3& centre, double radius);
    void outline(const Shape& shape);
    // Adds a label whose text is `name` followed by `rest`. `name` may be null.
    void label(const Vec3& position, const char* name, const char* rest);

    EarshotDebugDrawing finish();

private:
    Conventions host_;
    std::uint32_t kind_ = 0;
    EarshotColor color_{};
    Vector<EarshotDebugLine> lines_;
    Vector<EarshotDebugBox> boxes_;
    Vector<EarshotDebugLabel> labels_;
    String texts_; // the labels' texts in order, each ending with a zero
};

} // namespace earshot::detail
