#include "api/arguments.h"
#include "api/world_handle.h"

using namespace earshot::detail;

namespace {

constexpr EarshotMeshDef meshDefaults = [] {
    EarshotMeshDef def{};
    def.size = sizeof(def);
    return def;
}();

Vector<Vec3f> readVertices(const Conventions& host, const EarshotMeshDef& def) {
    // Embree's own limit is near 1e18. An object's scale decides how large the mesh is in the
    // world.
    constexpr float largest = 1e15F;
    requireAtMost(def.vertex_count, limits::meshVertices, "vertex_count");
    const Strided<std::array<float, 3>> given(def.vertices, def.vertex_count, def.vertex_stride,
                                              "vertices");
    Vector<Vec3f> vertices;
    vertices.reserve(std::size_t{def.vertex_count} + 1); // Embree reads past the last vertex
    for (std::uint32_t index = 0; index < def.vertex_count; ++index) {
        const auto [x, y, z] = given[index];
        if (!(std::abs(x) + std::abs(y) + std::abs(z) <= largest)) {
            fail(EARSHOT_INVALID_ARGUMENT, "vertex %u is (%g, %g, %g): not finite, or too far out",
                 index, double{x}, double{y}, double{z});
        }
        vertices.push_back(host.turnsMeshes() ? host.meshPoint({x, y, z}) : Vec3f(x, y, z));
    }
    return vertices;
}

Vector<Mesh::Face> readFaces(const EarshotMeshDef& def) {
    const bool flip = readFlag(def.flip_faces, "flip_faces");
    require(def.indices != nullptr || def.vertex_count / 3 >= def.triangle_count,
            "indices is null, so there must be three vertices for each triangle");
    Vector<Mesh::Face> faces(def.triangle_count);
    for (std::uint32_t face = 0; face < def.triangle_count; ++face) {
        for (std::uint32_t corner = 0; corner < 3; ++corner) {
            const std::uint32_t at = 3 * face + corner;
            const std::uint32_t index = def.indices != nullptr ? def.indices[at] : at;
            if (index >= def.vertex_count) {
                fail(EARSHOT_INVALID_ARGUMENT, "triangle %u uses vertex %u, but there are only %u",
                     face, index, def.vertex_count);
            }
            faces[face][corner] = index;
        }
        if (flip) {
            std::swap(faces[face][1], faces[face][2]);
        }
    }
    return faces;
}

Vector<std::uint16_t> readSlots(const EarshotMeshDef& def) {
    if (def.face_materials == nullptr) {
        return {};
    }
    for (std::uint32_t face = 0; face < def.triangle_count; ++face) {
        if (def.face_materials[face] >= std::max(def.material_count, 1U)) {
            fail(EARSHOT_INVALID_ARGUMENT, "triangle %u uses material %u, but there are only %u",
                 face, unsigned{def.face_materials[face]}, def.material_count);
        }
    }
    return {def.face_materials, def.face_materials + def.triangle_count};
}

std::uint64_t createMesh(World& world, const EarshotMeshDef& def) {
    requireAtMost(def.triangle_count, limits::meshTriangles, "triangle_count");
    requireAtMost(def.material_count, limits::meshMaterials, "material_count");
    requireArray(def.materials, def.material_count, "materials");
    Vector<Vec3f> vertices = readVertices(world.host, def);
    Vector<Mesh::Face> faces = readFaces(def);
    return world.geometry.addMesh(std::move(vertices), std::move(faces), readSlots(def),
                                  {def.materials, def.materials + def.material_count});
}

std::span<const Vec3f> hostVerticesOf(const Conventions& host, MeshEntry& entry) {
    const std::span<const Vec3f> held = entry.mesh->vertices();
    if (!host.turnsMeshes()) {
        return held;
    }
    if (entry.hostVertices.empty()) {
        entry.hostVertices.resize(held.size());
        std::ranges::transform(held, entry.hostVertices.begin(),
                               [&](const Vec3f& point) { return host.hostMeshPoint(point); });
    }
    return entry.hostVertices;
}

} // namespace

EarshotStatus earshot_mesh_def_init(EarshotMeshDef* def, size_t size) {
    return initStruct(__func__, def, size, meshDefaults);
}

EarshotStatus earshot_mesh_create(EarshotWorld* world, const EarshotMeshDef* def,
                                  EarshotMesh* mesh) {
    return withWorld(__func__, world, [&](World& w) {
        required(mesh, "mesh");
        mesh->id = createMesh(w, readStruct(def, meshDefaults, "def"));
    });
}

EarshotStatus earshot_mesh_create_box(EarshotWorld* world, EarshotVec3 min, EarshotVec3 max,
                                      EarshotMesh* mesh) {
    return withWorld(__func__, world, [&](World& w) {
        required(mesh, "mesh");
        require(min.x <= max.x && min.y <= max.y && min.z <= max.z,
                "min is beyond max on some axis, or one of them is NaN");
        // Bits 0, 1 and 2 of a corner's index choose max over min along X, Y and Z.
        std::array<Vec3f, 8> corners{};
        for (unsigned corner = 0; corner < corners.size(); ++corner) {
            const Vec3 exact((corner & 1U) != 0 ? max.x : min.x, (corner & 2U) != 0 ? max.y : min.y,
                             (corner & 4U) != 0 ? max.z : min.z);
            corners[corner] = glm::clamp(exact, -anyFloat, anyFloat);
        }
        constexpr std::array<std::uint32_t, 36> indices{0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5,
                                                        0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3,
                                                        0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
        EarshotMeshDef def = meshDefaults;
        def.vertex_count = corners.size();
        def.vertices = &corners[0].x;
        def.triangle_count = indices.size() / 3;
        def.indices = indices.data();
        mesh->id = createMesh(w, def);
    });
}

EarshotStatus earshot_mesh_destroy(EarshotWorld* world, EarshotMesh mesh) {
    return withWorld(__func__, world, [&](World& w) { w.geometry.removeMesh(mesh.id); });
}

EarshotStatus earshot_object_get_mesh(const EarshotWorld* world, EarshotObject object,
                                      EarshotMeshDef* def) {
    return withWorld(__func__, world, [&](const World& w) {
        MeshEntry& entry = *w.geometry.objects().get(object.id).mesh;
        for (EarshotMaterial& material : entry.materials) {
            material.id = w.geometry.materials().find(material.id) != nullptr ? material.id : 0;
        }
        const Mesh& mesh = *entry.mesh;
        EarshotMeshDef filled = meshDefaults;
        filled.vertex_count = static_cast<std::uint32_t>(mesh.vertices().size());
        filled.vertices = reinterpret_cast<const float*>(hostVerticesOf(w.host, entry).data());
        filled.triangle_count = static_cast<std::uint32_t>(mesh.faces().size());
        filled.indices = reinterpret_cast<const std::uint32_t*>(mesh.faces().data());
        filled.face_materials = mesh.slots().empty() ? nullptr : mesh.slots().data();
        filled.material_count = static_cast<std::uint32_t>(entry.materials.size());
        filled.materials = entry.materials.data();
        writeStruct(def, filled, "def");
    });
}
