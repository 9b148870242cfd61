#include "world/assets.h"

#include "check.h"

namespace earshot::godot {
namespace {

void readBands(const Variant& list, std::span<float, EARSHOT_BAND_COUNT> bands) {
    const std::span<const float> values = list.items<float>();
    if (values.size() != bands.size()) {
        throw std::invalid_argument("a material needs one value for each of the eight octaves");
    }
    std::copy(values.begin(), values.end(), bands.begin());
}

} // namespace

Variant Assets::presets() {
    Variant list = Variant::array();
    for (uint32_t index = 0; const char* name = earshot_material_preset_name(index); ++index) {
        MaterialDef def;
        check(earshot_material_preset(name, 1, &def));
        list.append(Variant::dictionary({
            {"name", name},
            {"transmission_loss", Variant::packed<float>(def.transmission_loss)},
            {"absorption", Variant::packed<float>(def.absorption)},
            {"scattering", def.scattering},
            {"thickness", def.thickness},
            {"passable", def.passable != 0},
        }));
    }
    return list;
}

uint64_t Assets::createMaterial() {
    const MaterialDef def;
    EarshotMaterial material{};
    check(earshot_material_create(world_, &def, &material));
    return material.id;
}

void Assets::setMaterial(uint64_t id, const Variant& options) {
    MaterialDef def;
    readBands(options["transmission_loss"], def.transmission_loss);
    readBands(options["absorption"], def.absorption);
    options.read("scattering", def.scattering);
    options.read("thickness", def.thickness);
    options.read("passable", def.passable);
    check(earshot_material_set(world_, {id}, &def));
}

void Assets::destroyMaterial(uint64_t id) { check(earshot_material_destroy(world_, {id})); }

// The surfaces become one mesh, since only together do they close a solid.
uint64_t Assets::createMesh(const Variant& surfaces, const std::string& name) {
    std::vector<Vector3> vertices;
    std::vector<uint32_t> indices;
    std::vector<uint16_t> faceMaterials;
    std::vector<EarshotMaterial> materials;
    for (size_t index = 0, count = surfaces.size(); index < count; ++index) {
        const Variant surface = surfaces[uint64_t{index}];
        const Variant corners = surface["vertices"];
        const Variant order = surface["indices"];
        const std::span<const Vector3> added = corners.items<Vector3>();
        const auto first = static_cast<uint32_t>(vertices.size());
        vertices.insert(vertices.end(), added.begin(), added.end());
        for (const int32_t corner : order.items<int32_t>()) {
            indices.push_back(first + static_cast<uint32_t>(corner));
        }
        if (order.size() == 0) {
            for (uint32_t corner = first; corner < vertices.size(); ++corner) {
                indices.push_back(corner);
            }
        }
        indices.resize(indices.size() / 3 * 3);
        faceMaterials.resize(indices.size() / 3, static_cast<uint16_t>(materials.size()));
        materials.push_back({surface["material"].as<uint64_t>()});
    }
    if (indices.empty()) {
        return 0;
    }

    MeshDef def;
    def.flip_faces = 1; // Godot's front faces are clockwise
    def.vertices = &vertices.data()->x;
    def.vertex_count = static_cast<uint32_t>(vertices.size());
    def.indices = indices.data();
    def.triangle_count = static_cast<uint32_t>(faceMaterials.size());
    def.face_materials = faceMaterials.data();
    def.materials = materials.data();
    def.material_count = static_cast<uint32_t>(materials.size());
    EarshotMesh mesh{};
    if (earshot_mesh_create(world_, &def, &mesh) != EARSHOT_OK) {
        printWarning(name + " is left out: " + earshot_last_error());
    }
    return mesh.id;
}

void Assets::destroyMesh(uint64_t id) { check(earshot_mesh_destroy(world_, {id})); }

} // namespace earshot::godot
