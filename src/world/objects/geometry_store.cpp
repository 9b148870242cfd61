#include "world/objects/geometry_store.h"

#include "geometry/bvh/ray_device.h"

namespace earshot::detail {
namespace {

// A position that is converted to the host's units or origin and back is not exact, and that must
// not count as a move.
Pose withoutRounding(Pose pose, const Pose& before) {
    if (lengthSquared(pose.position - before.position) < 1e-14) {
        pose.position = before.position;
    }
    return pose;
}

} // namespace

GeometryStore::GeometryStore(Heap& heap, std::uint16_t worldTag)
    : device_(makeShared<RayDevice>(&heap)), materials_(worldTag, Kind::material),
      meshes_(worldTag, Kind::mesh), objects_(worldTag, Kind::object) {}

std::uint64_t GeometryStore::addMaterial(MaterialEntry entry) {
    const std::lock_guard lock(loading_);
    return materials_.add(std::move(entry));
}

void GeometryStore::setMaterial(std::uint64_t id, MaterialEntry entry) {
    MaterialEntry& held = materials_.get(id);
    if (held.material != entry.material) {
        noteUsersOf(id);
    }
    held = std::move(entry);
}

void GeometryStore::removeMaterial(std::uint64_t id) {
    const std::lock_guard lock(loading_);
    materials_.remove(id);
    noteUsersOf(id);
}

void GeometryStore::noteUsersOf(std::uint64_t material) {
    objects_.forEach([&](std::uint64_t id, Object& object) {
        const Vector<EarshotMaterial>& slots = object.mesh->materials;
        if (object.def.material.id == material ||
            std::ranges::find(slots, material, &EarshotMaterial::id) != slots.end()) {
            changes_.note(id, object.noted);
        }
    });
}

std::uint64_t GeometryStore::addMesh(Vector<Vec3f> vertices, Vector<Mesh::Face> faces,
                                     Vector<std::uint16_t> slots,
                                     Vector<EarshotMaterial> materials) {
    std::unique_lock lock(loading_);
    for (const EarshotMaterial material : materials) {
        if (material.id != 0) {
            materials_.get(material.id);
        }
    }
    lock.unlock();
    auto entry = makeShared<MeshEntry>();
    entry->mesh =
        makeShared<Mesh>(device_, std::move(vertices), std::move(faces), std::move(slots));
    entry->materials = std::move(materials);
    lock.lock();
    return meshes_.add(std::move(entry));
}

std::shared_ptr<MeshEntry> GeometryStore::mesh(std::uint64_t id) const {
    const std::lock_guard lock(loading_);
    return meshes_.get(id);
}

void GeometryStore::removeMesh(std::uint64_t id) {
    const std::lock_guard lock(loading_);
    meshes_.remove(id);
}

std::uint64_t GeometryStore::addObject(Object object) {
    changes_.makeRoom(objects_.count());
    const std::uint64_t id = objects_.add(std::move(object));
    changes_.note(id, objects_.get(id).noted);
    return id;
}

void GeometryStore::setObject(std::uint64_t id, Object object) {
    Object& held = objects_.get(id);
    object.pose = withoutRounding(object.pose, held.pose);
    object.noted = held.noted;
    held = std::move(object);
    changes_.note(id, held.noted);
}

bool GeometryStore::moveObject(std::uint64_t id, const Pose& pose) {
    Object& object = objects_.get(id);
    const Pose moved = withoutRounding(pose, object.pose);
    const bool changes = moved != object.pose;
    if (changes) {
        object.pose = moved;
        changes_.note(id, object.noted);
    }
    return changes;
}

bool GeometryStore::openObject(std::uint64_t id, float openness) {
    Object& object = objects_.get(id);
    const bool changes = object.def.openness != openness;
    if (changes) {
        object.def.openness = openness;
        changes_.note(id, object.noted);
    }
    return changes;
}

void GeometryStore::removeObject(std::uint64_t id) {
    changes_.note(id, objects_.get(id).noted);
    objects_.remove(id);
}

ObjectState GeometryStore::stateOf(const Object& object, const Conventions& host) const {
    const EarshotObjectDef& def = object.def;
    ObjectState state;
    state.mesh = object.mesh->mesh;
    state.linear = host.meshToWorld(object.pose.rotation, def.scale);
    state.position = object.pose.position;
    state.layerBit = 1U << def.layer;
    state.openness = def.openness;
    state.door = def.door != 0;
    state.raysOnly = def.rays_only != 0;

    const Vector<EarshotMaterial>& named = object.mesh->materials;
    const MaterialEntry* fallback = materials_.find(def.material.id);
    state.materials.resize(std::max<std::size_t>(named.size(), 1),
                           fallback != nullptr ? fallback->material : Material{});
    for (std::size_t slot = 0; slot < named.size(); ++slot) {
        if (const MaterialEntry* own = materials_.find(named[slot].id)) {
            state.materials[slot] = own->material;
        }
    }
    if (def.obstruction != EARSHOT_DEFAULT) {
        const Bands loss = lossFromObstruction(def.obstruction);
        for (Material& material : state.materials) {
            material.obstruction = def.obstruction;
            material.loss = loss;
            material.thickness = 0;
        }
    }
    return state;
}

bool GeometryStore::commit(const Conventions& host, double seconds) {
    bool changed = false;
    changes_.drain([&](std::uint64_t id) {
        Object* object = objects_.find(id);
        if (object != nullptr && object->def.enabled != 0) {
            builder_.set(untagged(id), stateOf(*object, host));
        } else {
            builder_.remove(untagged(id));
        }
        if (object != nullptr) {
            object->noted = false;
        }
        changed = true;
    });
    builder_.commit(seconds);
    return changed;
}

} // namespace earshot::detail
