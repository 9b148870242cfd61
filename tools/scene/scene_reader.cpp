#include "scene/files.h"
#include "scene/format.h"
#include "scene/mesh_file.h"
#include "scene/notes.h"
#include "scene/read_values.h"
#include "scene/recording_file.h"
#include "scene/scene_file.h"
#include "scene/text.h"

#include <cmath>
#include <unordered_set>

namespace earshot::scene {
namespace {

// Every list is sized before it is filled, so that `owners_` can point into it.
class SceneReader {
public:
    void readDocument(const JsonDocument& document, Scene& scene) {
        const JsonNode root = document.root();
        // A later version may have keys that this one lacks, so its number comes first.
        if (const JsonNode version = root["version"];
            version && version.number(coordinateRange) != format::version) {
            version.fail("this build reads only version " + std::to_string(format::version));
        }
        own(root, scene.notes, format::sceneKeys);
        read(root["$schema"], scene.schema);
        read(root["duration"], scene.duration, timeRange);
        read(root["rate"], scene.rate, {0, limits::rate, true});
        read(root["recording"], scene.recordingPath);
        recorded_ = !scene.recordingPath.empty();
        readSettings(root["settings"], scene.settings);
        read(root["surface_types"], scene.surfaceTypes);
        readMaterials(root["materials"], scene.materials);
        readVolume(root["volume"], scene.volume);
        readList(root["objects"], scene.objects, limits::listEntries, nullptr);
        readList(root["environments"], scene.environments, limits::listEntries, "environment");
        // Those of a recording need not all be there at once.
        readList(root.required("listeners"), scene.listeners,
                 recorded_ ? limits::listEntries : EARSHOT_MAX_LISTENERS, "listener");
        readList(root.required("sources"), scene.sources, limits::listEntries, "source");
        collectNotes(document, owners_);
    }

    void readDefinition(JsonNode node, Definition& definition) {
        std::visit([&](auto& entry) { this->readEntry(node, entry); }, definition);
    }

private:
    static void readEntry(JsonNode node, EarshotSettings& settings) {
        readSettings(node, settings);
    }
    static void readEntry(JsonNode node, Volume& volume) { readVolume(node, volume); }

    void readTrack(JsonNode node, Recorded& recorded) const {
        const JsonNode track = node["track"];
        if (track && !recorded_) {
            track.fail(R"(the scene has no "recording")");
        }
        if (track && !node["keyframes"].items().empty()) {
            node["keyframes"].fail(R"(what has a "track" moves as it was recorded)");
        }
        read(track, recorded.track, 0U, UINT32_MAX);
    }

    void own(JsonNode node, Notes& notes, Words keys) {
        node.allow(keys);
        owners_[node.extent().start] = &notes;
    }

    static void checkCount(JsonNode list, size_t count, size_t most) {
        if (count > most) {
            list.fail(std::to_string(count) + " entries are over the limit of " +
                      std::to_string(most));
        }
    }

    // With a `noun`, each entry has a name of its own, since results are reported by it.
    template <typename Entry>
    void readList(JsonNode list, std::vector<Entry>& entries, size_t most, const char* noun) {
        const std::vector<JsonNode> items = list.items();
        checkCount(list, items.size(), most);
        entries.resize(items.size());
        std::unordered_set<std::string> names;
        for (size_t i = 0; i < items.size(); ++i) {
            readEntry(items[i], entries[i]);
            std::string& name = entries[i].name;
            read(items[i]["name"], name);
            if (noun != nullptr && !name.empty() && !names.insert(name).second) {
                items[i]["name"].fail(std::string("another ") + noun + " is already named " +
                                      inQuotes(name));
            }
        }
        for (size_t i = 0; noun != nullptr && i < entries.size(); ++i) {
            if (std::string& name = entries[i].name; name.empty()) {
                name = noun + std::to_string(i);
                while (!names.insert(name).second) {
                    name += '_';
                }
            }
        }
    }

    static void readPatterns(JsonNode list, std::vector<std::string>& patterns) {
        for (const JsonNode item : list.items()) {
            read(item, patterns.emplace_back());
        }
    }

