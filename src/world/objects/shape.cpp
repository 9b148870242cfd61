#include "world/objects/shape.h"

namespace earshot::detail {
namespace {

// The nearest point of a polygon to a point at height 0. The even-odd rule decides what is inside,
// so either winding will do.
Vec3 nearestInPlan(const Vector<Vec3>& corners, const Vec3& point) {
    bool inside = false;
    double least = infinity;
    Vec3 best = point;
    Vec3 from = corners.back();
    for (const Vec3& to : corners) {
        const Vec3 side = to - from;
        if ((from.z > point.z) != (to.z > point.z) &&
            point.x < from.x + side.x * (point.z - from.z) / side.z) {
            inside = !inside;
        }
        const double along = glm::dot(point - from, side) / std::max(lengthSquared(side), 1e-30);
        const Vec3 onSide = from + side * std::clamp(along, 0.0, 1.0);
        if (const double squared = lengthSquared(onSide - point); squared < least) {
            least = squared;
            best = onSide;
        }
        from = to;
    }
    return inside ? point : best;
}

} // namespace

Vec3 Shape::nearest(const Vec3& point) const {
    if (kind == EARSHOT_SHAPE_SPHERE) {
        const double distance = glm::distance(point, center);
        return distance <= radius ? point : center + (point - center) * (radius / distance);
    }
    Vec3 found = bounds.nearest(point);
    if (kind == EARSHOT_SHAPE_POLYGON) {
        found = nearestInPlan(corners, {point.x, 0, point.z}) + Vec3(0, found.y, 0);
    }
    return found;
}

float Shape::fadeAt(const Vec3& point) const {
    if (!bounds.grown(fadeDistance).contains(point)) {
        return 0;
    }
    const double outside = glm::distance(point, nearest(point));
    if (outside >= fadeDistance) {
        return outside > 0 ? 0 : 1;
    }
    return static_cast<float>(1 - outside / fadeDistance);
}

const EarshotShape* ShapeDescription::of(const Shape& shape, const Conventions& host) {
    points_.resize(2 * shape.corners.size());
    def_ = {};
    def_.size = sizeof(def_);
    def_.kind = shape.kind;
    def_.fade_distance = host.hostLength(shape.fadeDistance);
    if (shape.kind == EARSHOT_SHAPE_BOX) {
        host.hostBounds(shape.bounds, def_.min, def_.max);
    } else if (shape.kind == EARSHOT_SHAPE_SPHERE) {
        def_.center = host.hostPoint(shape.center);
        def_.radius = host.hostDistance(shape.radius);
    } else {
        def_.bottom = host.toPlan(host.hostPoint(shape.bounds.min)).z;
        def_.top = host.toPlan(host.hostPoint(shape.bounds.max)).z;
        for (std::size_t corner = 0; corner < shape.corners.size(); ++corner) {
            const Vec3 plan = host.toPlan(host.hostPoint(shape.corners[corner]));
            points_[2 * corner] = plan.x;
            points_[2 * corner + 1] = plan.y;
        }
        def_.point_count = static_cast<std::uint32_t>(shape.corners.size());
        def_.points = points_.data();
    }
    return &def_;
}

} // namespace earshot::detail
