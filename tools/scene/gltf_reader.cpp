// The triangles of a glTF file's default scene, at rest: skins and morph weights are applied, and
// animations are not.
#include "scene/format.h"
#include "scene/gltf_file.h"
#include "scene/mesh_builder.h"
#include "scene/text.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <numeric>

namespace earshot::scene {
namespace {

constexpr Range anyNumber{-1e30, 1e30};
constexpr size_t triangleMode = 4, stripMode = 5, fanMode = 6;

void checkGltfFeatures(JsonNode root) {
    const JsonNode version = root.required("asset").required("version");
    if (!version.text().starts_with("2.")) {
        version.fail("glTF " + inQuotes(version.text()) + " cannot be read; export it as glTF 2.0");
    }
    // What is read, and then what changes only how a mesh looks.
    constexpr auto harmless = format::words(
        "KHR_mesh_quantization", "KHR_draco_mesh_compression", "EXT_meshopt_compression",
        "KHR_meshopt_compression", "EXT_mesh_gpu_instancing", "KHR_materials_", "KHR_texture_",
        "EXT_texture_", "MSFT_texture_", "KHR_lights_", "EXT_lights_", "KHR_techniques_",
        "KHR_animation_pointer", "MSFT_lod");
    for (const JsonNode item : root["extensionsRequired"].items()) {
        const std::string name = item.text();
        if (std::none_of(harmless.begin(), harmless.end(),
                         [&](std::string_view start) { return name.starts_with(start); })) {
            item.fail("the file needs the extension " + inQuotes(name) + ", which cannot be read");
        }
    }
}

glm::dmat4 composed(glm::dvec3 translation, glm::dvec4 rotation, glm::dvec3 scale) {
    glm::dmat4 matrix =
        glm::mat4_cast(glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z)));
    for (int axis = 0; axis < 3; ++axis) {
        matrix[axis] *= scale[axis];
    }
    matrix[3] = glm::dvec4(translation, 1);
    return matrix;
}

glm::dmat4 localTransform(JsonNode node) {
    if (const JsonNode matrix = node["matrix"]) {
        return glm::make_mat4(matrix.numbers(16, anyNumber).data());
    }
    const auto part = [&](const char* key, const std::vector<double>& usual) {
        return node[key] ? node[key].numbers(usual.size(), anyNumber) : usual;
    };
    return composed(glm::make_vec3(part("translation", {0, 0, 0}).data()),
                    glm::make_vec4(part("rotation", {0, 0, 0, 1}).data()),
                    glm::make_vec3(part("scale", {1, 1, 1}).data()));
}

size_t modeOf(JsonNode primitive) {
    return primitive["mode"] ? primitive["mode"].integer(0, fanMode) : triangleMode;
}

std::vector<uint32_t> asTriangleList(std::vector<uint32_t> indices, size_t mode) {
    if (mode == triangleMode) {
        return indices;
    }
    std::vector<uint32_t> list;
    for (size_t i = 2; i < indices.size(); ++i) {
        const size_t first = mode == stripMode ? i - 2 + i % 2 : 0;
        const size_t second = mode == stripMode ? i - 1 - i % 2 : i - 1;
        list.insert(list.end(), {indices[first], indices[second], indices[i]});
    }
    return list;
}

class GltfReader {
public:
    GltfReader(std::string bytes, const std::string& path)
        : file_(std::move(bytes), path), builder_(path) {}

    FileMesh read() {
        checkGltfFeatures(file_.root());
        const std::vector<size_t> placed = placeNodes();
        // Instances multiply a small file, so count before anything is built.
        double triangles = 0;
        for (const size_t index : placed) {
            const JsonNode node = file_.list("nodes")[index];
            for (const JsonNode primitive : surfacesOf(node)) {
                triangles += trianglesOf(primitive) * static_cast<double>(instanceCount(node));
                builder_.expectTriangles(triangles);
            }
        }
        for (uint32_t i = 0; i < placed.size(); ++i) {
            builder_.useNode(i);
            addNode(file_.list("nodes")[placed[i]], *transforms_[placed[i]]);
        }
        return builder_.finish();
    }

private:
    std::vector<size_t> rootNodes() {
        std::vector<size_t> roots;
        if (const auto& scenes = file_.list("scenes"); !scenes.empty()) {
            const JsonNode chosen = file_.root()["scene"];
            for (const JsonNode index :
                 (chosen ? file_.entry("scenes", chosen) : scenes[0])["nodes"].items()) {
                roots.push_back(file_.indexIn("nodes", index));
            }
            return roots;
        }
        std::vector<bool> isChild(file_.list("nodes").size());
        for (const JsonNode node : file_.list("nodes")) {
            for (const JsonNode child : node["children"].items()) {
                isChild[file_.indexIn("nodes", child)] = true;
            }
        }
        for (size_t i = 0; i < isChild.size(); ++i) {
            if (!isChild[i]) {
                roots.push_back(i);
            }
        }
        return roots;
    }

