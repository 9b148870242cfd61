#include "api/arguments.h"
#include "api/world_handle.h"

using namespace earshot::detail;

template <>
constexpr std::size_t
    earshot::detail::firstSize<EarshotEnvironmentDef> = offsetof(EarshotEnvironmentDef, priority);

namespace {

constexpr EarshotEnvironmentDef environmentDefaults = [] {
    EarshotEnvironmentDef def{};
    def.size = sizeof(def);
    def.decay_time = 1;
    return def;
}();

std::shared_ptr<const EnvironmentEntry> readEnvironment(const Conventions& host,
                                                        const EarshotEnvironmentDef* given) {
    const EarshotEnvironmentDef def = readStruct(given, environmentDefaults, "def");
    requireRange(def.decay_time, 0.05, 60, "decay_time");
    requireRange(def.priority, -limits::environmentPriority, limits::environmentPriority,
                 "priority");
    require(def.reserved == 0, "reserved must be 0");
    auto entry = makeShared<EnvironmentEntry>();
    entry->shape = readShape(host, def.shape, "shape");
    entry->decayTime = def.decay_time;
    entry->priority = def.priority;
    entry->name = readName(def.name);
    return entry;
}

} // namespace

EarshotStatus earshot_environment_def_init(EarshotEnvironmentDef* def, size_t size) {
    return initStruct(__func__, def, size, environmentDefaults);
}

EarshotStatus earshot_environment_create(EarshotWorld* world, const EarshotEnvironmentDef* def,
                                         EarshotEnvironment* environment) {
    return withWorld(__func__, world, [&](World& w) {
        required(environment, "environment");
        environment->id = w.environments.add(readEnvironment(w.host, def));
        w.environmentsChanged = true;
        world->watcher.tell(EARSHOT_SUBJECT_ENVIRONMENT, EARSHOT_CHANGE_CREATED, environment->id);
    });
}

EarshotStatus earshot_environment_set(EarshotWorld* world, EarshotEnvironment environment,
                                      const EarshotEnvironmentDef* def) {
    return withWorld(__func__, world, [&](World& w) {
        w.environments.get(environment.id) = readEnvironment(w.host, def);
        w.environmentsChanged = true;
        world->watcher.tell(EARSHOT_SUBJECT_ENVIRONMENT, EARSHOT_CHANGE_SET, environment.id);
    });
}

EarshotStatus earshot_environment_get(const EarshotWorld* world, EarshotEnvironment environment,
                                      EarshotEnvironmentDef* def) {
    return withWorld(__func__, world, [&](const World& w) {
        const EnvironmentEntry& held = *w.environments.get(environment.id);
        writeStruct(def,
                    {0, held.decayTime, held.description.of(held.shape, w.host), held.name.text(),
                     held.priority, 0},
                    "def");
    });
}

EarshotStatus earshot_environment_destroy(EarshotWorld* world, EarshotEnvironment environment) {
    return withWorld(__func__, world, [&](World& w) {
        w.environments.remove(environment.id);
        w.environmentsChanged = true;
        world->watcher.tell(EARSHOT_SUBJECT_ENVIRONMENT, EARSHOT_CHANGE_DESTROYED, environment.id);
    });
}

EarshotStatus earshot_environment_list(const EarshotWorld* world, EarshotEnvironment* ids,
                                       uint32_t capacity, uint32_t* count) {
    return withWorld(__func__, world,
                     [&](const World& w) { listIds(w.environments, ids, capacity, count); });
}
