#include "api/arguments.h"
#include "api/world_handle.h"

using namespace earshot::detail;

namespace {

constexpr EarshotListenerDef listenerDefaults{sizeof(EarshotListenerDef), 0, noPose, noPose,
                                              nullptr};

void readListener(const Conventions& host, const EarshotListenerDef* given, Listener& listener) {
    const EarshotListenerDef def = readStruct(given, listenerDefaults, "def");
    const bool thirdPerson = readFlag(def.third_person, "third_person");
    const Pose pose = readPose(host, def.pose, "pose");
    const Pose camera = readPose(host, def.camera, "camera");
    listener.name = readName(def.name);
    listener.thirdPerson = thirdPerson;
    listener.pose = pose;
    listener.camera = camera;
}

} // namespace

EarshotStatus earshot_listener_def_init(EarshotListenerDef* def, size_t size) {
    return initStruct(__func__, def, size, listenerDefaults);
}

EarshotStatus earshot_listener_create(EarshotWorld* world, const EarshotListenerDef* def,
                                      EarshotListener* listener) {
    return withWorld(__func__, world, [&](World& w) {
        required(listener, "listener");
        Listener made;
        readListener(w.host, def, made);
        listener->id = w.listeners.add(std::move(made));
        world->watcher.tell(EARSHOT_SUBJECT_LISTENER, EARSHOT_CHANGE_CREATED, listener->id,
                            w.listeners.get(listener->id).pose);
    });
}

EarshotStatus earshot_listener_set(EarshotWorld* world, EarshotListener listener,
                                   const EarshotListenerDef* def) {
    return withWorld(__func__, world, [&](World& w) {
        Listener& held = w.listeners.get(listener.id);
        readListener(w.host, def, held);
        world->watcher.tell(EARSHOT_SUBJECT_LISTENER, EARSHOT_CHANGE_SET, listener.id, held.pose);
    });
}

EarshotStatus earshot_listener_get(const EarshotWorld* world, EarshotListener listener,
                                   EarshotListenerDef* def) {
    return withWorld(__func__, world, [&](const World& w) {
        const Listener& held = w.listeners.get(listener.id);
        writeStruct(def,
                    {0, held.thirdPerson ? 1 : 0, w.host.hostPose(held.pose),
                     w.host.hostPose(held.camera), held.name.text()},
                    "def");
    });
}

EarshotStatus earshot_listener_set_pose(EarshotWorld* world, EarshotListener listener,
                                        const EarshotPose* pose, uint32_t flags) {
    return withWorld(__func__, world, [&](World& w) {
        const bool jump = readTeleport(flags);
        Listener& held = w.listeners.get(listener.id);
        const Pose before =
            std::exchange(held.pose, readPose(w.host, required(pose, "pose"), "pose"));
        held.jumped = held.jumped || jump;
        if (jump || held.pose != before) {
            world->watcher.tell(EARSHOT_SUBJECT_LISTENER,
                                jump ? EARSHOT_CHANGE_TELEPORTED : EARSHOT_CHANGE_MOVED,
                                listener.id, held.pose);
        }
    });
}

EarshotStatus earshot_listener_destroy(EarshotWorld* world, EarshotListener listener) {
    return withWorld(__func__, world, [&](World& w) {
        w.listeners.remove(listener.id);
        world->watcher.tell(EARSHOT_SUBJECT_LISTENER, EARSHOT_CHANGE_DESTROYED, listener.id);
    });
}

EarshotStatus earshot_listener_list(const EarshotWorld* world, EarshotListener* ids,
                                    uint32_t capacity, uint32_t* count) {
    return withWorld(__func__, world,
                     [&](const World& w) { listIds(w.listeners, ids, capacity, count); });
}