    // The nodes that MSFT_lod names as coarser levels of this one.
    std::vector<size_t> coarserLevelsOf(JsonNode node) {
        std::vector<size_t> levels;
        for (const JsonNode index : node["extensions"]["MSFT_lod"]["ids"].items()) {
            levels.push_back(file_.indexIn("nodes", index));
        }
        return levels;
    }

    // A node with no name goes by its mesh's, or else by its number.
    std::string nodeName(size_t index) {
        const JsonNode node = file_.list("nodes")[index];
        std::string name = nameOf(node);
        if (name.empty() && node["mesh"]) {
            name = nameOf(file_.entry("meshes", node["mesh"]));
        }
        return name.empty() ? "node" + std::to_string(index) : name;
    }

    // Works out the transform of each node in the scene, and lists them in the builder's order.
    std::vector<size_t> placeNodes() {
        using Role = MeshNode::Role;
        const auto& nodes = file_.list("nodes");
        transforms_.resize(nodes.size());
        std::vector<bool> isCoarser(nodes.size());
        for (const JsonNode node : nodes) {
            for (const size_t level : coarserLevelsOf(node)) {
                isCoarser[level] = true;
            }
        }
        std::vector<size_t> placed;
        const auto place = [&](size_t index, uint32_t parent) {
            if (transforms_[index]) {
                nodes[index].fail("the node has two parents, or is its own ancestor");
            }
            const glm::dmat4 transform =
                (parent == MeshNode::none ? glm::dmat4(1) : *transforms_[placed[parent]]) *
                localTransform(nodes[index]);
            transforms_[index] = transform;
            placed.push_back(index);
            builder_.addNode(nodeName(index), parent, glm::dvec3(transform[3]),
                             isCoarser[index] ? Role::CoarserLevel : Role::Surface);
        };
        for (const size_t root : rootNodes()) {
            place(root, MeshNode::none);
        }
        for (uint32_t parent = 0; parent < placed.size(); ++parent) {
            for (const JsonNode child : nodes[placed[parent]]["children"].items()) {
                place(file_.indexIn("nodes", child), parent);
            }
        }
        // Coarser levels are usually outside the scene. They are not read, only named as skipped.
        for (uint32_t finest = 0; finest < placed.size(); ++finest) {
            for (const size_t level : coarserLevelsOf(nodes[placed[finest]])) {
                if (!transforms_[level]) {
                    builder_.addNode(nodeName(level), finest, {}, Role::CoarserLevel);
                }
            }
        }
        return placed;
    }

    // The primitives of a node's mesh, but for points and lines.
    std::vector<JsonNode> surfacesOf(JsonNode node) {
        std::vector<JsonNode> primitives;
        if (node["mesh"]) {
            primitives = file_.entry("meshes", node["mesh"])["primitives"].items();
        }
        std::erase_if(primitives, [](JsonNode primitive) {
            return modeOf(primitive) < triangleMode || !primitive["attributes"]["POSITION"];
        });
        return primitives;
    }

    // Also refuses Draco data that has too many vertices.
    double trianglesOf(JsonNode primitive) {
        const JsonNode corners =
            primitive["indices"] ? primitive["indices"] : primitive["attributes"]["POSITION"];
        const auto count = static_cast<double>(file_.count(corners));
        const JsonNode draco = primitive["extensions"]["KHR_draco_mesh_compression"];
        const DracoCounts packed = draco ? countDraco(file_, draco) : DracoCounts();
        builder_.expectVertices(packed.vertices);
        return std::max({1.0, static_cast<double>(packed.triangles),
                         modeOf(primitive) == triangleMode ? count / 3 : count - 2});
    }

    static JsonNode instancing(JsonNode node) {
        return node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
    }

    size_t instanceCount(JsonNode node) {
        const auto attributes = instancing(node).members();
        return attributes.empty() ? 1 : file_.count(attributes[0].second);
    }

    void addNode(JsonNode node, const glm::dmat4& transform) {
        const std::vector<JsonNode> primitives = surfacesOf(node);
        if (primitives.empty()) {
            return;
        }
        const size_t instances = instanceCount(node);
        const auto part = [&](const char* key, size_t width) {
            const JsonNode index = instancing(node)[key];
            return index ? sized(file_.floats(index, width), instances * width, index)
                         : std::vector<float>();
        };
        const auto moves = part("TRANSLATION", 3), turns = part("ROTATION", 4),
                   scales = part("SCALE", 3);
        for (const JsonNode primitive : primitives) {
            readSurface(node, primitive, surface_);
            const JsonNode material = primitive["material"];
            builder_.useMaterial(material ? nameOf(file_.entry("materials", material)) : "");
            for (size_t i = 0; i < instances; ++i) {
                const glm::dmat4 instance =
                    composed(moves.empty() ? glm::vec3(0) : glm::make_vec3(&moves[3 * i]),
                             turns.empty() ? glm::vec4(0, 0, 0, 1) : glm::make_vec4(&turns[4 * i]),
                             scales.empty() ? glm::vec3(1) : glm::make_vec3(&scales[3 * i]));
                // Joints alone place a skinned mesh.
                builder_.addTriangles(surface_.positions, surface_.indices,
                                      node["skin"] ? instance : transform * instance);
            }
        }
    }

