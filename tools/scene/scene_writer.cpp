#include "scene/files.h"
#include "scene/format.h"
#include "scene/json.h"
#include "scene/json_tree.h"
#include "scene/mesh_file.h"
#include "scene/output_file.h"
#include "scene/scene_file.h"
#include "scene/text.h"

#include <algorithm>

namespace earshot::scene {
namespace {

JsonTree tree(bool value) { return JsonTree::scalar(value ? "true" : "false"); }
JsonTree tree(uint32_t value) { return JsonTree::scalar(std::to_string(value)); }
JsonTree tree(float value) { return JsonTree::scalar(numberText(value)); }
JsonTree tree(double value) { return JsonTree::scalar(numberText(value)); }
JsonTree tree(std::string_view value) { return JsonTree::scalar(jsonString(value)); }
JsonTree tree(Vec3 value);
JsonTree tree(EarshotCurvePoint point);
JsonTree tree(const Keyframe& key);
JsonTree tree(const Object& object);
JsonTree tree(const Environment& environment);
JsonTree tree(const Listener& listener);
JsonTree tree(const Source& source);
template <typename Item, size_t Size> JsonTree tree(const std::array<Item, Size>& items);

template <typename Items> JsonTree listTree(const Items& items) {
    JsonTree list = JsonTree::list();
    for (const auto& item : items) {
        list.append(tree(item));
    }
    return list;
}

template <typename Item, size_t Size> JsonTree tree(const std::array<Item, Size>& items) {
    return listTree(items);
}
JsonTree tree(Vec3 value) { return tree(std::array{value.x, value.y, value.z}); }
JsonTree tree(EarshotCurvePoint point) { return tree(std::array{point.distance, point.gain}); }

JsonTree layersTree(uint32_t layers) {
    JsonTree list = JsonTree::list();
    for (uint32_t layer = 0; layer < 32; ++layer) {
        if ((layers >> layer & 1) != 0) {
            list.append(tree(layer));
        }
    }
    return list;
}

// Writes the members of a struct, and leaves out those at their defaults.
template <typename Struct> class Section {
public:
    explicit Section(const Struct& value, Struct usual = {})
        : value_(value), usual_(std::move(usual)) {}

    template <typename Value, typename Owner> void put(const char* key, Value Owner::*member) {
        json.add(key, tree(value_.*member), tree(usual_.*member));
    }
    template <typename Value, typename Owner>
    void put(const char* key, std::optional<Value> Owner::*member) {
        if (value_.*member) {
            json.add(key, tree(*(value_.*member)));
        }
    }
    template <typename Item, typename Owner>
    void put(const char* key, std::vector<Item> Owner::*member) {
        json.addSection(key, listTree(value_.*member));
    }
    void putWord(const char* key, int32_t Struct::*member, Words words) {
        json.add(key, tree(words[value_.*member]), tree(words[usual_.*member]));
    }
    void putLayers(const char* key, uint32_t Struct::*member) {
        json.add(key, layersTree(value_.*member), layersTree(usual_.*member));
    }
    void putMotion() {
        put("position", &Motion::position);
        put("rotation", &Motion::rotation);
        put("keyframes", &Motion::keyframes);
    }
    JsonTree finish() {
        if constexpr (requires { value_.recorded; }) {
            if (const auto track = value_.recorded.track) {
                json.add("track", tree(*track));
            }
        }
        if constexpr (requires { value_.notes; }) {
            json.restore(value_.notes);
        }
        return std::move(json);
    }

    JsonTree json = JsonTree::object();

private:
    const Struct& value_;
    Struct usual_;
};

void addCorners(JsonTree& json, const Box& box) {
    json.add("min", tree(box.min));
    json.add("max", tree(box.max));
}

void addShape(JsonTree& json, const Shape& shape) {
    JsonTree inner = JsonTree::object();
    if (shape.kind == EARSHOT_SHAPE_BOX) {
        addCorners(inner, shape.box);
    } else if (shape.kind == EARSHOT_SHAPE_SPHERE) {
        inner.add("center", tree(shape.center));
        inner.add("radius", tree(shape.radius));
    } else {
        inner.add("points", listTree(shape.points));
        inner.add("bottom", tree(shape.bottom));
        inner.add("top", tree(shape.top));
    }
    json.add(std::string(format::areaKeys.at(shape.kind)), std::move(inner));
    json.add("fade_distance", tree(shape.fadeDistance), tree(Shape().fadeDistance));
}

JsonTree tree(const Keyframe& key) {
    Section out(key);
    out.json.add("time", tree(key.time));
    out.put("position", &Keyframe::position);
    out.put("rotation", &Keyframe::rotation);
    out.put("openness", &Keyframe::openness);
    out.put("enabled", &Keyframe::enabled);
    out.put("playing", &Keyframe::playing);
    out.put("teleport", &Keyframe::teleport);
    return out.finish();
}

JsonTree tree(const EarshotSettings& settings) {
    Section out(settings, defaultSettings());
    out.put("occlusion_max_distance", &EarshotSettings::occlusion_max_distance);
    out.put("occlusion_max_sync_distance", &EarshotSettings::occlusion_max_sync_distance);
    out.put("full_obstruction_max_distance", &EarshotSettings::full_obstruction_max_distance);
    out.put("smoothing_time", &EarshotSettings::smoothing_time);
    out.put("path_interval", &EarshotSettings::path_interval);
    out.put("path_max_length", &EarshotSettings::path_max_length);
    out.putLayers("path_layers", &EarshotSettings::path_layers);
    out.put("surface_depth", &EarshotSettings::surface_depth);
    out.put("diffraction_strength", &EarshotSettings::diffraction_strength);
    out.put("wet_rolloff", &EarshotSettings::wet_rolloff);
    out.json.add("air_absorption", tree(settings.air_absorption != 0), tree(true));
    out.put("temperature", &EarshotSettings::temperature);
    out.put("humidity", &EarshotSettings::humidity);
    out.put("ray_budget", &EarshotSettings::ray_budget);
    out.put("search_budget", &EarshotSettings::search_budget);
    out.put("echo_sources", &EarshotSettings::echo_sources);
    return out.finish();
}

JsonTree tree(const Material& material) {
    Section out(material);
    out.put("match", &Material::match);
    out.put("preset", &Material::preset);
    out.put("obstruction", &Material::obstruction);
    out.put("transmission_loss", &Material::transmissionLoss);
    out.put("absorption", &Material::absorption);
    out.put("scattering", &Material::scattering);
    out.put("thickness", &Material::thickness);
    out.put("passable", &Material::passable);
    return out.finish();
}

void addGeometry(JsonTree& json, const Object& object) {
    if (object.mesh.empty()) {
        JsonTree box = JsonTree::object();
        addCorners(box, object.box);
        json.add("box", std::move(box));
        return;
    }
    json.add("mesh", tree(object.mesh));
    if (const auto metres = object.frame.metresPerUnit) {
        const auto& known = format::metresPerUnit;
        const size_t unit = std::find(known.begin(), known.end(), *metres) - known.begin();
        json.add("units", unit < known.size() ? tree(format::units[unit]) : tree(*metres));
    }
    if (object.frame.upAxis) {
        json.add("up_axis", tree(format::upAxes.at(*object.frame.upAxis)));
    }
    const MeshPart& part = object.part;
    if (!part.nodes.empty()) {
        json.add("nodes", listTree(part.nodes));
    }
    json.addSection("exclude_nodes", listTree(part.excludeNodes));
    if (part.pivotAtNode) {
        json.add("pivot", tree(std::string_view("node")));
    } else if (part.pivot) {
        json.add("pivot", tree(*part.pivot));
    }
}

JsonTree tree(const Object& object) {
    Section out(object);
    out.put("name", &Object::name);
    addGeometry(out.json, object);
    out.put("material", &Object::material);
    out.put("obstruction", &Object::obstruction);
    out.put("layer", &Object::layer);
    out.put("door", &Object::door);
    out.put("openness", &Object::openness);
    out.put("rays_only", &Object::raysOnly);
    out.put("enabled", &Object::enabled);
    const Vec3 scale = object.scale;
    out.json.add("scale", scale.x == scale.y && scale.y == scale.z ? tree(scale.x) : tree(scale),
                 tree(1.0));
    out.putMotion();
    return out.finish();
}

JsonTree tree(const Volume& volume) {
    Section out(volume);
    if (volume.bounds) {
        addCorners(out.json, *volume.bounds);
    }
    out.put("voxel_size", &Volume::voxelSize);
    out.put("memory_budget", &Volume::memoryBudget);
    return out.finish();
}

JsonTree tree(const Environment& environment) {
    Section out(environment);
    out.put("name", &Environment::name);
    addShape(out.json, environment.shape);
    out.put("decay_time", &Environment::decayTime);
    out.put("priority", &Environment::priority);
    return out.finish();
}

JsonTree tree(const Listener& listener) {
    Section out(listener);
    out.put("name", &Listener::name);
    out.putMotion();
    if (listener.camera) {
        Section camera(*listener.camera);
        camera.putMotion();
        out.json.add("camera", camera.finish());
    }
    return out.finish();
}

JsonTree tree(const Attenuation& attenuation) {
    Section out(attenuation);
    out.putWord("model", &Attenuation::model, format::models);
    out.put("min_distance", &Attenuation::minDistance);
    out.put("max_distance", &Attenuation::maxDistance);
    out.put("rolloff", &Attenuation::rolloff);
    out.putWord("beyond_max", &Attenuation::beyondMax, format::beyondMax);
    out.put("points", &Attenuation::points);
    return out.finish();
}

JsonTree tree(const Cone& cone) {
    Section out(cone);
    out.put("inner", &Cone::inner);
    out.put("outer", &Cone::outer);
    out.put("outer_gain", &Cone::outerGain);
    return out.finish();
}

JsonTree tree(const Occlusion& occlusion) {
    Section out(occlusion);
    out.putWord("mode", &Occlusion::mode, format::occlusionModes);
    out.putLayers("layers", &Occlusion::layers);
    out.put("ignore", &Occlusion::ignore);
    out.put("max_hits", &Occlusion::maxHits);
    out.put("probes", &Occlusion::probes);
    out.put("sensitivity", &Occlusion::sensitivity);
    out.put("anchor", &Occlusion::anchor);
    return out.finish();
}

JsonTree tree(const Source& source) {
    Section out(source);
    out.put("name", &Source::name);
    out.putMotion();
    if (source.area) {
        JsonTree area = JsonTree::object();
        addShape(area, *source.area);
        area.add("outdoors", tree(source.outdoors), tree(false));
        out.json.add("area", std::move(area));
    }
    out.put("radius", &Source::radius);
    out.put("playing", &Source::playing);
    out.put("gain", &Source::gain);
    out.put("wet_gain", &Source::wetGain);
    out.put("priority", &Source::priority);
    out.json.addSection("attenuation", tree(source.attenuation));
    out.json.addSection("cone", tree(source.cone));
    out.json.addSection("occlusion", tree(source.occlusion));
    out.put("pathing", &Source::pathing);
    out.put("reflections", &Source::reflections);
    out.put("diffraction_scale", &Source::diffractionScale);
    out.put("sound", &Source::sound);
    out.put("loop", &Source::loop);
    out.put("propagation_delay", &Source::propagationDelay);
    return out.finish();
}

} // namespace

Scene withPathsFor(Scene scene, const std::string& path) {
    const auto move = [&](std::string& written) { written = movedPath(written, scene.path, path); };
    if (scene.schema.find(':') == std::string::npos) {
        move(scene.schema);
    }
    move(scene.surfaceTypes);
    move(scene.recordingPath);
    for (Object& object : scene.objects) {
        move(object.mesh);
    }
    for (Source& source : scene.sources) {
        if (std::count(format::builtInSounds.begin(), format::builtInSounds.end(), source.sound) ==
            0) {
            move(source.sound);
        }
    }
    return scene;
}

std::string formatScene(const Scene& scene) {
    Section out(scene);
    out.put("$schema", &Scene::schema);
    out.json.add("version", tree(uint32_t{format::version}));
    out.put("duration", &Scene::duration);
    out.put("rate", &Scene::rate);
    out.put("recording", &Scene::recordingPath);
    out.json.addSection("settings", tree(scene.settings));
    out.put("surface_types", &Scene::surfaceTypes);
    JsonTree materials = JsonTree::object();
    for (const Material& material : scene.materials) {
        materials.add(material.name, tree(material));
    }
    out.json.addSection("materials", std::move(materials));
    out.put("objects", &Scene::objects);
    out.json.addSection("volume", tree(scene.volume));
    out.put("environments", &Scene::environments);
    out.json.add("listeners", listTree(scene.listeners));
    out.json.add("sources", listTree(scene.sources));
    return out.finish().text();
}

std::string formatDefinition(const Definition& definition) {
    const std::string text =
        std::visit([](const auto& entry) { return tree(entry).text(); }, definition);
    // A JSON string holds no line break, so each of them is layout, and so is the indent after it.
    std::string line;
    bool inIndent = false;
    for (const char c : text) {
        inIndent = c == '\n' || (inIndent && c == ' ');
        line.append(inIndent ? 0 : 1, c);
    }
    return line;
}

void requireSceneName(const std::string& path) {
    if (isMeshPath(path)) {
        throw Error(path + ": not saved: the tools take a file with this extension for a mesh; " +
                    "give the scene a name that ends in .json");
    }
}

void saveScene(const Scene& scene, const std::string& path) {
    const std::string text = formatScene(withPathsFor(scene, path));
    // An edit can make what no file may hold, and that must not replace a good one.
    within("not saved", [&] { parseScene(text, path); });
    OutputFile file(path);
    file.write(text);
    file.commit();
}

} // namespace earshot::scene
