#include "api/arguments.h"

namespace earshot::detail {
namespace {

void readPolygon(const Conventions& host, const EarshotShape& def, Shape& shape) {
    require(def.point_count >= 3, "a polygon needs at least 3 points");
    requireAtMost(def.point_count, limits::points, "a polygon's point_count");
    requireArray(def.points, def.point_count, "a polygon's points");
    shape.corners.reserve(def.point_count);
    for (std::size_t index = 0; index < def.point_count; ++index) {
        Vec3 corner(0);
        for (const double height : {def.bottom, def.top}) {
            const Vec3 plan(def.points[2 * index], def.points[2 * index + 1], height);
            corner = readPoint(host, host.fromPlan(plan), "a polygon's corner");
            shape.bounds.add(corner);
        }
        shape.corners.emplace_back(corner.x, 0, corner.z);
    }
    require(def.bottom <= def.top, "a polygon's bottom is above its top");
}

Vector<EarshotCurvePoint> readCurve(const Conventions& host, const EarshotAttenuation& def) {
    requireAtMost(def.point_count, limits::points, "a curve's point_count");
    requireArray(def.points, def.point_count, "a curve's points");
    require(def.model != EARSHOT_MODEL_CURVE || def.point_count > 0,
            "the curve model needs at least one point");
    Vector<EarshotCurvePoint> points(def.point_count);
    for (std::size_t index = 0; index < points.size(); ++index) {
        const EarshotCurvePoint& point = def.points[index];
        requireRange(point.distance, 0, anyFloat, "a curve point's distance");
        requireRange(point.gain, 0, limits::curveGain, "a curve point's gain");
        require(index == 0 || point.distance > def.points[index - 1].distance,
                "a curve's distances must rise from point to point");
        points[index] = {host.shortMetres(point.distance), point.gain};
    }
    return points;
}

} // namespace

void refusePoint(const EarshotVec3& point, const char* name) {
    fail(EARSHOT_INVALID_ARGUMENT,
         "%s is at (%.10g, %.10g, %.10g), but must be finite and within %g km of the first origin",
         name, point.x, point.y, point.z, limits::coordinate / 1000);
}

float readLength(const Conventions& host, float& length, float defaultMetres, const char* name) {
    if (length == EARSHOT_DEFAULT) {
        length = host.hostLength(defaultMetres);
        return defaultMetres;
    }
    requireRange(length, 0, anyFloat, name);
    return host.shortMetres(length);
}

Bounds readBounds(const Conventions& host, const EarshotVec3& min, const EarshotVec3& max) {
    Bounds bounds;
    bounds.add(readPoint(host, min, "min"));
    bounds.add(readPoint(host, max, "max"));
    require(min.x <= max.x && min.y <= max.y && min.z <= max.z, "min is beyond max on some axis");
    return bounds;
}

Name readName(const char* name) {
    if (name != nullptr) {
        requireAtMost(std::strlen(name), limits::nameBytes, "the length of name");
    }
    return Name(name);
}

bool readTeleport(std::uint32_t flags) {
    require(flags <= EARSHOT_MOVE_TELEPORT, "flags must be 0 or EARSHOT_MOVE_TELEPORT");
    return flags != 0;
}

Shape readShape(const Conventions& host, const EarshotShape* given, const char* name) {
    EarshotShape def = readStruct(given, shapeDefaults, name);
    requireRange(def.kind, EARSHOT_SHAPE_BOX, EARSHOT_SHAPE_POLYGON, "a shape's kind");
    Shape shape;
    shape.kind = def.kind;
    shape.fadeDistance = readLength(host, def.fade_distance, shape.fadeDistance, "fade_distance");
    if (def.kind == EARSHOT_SHAPE_BOX) {
        shape.bounds = readBounds(host, def.min, def.max);
    } else if (def.kind == EARSHOT_SHAPE_SPHERE) {
        requireRange(def.radius, 0, host.hostDistance(limits::coordinate), "radius");
        shape.center = readPoint(host, def.center, "center");
        shape.radius = host.metres(def.radius);
        shape.bounds = Bounds{shape.center, shape.center}.grown(shape.radius);
    } else {
        readPolygon(host, def, shape);
    }
    return shape;
}

Falloff readFalloff(const Conventions& host, const EarshotAttenuation* given) {
    Falloff falloff{readStruct(given != nullptr ? given : &attenuationDefaults, attenuationDefaults,
                               "attenuation"),
                    {},
                    {}};
    EarshotAttenuation& def = falloff.def;
    requireRange(def.model, EARSHOT_MODEL_INVERSE, EARSHOT_MODEL_NONE, "model");
    requireRange(def.beyond_max, EARSHOT_BEYOND_MAX_HOLD, EARSHOT_BEYOND_MAX_SILENCE, "beyond_max");
    requireRange(def.rolloff, 0, anyFloat, "rolloff");
    requireRange(def.cone_inner, 0, 360, "cone_inner");
    requireRange(def.cone_outer, def.cone_inner, 360, "cone_outer");
    requireRange(def.cone_outer_gain, 0, 1, "cone_outer_gain");
    falloff.cone = {def.cone_inner, def.cone_outer, def.cone_outer_gain};

    Attenuation& model = falloff.attenuation;
    model.model = def.model;
    model.beyondMax = def.beyond_max;
    model.rolloff = def.rolloff;
    model.minDistance = readLength(host, def.min_distance, model.minDistance, "min_distance");
    model.maxDistance = readLength(host, def.max_distance, model.maxDistance, "max_distance");
    model.points = readCurve(host, def);
    if (def.model != EARSHOT_MODEL_CURVE && def.model != EARSHOT_MODEL_NONE) {
        require(model.minDistance > 0 || def.model == EARSHOT_MODEL_LINEAR,
                "min_distance is 0, which only the linear model allows");
        requireRange(def.max_distance, def.min_distance, anyFloat, "max_distance");
    }
    return falloff;
}

} // namespace earshot::detail