    void readMaterials(JsonNode section, std::vector<Material>& materials) {
        const auto members = section.members();
        checkCount(section, members.size(), limits::listEntries);
        materials.reserve(members.size());
        for (const auto& [name, node] : members) {
            if (name == "extras") {
                continue;
            }
            Material& material = materials.emplace_back();
            material.name = name;
            readEntry(node, material);
        }
    }

    void readEntry(JsonNode node, Material& material) {
        own(node, material.notes, format::materialKeys);
        readPatterns(node["match"], material.match);
        read(node["preset"], material.preset);
        read(node["obstruction"], material.obstruction, shareRange);
        read(node["transmission_loss"], material.transmissionLoss, Range{0, 1e6});
        read(node["absorption"], material.absorption, shareRange);
        read(node["scattering"], material.scattering, shareRange);
        read(node["thickness"], material.thickness, lengthRange);
        read(node["passable"], material.passable);
        readTrack(node, material.recorded);
    }

    void readMotion(JsonNode node, Motion& motion, Words keyframeKeys) {
        read(node["position"], motion.position);
        read(node["rotation"], motion.rotation);
        readTrack(node, motion.recorded);
        const std::vector<JsonNode> items = node["keyframes"].items();
        motion.keyframes.resize(items.size());
        for (size_t i = 0; i < items.size(); ++i) {
            const JsonNode item = items[i];
            Keyframe& key = motion.keyframes[i];
            own(item, key.notes, keyframeKeys);
            read(item.required("time"), key.time, timeRange);
            if (i > 0 && key.time < motion.keyframes[i - 1].time) {
                item["time"].fail("keyframes are out of order: " + numberText(key.time) +
                                  " comes after " + numberText(motion.keyframes[i - 1].time));
            }
            read(item["position"], key.position);
            read(item["rotation"], key.rotation);
            read(item["openness"], key.openness, shareRange);
            read(item["enabled"], key.enabled);
            read(item["playing"], key.playing);
            read(item["teleport"], key.teleport);
        }
    }

    static void readPart(JsonNode node, MeshPart& part) {
        readPatterns(node["nodes"], part.nodes);
        if (node["nodes"] && part.nodes.empty()) {
            node["nodes"].fail("the list is empty; leave it out to take every node");
        }
        readPatterns(node["exclude_nodes"], part.excludeNodes);
        if (const JsonNode pivot = node["pivot"]; pivot.isText()) {
            part.pivotAtNode = pivot.choice(format::words("node")) == 0;
        } else {
            read(pivot, part.pivot);
        }
    }

    static void readGeometry(JsonNode node, Object& object) {
        const JsonNode mesh = node["mesh"], units = node["units"], up = node["up_axis"];
        if (static_cast<bool>(mesh) == static_cast<bool>(node["box"])) {
            node.fail(R"(needs exactly one of "mesh" and "box")");
        }
        if (!mesh) {
            if (units || up) {
                (units ? units : up).fail("is only for a mesh: a box is in metres, with Y up");
            }
            for (const char* key : {"nodes", "exclude_nodes", "pivot"}) {
                if (node[key]) {
                    node[key].fail("is only for a mesh");
                }
            }
            object.box = readBox(node["box"]);
            return;
        }
        read(mesh, object.mesh);
        if (object.mesh.empty()) {
            mesh.fail("the path is empty");
        }
        if (units.isText()) {
            object.frame.metresPerUnit = format::metresPerUnit[units.choice(format::units)];
        } else {
            read(units, object.frame.metresPerUnit, Range{1e-6, 1e6});
        }
        read(up, object.frame.upAxis, Words(format::upAxes));
        readPart(node, object.part);
    }

    static void readScale(JsonNode node, Vec3& scale) {
        if (node.isList()) {
            read(node, scale);
        } else if (node) {
            scale.x = scale.y = scale.z = node.number(coordinateRange);
        }
        for (const double factor : {scale.x, scale.y, scale.z}) {
            if (std::abs(factor) < 1 / limits::scale || std::abs(factor) > limits::scale) {
                node.fail("its size must be from " + numberText(1 / limits::scale) + " to " +
                          numberText(limits::scale) + ", not " + numberText(factor));
            }
        }
    }

