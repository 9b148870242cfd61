#include "api/arguments.h"
#include "api/world_handle.h"

using namespace earshot::detail;

namespace {

constexpr EarshotObjectDef objectDefaults = [] {
    EarshotObjectDef def{};
    def.size = sizeof(def);
    def.pose = noPose;
    def.scale = {1, 1, 1};
    def.obstruction = EARSHOT_DEFAULT;
    def.enabled = 1;
    return def;
}();

// `held` is the object being set, if any. It may keep its mesh even if that mesh's id was
// destroyed.
Object readObject(const World& world, const EarshotObjectDef* given, const Object* held) {
    Object object;
    object.def = readStruct(given, objectDefaults, "def");
    const EarshotObjectDef& def = object.def;
    requireRange(def.layer, 0, 31, "layer");
    requireRange(def.openness, 0, 1, "openness");
    if (def.obstruction != EARSHOT_DEFAULT) {
        requireRange(def.obstruction, 0, 1, "obstruction");
    }
    readFlag(def.door, "door");
    readFlag(def.rays_only, "rays_only");
    readFlag(def.enabled, "enabled");
    require(def.reserved == 0, "reserved must be 0");
    const Vec3 scale = glm::abs(world.host.meshScale(def.scale));
    for (const double factor : {scale.x, scale.y, scale.z}) {
        requireRange(factor, 1 / limits::scale, limits::scale, "scale, its sign aside,");
    }
    object.pose = readPose(world.host, def.pose, "pose");
    if (def.material.id != 0) {
        world.geometry.materials().get(def.material.id);
    }
    const bool keepsMesh = held != nullptr && held->def.mesh.id == def.mesh.id;
    object.mesh = keepsMesh ? held->mesh : world.geometry.mesh(def.mesh.id);
    if (const Bounds& bounds = object.mesh->mesh->bounds(); !bounds.empty()) {
        const Vec3 reach = glm::max(glm::abs(bounds.min), glm::abs(bounds.max)) * scale;
        requireRange(world.host.metres(glm::length(reach)), 0, limits::coordinate,
                     "the scaled mesh's reach from its own origin, in metres,");
    }
    object.name = readName(def.name);
    return object;
}

} // namespace

EarshotStatus earshot_object_def_init(EarshotObjectDef* def, size_t size) {
    return initStruct(__func__, def, size, objectDefaults);
}

EarshotStatus earshot_object_create(EarshotWorld* world, const EarshotObjectDef* def,
                                    EarshotObject* object) {
    return withWorld(__func__, world, [&](World& w) {
        required(object, "object");
        object->id = w.geometry.addObject(readObject(w, def, nullptr));
        world->watcher.tell(EARSHOT_SUBJECT_OBJECT, EARSHOT_CHANGE_CREATED, object->id,
                            w.geometry.objects().get(object->id).pose);
    });
}

EarshotStatus earshot_object_set(EarshotWorld* world, EarshotObject object,
                                 const EarshotObjectDef* def) {
    return withWorld(__func__, world, [&](World& w) {
        const Object& held = w.geometry.objects().get(object.id);
        Object next = readObject(w, def, &held);
        if (next.mesh != held.mesh) {
            world->watcher.tell(EARSHOT_SUBJECT_OBJECT, EARSHOT_CHANGE_LOSING_MESH, object.id);
        }
        w.geometry.setObject(object.id, std::move(next));
        world->watcher.tell(EARSHOT_SUBJECT_OBJECT, EARSHOT_CHANGE_SET, object.id, held.pose);
    });
}

EarshotStatus earshot_object_get(const EarshotWorld* world, EarshotObject object,
                                 EarshotObjectDef* def) {
    return withWorld(__func__, world, [&](const World& w) {
        const Object& held = w.geometry.objects().get(object.id);
        EarshotObjectDef filled = held.def;
        filled.pose = w.host.hostPose(held.pose);
        filled.name = held.name.text();
        if (w.geometry.materials().find(filled.material.id) == nullptr) {
            filled.material = {};
        }
        writeStruct(def, filled, "def");
    });
}

EarshotStatus earshot_object_destroy(EarshotWorld* world, EarshotObject object) {
    return withWorld(__func__, world, [&](World& w) {
        w.geometry.objects().get(object.id);
        world->watcher.tell(EARSHOT_SUBJECT_OBJECT, EARSHOT_CHANGE_LOSING_MESH, object.id);
        w.geometry.removeObject(object.id);
        world->watcher.tell(EARSHOT_SUBJECT_OBJECT, EARSHOT_CHANGE_DESTROYED, object.id);
    });
}

EarshotStatus earshot_object_list(const EarshotWorld* world, EarshotObject* ids, uint32_t capacity,
                                  uint32_t* count) {
    return withWorld(__func__, world,
                     [&](const World& w) { listIds(w.geometry.objects(), ids, capacity, count); });
}

EarshotStatus earshot_objects_set_poses(EarshotWorld* world, const EarshotObject* objects,
                                        uint32_t count, const EarshotPose* poses, size_t stride) {
    return withWorld(__func__, world, [&](World& w) {
        requireIds(w.geometry.objects(), objects, count, "objects");
        forCheckedPoses(w.host, poses, count, stride, [&](std::uint32_t index, const Pose& pose) {
            const std::uint64_t id = objects[index].id;
            if (w.geometry.moveObject(id, pose)) {
                world->watcher.tell(EARSHOT_SUBJECT_OBJECT, EARSHOT_CHANGE_MOVED, id,
                                    w.geometry.objects().get(id).pose);
            }
        });
    });
}

EarshotStatus earshot_objects_set_openness(EarshotWorld* world, const EarshotObject* objects,
                                           uint32_t count, const float* openness, size_t stride) {
    return withWorld(__func__, world, [&](World& w) {
        requireIds(w.geometry.objects(), objects, count, "objects");
        const Strided<float> values(openness, count, stride, "openness");
        for (std::uint32_t index = 0; index < count; ++index) {
            requireRange(values[index], 0, 1, "openness");
        }
        for (std::uint32_t index = 0; index < count; ++index) {
            if (w.geometry.openObject(objects[index].id, values[index])) {
                world->watcher.tell(EARSHOT_SUBJECT_OBJECT, EARSHOT_CHANGE_OPENNESS,
                                    objects[index].id, values[index]);
            }
        }
    });
}
