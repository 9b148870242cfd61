#include "world/source_options.h"

namespace earshot::godot {

SourceOptions::SourceOptions(const Variant& options) {
    options.read("name", name);
    def.name = name.c_str();
    options.read("gain", def.gain);
    options.read("priority", def.priority);
    options.read("occlusion_mode", def.occlusion_mode);
    options.read("pathing", def.pathing);
    options.read("reflections", def.reflections);
    options.read("radius", def.radius);
    options.read("diffraction_scale", def.diffraction_scale);
    options.read("wet_gain", def.wet_gain);

    options.read("model", attenuation.model);
    options.read("beyond_max", attenuation.beyond_max);
    options.read("min_distance", attenuation.min_distance);
    options.read("max_distance", attenuation.max_distance);
    options.read("rolloff", attenuation.rolloff);
    options.read("cone_inner", attenuation.cone_inner);
    options.read("cone_outer", attenuation.cone_outer);
    options.read("cone_outer_gain", attenuation.cone_outer_gain);
    def.attenuation = &attenuation;

    const Variant shape = options["area"];
    if (shape.isNull()) {
        return;
    }
    shape.read("kind", area.kind);
    shape.read("fade_distance", area.fade_distance);
    shape.read("outdoors", def.outdoors);
    if (area.kind == EARSHOT_SHAPE_BOX) {
        area.min = toEarshot(shape["min"].as<Vector3>());
        area.max = toEarshot(shape["max"].as<Vector3>());
    } else if (area.kind == EARSHOT_SHAPE_SPHERE) {
        area.center = toEarshot(shape["center"].as<Vector3>());
        shape.read("radius", area.radius);
    } else {
        shape.read("bottom", area.bottom);
        shape.read("top", area.top);
        const Variant points = shape["points"];
        for (const Vector2 point : points.items<Vector2>()) {
            corners.insert(corners.end(), {point.x, point.y});
        }
        area.points = corners.data();
        area.point_count = static_cast<uint32_t>(corners.size() / 2);
    }
    def.area = &area;
}

} // namespace earshot::godot
