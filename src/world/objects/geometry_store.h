// The host's materials, meshes and objects. Changes wait here, and reach the level in commit().
#pragma once

#include <mutex>

#include <earshot/geometry.h>

#include "geometry/level_builder.h"
#include "world/objects/conventions.h"
#include "world/objects/name.h"
#include "world/objects/pool.h"

namespace earshot::detail {

struct MaterialEntry {
    EarshotMaterialDef def{}; // as given
    Material material;
    Name name;
};

struct MeshEntry {
    std::shared_ptr<const Mesh> mesh;
    Vector<EarshotMaterial> materials; // by slot
    Vector<Vec3f> hostVertices;        // made when a Z-up host first asks for them
};

struct Object {
    EarshotObjectDef def{}; // as given, but for its pose and name
    Pose pose;
    std::shared_ptr<MeshEntry> mesh;
    Name name;
    bool noted = false;
};

class GeometryStore {
public:
    GeometryStore(Heap& heap, std::uint16_t worldTag);

    const Pool<MaterialEntry>& materials() const { return materials_; }
    std::uint64_t addMaterial(MaterialEntry entry);
    void setMaterial(std::uint64_t id, MaterialEntry entry);
    void removeMaterial(std::uint64_t id);

    // A loading thread may call this at any time.
    std::uint64_t addMesh(Vector<Vec3f> vertices, Vector<Mesh::Face> faces,
                          Vector<std::uint16_t> slots, Vector<EarshotMaterial> materials);
    std::shared_ptr<MeshEntry> mesh(std::uint64_t id) const;
    void removeMesh(std::uint64_t id);

    const Pool<Object>& objects() const { return objects_; }
    std::uint64_t addObject(Object object);
    void setObject(std::uint64_t id, Object object);
    // These two return whether anything changed.
    bool moveObject(std::uint64_t id, const Pose& pose);
    bool openObject(std::uint64_t id, float openness);
    void removeObject(std::uint64_t id);

    // Applies the waiting changes to the level. Returns whether any object had changed.
    bool commit(const Conventions& host, double seconds);
    const std::shared_ptr<const Level>& level() const { return builder_.level(); }

private:
    void noteUsersOf(std::uint64_t material);
    ObjectState stateOf(const Object& object, const Conventions& host) const;

    // Lock this to use meshes_, or to add to or remove from materials_, which addMesh() reads.
    mutable std::mutex loading_;
    std::shared_ptr<RayDevice> device_;
    Pool<MaterialEntry> materials_;
    Pool<std::shared_ptr<MeshEntry>> meshes_;
    Pool<Object> objects_;
    ChangeList changes_;
    LevelBuilder builder_;
};

} // namespace earshot::detail
