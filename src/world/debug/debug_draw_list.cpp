#include "world/debug/debug_draw_list.h"

#include <cstring>
#include <numbers>

namespace earshot::detail {

void DebugDrawList::restart(const Conventions& host) {
    host_ = host;
    lines_.clear();
    boxes_.clear();
    labels_.clear();
    texts_.clear();
}

void DebugDrawList::use(std::uint32_t kind, EarshotColor color) {
    kind_ = kind;
    color_ = color;
}

void DebugDrawList::line(const Vec3& from, const Vec3& to) {
    lines_.push_back({host_.hostPoint(from), host_.hostPoint(to), color_, kind_});
}

void DebugDrawList::box(const Bounds& bounds) {
    EarshotDebugBox added{{}, {}, color_, kind_};
    host_.hostBounds(bounds, added.min, added.max);
    boxes_.push_back(added);
}

void DebugDrawList::cross(const Vec3& centre, double half) {
    const Mat3 arms(half);
    for (int axis = 0; axis < 3; ++axis) {
        line(centre - arms[axis], centre + arms[axis]);
    }
}

void DebugDrawList::sphere(const Vec3& centre, double radius) {
    constexpr int pieces = 48;
    const Mat3 arms(radius);
    for (int axis = 0; axis < 3; ++axis) {
        Vec3 last = centre + arms[axis];
        for (int piece = 1; piece <= pieces; ++piece) {
            const double angle = 2 * std::numbers::pi * piece / pieces;
            const Vec3 next =
                centre + arms[axis] * std::cos(angle) + arms[(axis + 1) % 3] * std::sin(angle);
            line(last, next);
            last = next;
        }
    }
}

void DebugDrawList::outline(const Shape& shape) {
    if (shape.kind == EARSHOT_SHAPE_BOX) {
        box(shape.bounds);
    } else if (shape.kind == EARSHOT_SHAPE_SPHERE) {
        sphere(shape.center, shape.radius);
    } else {
        const Vec3 bottom(0, shape.bounds.min.y, 0);
        const Vec3 top(0, shape.bounds.max.y, 0);
        Vec3 last = shape.corners.back();
        for (const Vec3& corner : shape.corners) {
            line(last + bottom, corner + bottom);
            line(last + top, corner + top);
            line(corner + bottom, corner + top);
            last = corner;
        }
    }
}

void DebugDrawList::label(const Vec3& position, const char* name, const char* rest) {
    texts_.append(name != nullptr ? name : "").append(rest).push_back('\0');
    labels_.push_back({host_.hostPoint(position), color_, kind_, nullptr});
}

EarshotDebugDrawing DebugDrawList::finish() {
    const char* text = texts_.data();
    for (EarshotDebugLabel& each : labels_) {
        each.text = text;
        text += std::strlen(text) + 1;
    }
    return {sizeof(EarshotDebugDrawing),
            static_cast<std::uint32_t>(lines_.size()),
            static_cast<std::uint32_t>(boxes_.size()),
            static_cast<std::uint32_t>(labels_.size()),
            lines_.data(),
            boxes_.data(),
            labels_.data()};
}

} // namespace earshot::detail