    static std::string nameOf(JsonNode node) {
        return node["name"].isText() ? node["name"].text() : "";
    }

    static std::vector<float> sized(std::vector<float> values, size_t size, JsonNode index) {
        if (values.size() != size) {
            index.fail("its count differs from that of the attributes beside it");
        }
        return values;
    }

    struct Surface {
        std::vector<double> positions;
        std::vector<uint32_t> indices;
        std::optional<size_t> accessor; // set while `positions` is an unchanged copy of one
    };

    // Replaces `surface`. Some exporters give thousands of primitives one array of positions, which
    // is then read only once.
    void readSurface(JsonNode node, JsonNode primitive, Surface& surface) {
        const JsonNode draco = primitive["extensions"]["KHR_draco_mesh_compression"];
        DracoPrimitive decoded = draco ? decodeDraco(file_, draco) : DracoPrimitive();
        const auto attribute = [&](const std::string& name, size_t width) {
            const auto found = decoded.attributes.find(name);
            return found != decoded.attributes.end()
                       ? std::move(found->second)
                       : file_.floats(primitive["attributes"].required(name), width);
        };
        const std::optional<size_t> accessor =
            draco ? std::nullopt
                  : std::optional(file_.indexIn("accessors", primitive["attributes"]["POSITION"]));
        if (!accessor || accessor != surface.accessor) {
            const std::vector<float> stored = attribute("POSITION", 3);
            surface.positions.assign(stored.begin(), stored.end());
            surface.accessor = accessor;
        }
        surface.indices = std::move(decoded.indices);
        if (!draco) {
            if (const JsonNode indices = primitive["indices"]) {
                surface.indices = file_.indices(indices);
            } else {
                surface.indices.resize(surface.positions.size() / 3);
                std::iota(surface.indices.begin(), surface.indices.end(), 0U);
            }
            surface.indices = asTriangleList(std::move(surface.indices), modeOf(primitive));
        }
        morph(node, primitive, surface);
        if (const JsonNode skin = node["skin"]) {
            const std::vector<glm::dmat4> joints = jointsOf(file_.entry("skins", skin));
            const size_t count = surface.positions.size() / 3;
            std::vector<double> skinned(3 * count);
            for (int set = 0; set == 0 || primitive["attributes"]["JOINTS_" + std::to_string(set)];
                 ++set) {
                const auto which =
                    sized(attribute("JOINTS_" + std::to_string(set), 4), 4 * count, primitive);
                const auto weights =
                    sized(attribute("WEIGHTS_" + std::to_string(set), 4), 4 * count, primitive);
                for (size_t i = 0; i < 4 * count; ++i) {
                    if (!(which[i] >= 0 && which[i] < static_cast<float>(joints.size()))) {
                        primitive.fail("a vertex uses a joint that the skin lacks");
                    }
                    const glm::dvec4 rest(glm::make_vec3(&surface.positions[i / 4 * 3]), 1);
                    const glm::dvec3 moved(joints[static_cast<size_t>(which[i])] * rest);
                    for (int axis = 0; axis < 3; ++axis) {
                        skinned[i / 4 * 3 + axis] += weights[i] * moved[axis];
                    }
                }
            }
            surface.positions = std::move(skinned);
            surface.accessor.reset();
        }
    }

    void morph(JsonNode node, JsonNode primitive, Surface& surface) {
        std::vector<double>& positions = surface.positions;
        const auto weights =
            (node["weights"] ? node : file_.entry("meshes", node["mesh"]))["weights"].items();
        const auto targets = primitive["targets"].items();
        for (size_t t = 0; t < std::min(weights.size(), targets.size()); ++t) {
            const auto weight = static_cast<float>(weights[t].number(anyNumber));
            if (const JsonNode index = targets[t]["POSITION"]; index && weight != 0) {
                const auto offsets = sized(file_.floats(index, 3), positions.size(), index);
                for (size_t i = 0; i < positions.size(); ++i) {
                    positions[i] += weight * offsets[i];
                }
                surface.accessor.reset();
            }
        }
    }

    std::vector<glm::dmat4> jointsOf(JsonNode skin) {
        const JsonNode bindIndex = skin["inverseBindMatrices"];
        const std::vector<float> binds =
            bindIndex ? file_.floats(bindIndex, 16) : std::vector<float>();
        std::vector<glm::dmat4> joints;
        for (const JsonNode joint : skin.required("joints").items()) {
            const auto& transform = transforms_[file_.indexIn("nodes", joint)];
            const size_t at = 16 * joints.size();
            if (!transform || (bindIndex && at >= binds.size())) {
                joint.fail("the joint is outside the scene, or has no inverse bind matrix");
            }
            joints.push_back(bindIndex ? *transform * glm::dmat4(glm::make_mat4(&binds[at]))
                                       : *transform);
        }
        return joints;
    }

    GltfFile file_;
    MeshBuilder builder_;
    Surface surface_; // of the last primitive
    std::vector<std::optional<glm::dmat4>> transforms_;
};

} // namespace

FileMesh parseGltf(std::string bytes, const std::string& path) {
    return GltfReader(std::move(bytes), path).read();
}

} // namespace earshot::scene