    void readEntry(JsonNode node, Object& object) {
        own(node, object.notes, format::objectKeys);
        readGeometry(node, object);
        read(node["material"], object.material);
        read(node["obstruction"], object.obstruction, shareRange);
        read(node["layer"], object.layer, 0, 31);
        read(node["door"], object.door);
        read(node["openness"], object.openness, shareRange);
        read(node["rays_only"], object.raysOnly);
        read(node["enabled"], object.enabled);
        readScale(node["scale"], object.scale);
        readMotion(node, object, format::objectKeyframeKeys);
    }

    void readEntry(JsonNode node, Environment& environment) {
        own(node, environment.notes, format::environmentKeys);
        environment.shape = readShape(node);
        readTrack(node, environment.recorded);
        read(node["decay_time"], environment.decayTime, {0.05, 60});
        read(node["priority"], environment.priority, {-1e6, 1e6});
    }

    void readEntry(JsonNode node, Listener& listener) {
        own(node, listener.notes, format::listenerKeys);
        readMotion(node, listener, format::listenerKeyframeKeys);
        if (const JsonNode camera = node["camera"]) {
            camera.allow(format::cameraKeys);
            readMotion(camera, listener.camera.emplace(), format::listenerKeyframeKeys);
        }
    }

    void readEntry(JsonNode node, Source& source) {
        own(node, source.notes, format::sourceKeys);
        readMotion(node, source, format::sourceKeyframeKeys);
        if (const JsonNode area = node["area"]) {
            area.allow(format::areaKeys);
            source.area = readShape(area);
            read(area["outdoors"], source.outdoors);
        }
        read(node["radius"], source.radius, {0, 1e4});
        read(node["playing"], source.playing);
        read(node["gain"], source.gain, gainRange);
        read(node["wet_gain"], source.wetGain, gainRange);
        read(node["priority"], source.priority, {1e-6, 1e6});
        readAttenuation(node["attenuation"], source.attenuation);
        readCone(node["cone"], source.cone);
        readOcclusion(node["occlusion"], source.occlusion);
        read(node["pathing"], source.pathing);
        read(node["reflections"], source.reflections);
        read(node["diffraction_scale"], source.diffractionScale, diffractionRange);
        read(node["sound"], source.sound);
        read(node["loop"], source.loop);
        read(node["propagation_delay"], source.propagationDelay);
    }

    NoteOwners owners_;
    bool recorded_ = false;
};

} // namespace

Scene parseScene(std::string bytes, const std::string& path) {
    Scene scene;
    scene.path = path;
    SceneReader().readDocument(JsonDocument(std::move(bytes), path), scene);
    return scene;
}

Scene loadScene(const std::string& path) {
    if (isMeshPath(path)) {
        throw Error(path + R"(: this is a mesh, not a scene; name it in a scene's "objects")");
    }
    Scene scene = parseScene(readFile(path, limits::sceneBytes), path);
    if (!scene.recordingPath.empty()) {
        attachRecording(scene);
    }
    return scene;
}

void parseDefinition(std::string json, Definition& into) {
    const JsonDocument document(std::move(json), "its values");
    SceneReader().readDefinition(document.root(), into);
}

std::string resolvePath(const Scene& scene, const std::string& written) {
    return pathBeside(scene.path, written);
}

void refuseToOverwrite(const Scene& scene, const std::string& output) {
    if (!fileExists(output)) {
        return;
    }
    const auto isOutput = [&](const std::string& written) {
        return !written.empty() && isSameFile(resolvePath(scene, written), output);
    };
    bool isInput = isSameFile(scene.path, output) || isOutput(scene.surfaceTypes) ||
                   isOutput(scene.recordingPath);
    for (const Object& object : scene.objects) {
        isInput = isInput || isOutput(object.mesh);
    }
    for (const Source& source : scene.sources) {
        isInput = isInput || isOutput(source.sound);
    }
    if (isInput) {
        throw Error(output + ": the output would replace one of the scene's own files");
    }
}

} // namespace earshot::scene
