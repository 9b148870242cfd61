#include "scene/read_values.h"

#include "scene/format.h"
#include "scene/text.h"

#include <algorithm>

namespace earshot::scene {

void read(JsonNode node, bool& value) {
    if (node) {
        value = node.boolean();
    }
}

void read(JsonNode node, std::string& value) {
    if (!node) {
        return;
    }
    value = node.text();
    if (std::any_of(value.begin(), value.end(), [](unsigned char c) { return c < 0x20; })) {
        node.fail(inQuotes(value) +
                  R"( holds a control character (in a path, write / or \\ for each backslash))");
    }
}

void read(JsonNode node, Vec3& value) {
    if (node) {
        const auto numbers = node.numbers(3, coordinateRange);
        value = {numbers[0], numbers[1], numbers[2]};
    }
}

void read(JsonNode node, double& value, Range range) {
    if (node) {
        value = node.number(range);
    }
}

void read(JsonNode node, float& value, Range range) {
    if (node) {
        value = static_cast<float>(node.number(range));
    }
}

void read(JsonNode node, Bands& value, Range range) {
    if (node) {
        const auto numbers = node.numbers(value.size(), range);
        std::transform(numbers.begin(), numbers.end(), value.begin(),
                       [](double number) { return static_cast<float>(number); });
    }
}

void read(JsonNode node, uint32_t& value, uint32_t least, uint32_t most) {
    if (node) {
        value = static_cast<uint32_t>(node.integer(least, most));
    }
}

void read(JsonNode node, int32_t& value, Words words) {
    if (node) {
        value = node.choice(words);
    }
}

void readLayers(JsonNode node, uint32_t& layers) {
    if (node) {
        layers = 0;
        for (const JsonNode item : node.items()) {
            layers |= 1U << item.integer(0, 31);
        }
    }
}

Box readCorners(JsonNode section) {
    Box box;
    read(section.required("min"), box.min);
    read(section.required("max"), box.max);
    if (box.max.x < box.min.x || box.max.y < box.min.y || box.max.z < box.min.z) {
        section["max"].fail("must be at least min along every axis");
    }
    return box;
}

Box readBox(JsonNode section) {
    section.allow(format::boxKeys);
    return readCorners(section);
}

Shape readShape(JsonNode section) {
    const JsonNode box = section["box"], sphere = section["sphere"], polygon = section["polygon"];
    if ((box ? 1 : 0) + (sphere ? 1 : 0) + (polygon ? 1 : 0) != 1) {
        section.fail(R"(needs exactly one of "box", "sphere" and "polygon")");
    }
    Shape shape;
    read(section["fade_distance"], shape.fadeDistance, lengthRange);
    if (box) {
        shape.box = readBox(box);
    } else if (sphere) {
        shape.kind = EARSHOT_SHAPE_SPHERE;
        sphere.allow(format::sphereKeys);
        read(sphere.required("center"), shape.center);
        read(sphere.required("radius"), shape.radius, lengthRange);
    } else {
        shape.kind = EARSHOT_SHAPE_POLYGON;
        polygon.allow(format::polygonKeys);
        for (const JsonNode item : polygon.required("points").items()) {
            const auto point = item.numbers(2, coordinateRange);
            shape.points.push_back({point[0], point[1]});
        }
        if (shape.points.size() < 3) {
            polygon["points"].fail("a polygon needs at least 3 points");
        }
        read(polygon.required("bottom"), shape.bottom, coordinateRange);
        read(polygon.required("top"), shape.top, {shape.bottom, limits::coordinate});
    }
    return shape;
}

void readSettings(JsonNode section, EarshotSettings& settings) {
    section.allow(format::settingsKeys);
    read(section["occlusion_max_distance"], settings.occlusion_max_distance, lengthRange);
    read(section["occlusion_max_sync_distance"], settings.occlusion_max_sync_distance, lengthRange);
    read(section["full_obstruction_max_distance"], settings.full_obstruction_max_distance,
         lengthRange);
    read(section["smoothing_time"], settings.smoothing_time, timeRange);
    read(section["path_interval"], settings.path_interval, timeRange);
    read(section["path_max_length"], settings.path_max_length, lengthRange);
    readLayers(section["path_layers"], settings.path_layers);
    read(section["surface_depth"], settings.surface_depth, {0, 2});
    read(section["diffraction_strength"], settings.diffraction_strength, diffractionRange);
    read(section["wet_rolloff"], settings.wet_rolloff, {0, 4});
    if (const JsonNode air = section["air_absorption"]) {
        settings.air_absorption = air.boolean() ? 1 : 0;
    }
    read(section["temperature"], settings.temperature, {-50, 60});
    read(section["humidity"], settings.humidity, {0, 100});
    read(section["ray_budget"], settings.ray_budget, 0, UINT32_MAX);
    read(section["search_budget"], settings.search_budget, 0, UINT32_MAX);
    read(section["echo_sources"], settings.echo_sources, 0, UINT32_MAX);
}

void readVolume(JsonNode section, Volume& volume) {
    section.allow(format::volumeKeys);
    if (section["min"] || section["max"]) {
        volume.bounds = readCorners(section);
    }
    read(section["voxel_size"], volume.voxelSize, Range{0.02, 10});
    read(section["memory_budget"], volume.memoryBudget, 1, 1U << 20);
}

void readAttenuation(JsonNode section, Attenuation& attenuation) {
    section.allow(format::attenuationKeys);
    read(section["model"], attenuation.model, format::models);
    read(section["beyond_max"], attenuation.beyondMax, format::beyondMax);
    const bool divides = attenuation.model == EARSHOT_MODEL_INVERSE ||
                         attenuation.model == EARSHOT_MODEL_EXPONENTIAL;
    read(section["min_distance"], attenuation.minDistance, divides ? positiveRange : lengthRange);
    read(section["max_distance"], attenuation.maxDistance, lengthRange);
    read(section["rolloff"], attenuation.rolloff, {0, 1e6});
    if ((divides || attenuation.model == EARSHOT_MODEL_LINEAR) &&
        attenuation.maxDistance < attenuation.minDistance) {
        section.fail("max_distance (" + numberText(attenuation.maxDistance) +
                     ") must be at least min_distance (" + numberText(attenuation.minDistance) +
                     ")");
    }
    for (const JsonNode item : section["points"].items()) {
        const auto pair = item.numbers(2, lengthRange);
        const EarshotCurvePoint point{static_cast<float>(pair[0]), static_cast<float>(pair[1])};
        if (!attenuation.points.empty() && point.distance <= attenuation.points.back().distance) {
            item.fail("distances must rise from point to point");
        }
        attenuation.points.push_back(point);
    }
    if (attenuation.model == EARSHOT_MODEL_CURVE && attenuation.points.empty()) {
        section.fail(R"(the curve model needs "points": [[distance, gain], ...])");
    }
}

void readCone(JsonNode section, Cone& cone) {
    section.allow(format::coneKeys);
    read(section["inner"], cone.inner, {0, 360});
    read(section["outer"], cone.outer, {0, 360});
    read(section["outer_gain"], cone.outerGain, shareRange);
    if (cone.outer < cone.inner) {
        section.fail("outer (" + numberText(cone.outer) + ") must be at least inner (" +
                     numberText(cone.inner) + ")");
    }
}

void readOcclusion(JsonNode section, Occlusion& occlusion) {
    section.allow(format::occlusionKeys);
    read(section["mode"], occlusion.mode, format::occlusionModes);
    readLayers(section["layers"], occlusion.layers);
    for (const JsonNode item : section["ignore"].items()) {
        read(item, occlusion.ignore.emplace_back());
    }
    read(section["max_hits"], occlusion.maxHits, 0, UINT32_MAX);
    for (const JsonNode item : section["probes"].items()) {
        read(item, occlusion.probes.emplace_back());
    }
    if (occlusion.probes.size() > EARSHOT_MAX_PROBES) {
        section["probes"].fail("over the limit of " + std::to_string(EARSHOT_MAX_PROBES) +
                               " probes");
    }
    read(section["sensitivity"], occlusion.sensitivity, {-1, 1});
    read(section["anchor"], occlusion.anchor);
}

} // namespace earshot::scene
