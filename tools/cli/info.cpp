#include "cli/commands.h"
#include "cli/scene_info.h"
#include "cli/terminal.h"
#include "scene/files.h"
#include "scene/mesh_file.h"
#include "scene/scene_file.h"
#include "scene/text.h"

#include <algorithm>
#include <cmath>

namespace earshot::cli {
namespace {

using scene::numberText;

struct InfoOptions {
    std::string mesh;
    std::string format = "text";
    std::optional<double> metresPerUnit;
    std::string upAxis;
    bool nodes = false;
};

// Vertices are floats, so more digits than a float holds would be noise. A distant mesh is stored
// relative to a nearby origin, so its coordinates are still good to a millimetre.
std::string triple(scene::Vec3 value, const char* separator) {
    const auto text = [](double part) {
        return std::abs(part) < 4096 ? numberText(static_cast<float>(part))
                                     : numberText(std::round(part * 1000) / 1000);
    };
    return text(value.x) + separator + text(value.y) + separator + text(value.z);
}

std::string nodesAsJson(const scene::MeshNodes& nodes) {
    std::string json;
    for (const scene::MeshNode& node : nodes) {
        json.append(json.empty() ? "" : ", ")
            .append(R"({"name": )" + scene::jsonString(node.name))
            .append(R"(, "parent": )")
            .append(node.parent == scene::MeshNode::none ? "null" : std::to_string(node.parent))
            .append(R"(, "triangles": )" + std::to_string(node.triangles))
            .append(R"(, "role": )" + scene::jsonString(scene::roleName(node.role)))
            .append(R"(, "origin": )")
            .append(node.origin ? triple(*node.origin, ", ").insert(0, 1, '[') + "]}" : "null}");
    }
    return R"(, "nodes": [)" + json + "]";
}

// As a tree, with each node's own triangles.
std::string nodesAsText(const scene::MeshNodes& nodes) {
    std::vector<std::vector<size_t>> children(nodes.size());
    std::vector<std::pair<size_t, size_t>> stack; // a node, and its depth
    for (size_t i = nodes.size(); i-- > 0;) {
        if (nodes[i].parent == scene::MeshNode::none) {
            stack.emplace_back(i, 0);
        } else {
            children[nodes[i].parent].push_back(i);
        }
    }
    std::string text = "nodes\n";
    while (!stack.empty()) {
        const auto [index, depth] = stack.back();
        stack.pop_back();
        const scene::MeshNode& node = nodes[index];
        const std::string count = std::to_string(node.triangles);
        constexpr size_t widestIndent = 60;
        text.append(9 - count.size(), ' ').append(count);
        text.append(std::min(2 + 2 * depth, widestIndent), ' ');
        text.append(node.name.empty() ? "(none)" : scene::jsonString(node.name));
        if (node.role != scene::MeshNode::Role::Surface) {
            text.append(", skipped: ").append(scene::roleName(node.role));
        }
        text += '\n';
        for (const size_t child : children[index]) {
            stack.emplace_back(child, depth + 1);
        }
    }
    return text;
}

std::string infoAsJson(const scene::Mesh& mesh, bool withNodes) {
    const scene::Box bounds = scene::boundsOf(mesh);
    std::string materials;
    for (const std::string& name : mesh.materials) {
        if (!name.empty()) {
            materials.append(materials.empty() ? "" : ", ").append(scene::jsonString(name));
        }
    }
    return R"({"triangles": )" + std::to_string(mesh.faceMaterials.size()) + R"(, "area": )" +
           numberText(static_cast<float>(scene::areaOf(mesh))) + R"(, "bounds": {"min": [)" +
           triple(bounds.min, ", ") + R"(], "max": [)" + triple(bounds.max, ", ") +
           R"(]}, "materials": [)" + materials + "]" + (withNodes ? nodesAsJson(*mesh.nodes) : "") +
           "}\n";
}

std::string infoAsText(const scene::Mesh& mesh) {
    const auto [min, max] = scene::boundsOf(mesh);
    std::string text =
        "triangles  " + std::to_string(mesh.faceMaterials.size()) + "\narea       " +
        numberText(static_cast<float>(scene::areaOf(mesh))) + " square metres" + "\nsize       " +
        triple({max.x - min.x, max.y - min.y, max.z - min.z}, " x ") + " m, with Y up" +
        "\nmin        " + triple(min, ", ") + "\nmax        " + triple(max, ", ") + "\nmaterials\n";
    std::vector<size_t> faces(mesh.materials.size());
    for (const uint16_t material : mesh.faceMaterials) {
        ++faces[material];
    }
    for (size_t i = 0; i < faces.size(); ++i) {
        const std::string count = std::to_string(faces[i]);
        text.append(9 - count.size(), ' ').append(count).append("  ");
        text.append(mesh.materials[i].empty() ? "(none)" : scene::jsonString(mesh.materials[i])) +=
            '\n';
    }
    return text;
}

void runInfo(const InfoOptions& options) {
    if (scene::extensionOf(options.mesh).starts_with(".json")) {
        if (options.metresPerUnit || !options.upAxis.empty() || options.nodes) {
            throw scene::Error(options.mesh + ": --units, --up-axis and --nodes are for a mesh "
                                              "file, and this is a scene");
        }
        print(sceneInfo(scene::loadScene(options.mesh), options.format == "json"));
        return;
    }
    scene::MeshFrame frame;
    frame.metresPerUnit = options.metresPerUnit;
    if (!options.upAxis.empty()) {
        frame.upAxis = options.upAxis == "z" ? EARSHOT_UP_Z : EARSHOT_UP_Y;
    }
    const ProgressBar progress("Reading the mesh");
    const scene::Mesh mesh = scene::loadMesh(options.mesh, frame, warn);
    print(options.format == "json"
              ? infoAsJson(mesh, options.nodes)
              : infoAsText(mesh) + (options.nodes ? nodesAsText(*mesh.nodes) : ""));
}

std::function<void()> bindInfo(Arguments& arguments) {
    const auto options = std::make_shared<InfoOptions>();
    arguments.required("MESH", options->mesh, "A .glb, .gltf, .obj, .fbx or .stl file, or a scene");
    arguments.choice("--format", options->format, {"text", "json"}, "How to print it");
    arguments.units("--units", options->metresPerUnit,
                    "The file's units, or metres per unit; by default an FBX file's own, or m");
    arguments.choice("--up-axis", options->upAxis, {"y", "z"},
                     "The file's up axis; by default an FBX file's own, or Y");
    arguments.flag("--nodes", options->nodes, "List the file's nodes too");
    return [options] { runInfo(*options); };
}

} // namespace

Command infoCommand() {
    return {"info", "Print a mesh's triangles, area, bounds and materials, or a scene's counts",
            "  earshot info level.glb\n"
            "  earshot info level.obj --units cm --up-axis z --format json",
            bindInfo};
}

} // namespace earshot::cli
