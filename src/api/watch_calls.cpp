#include "api/world_handle.h"

using namespace earshot::detail;

void earshot::detail::Watcher::send(std::uint16_t subject, std::uint16_t kind, std::uint64_t id,
                                    double value, const Pose& pose) const {
    const EarshotVec3 position{pose.position.x, pose.position.y, pose.position.z};
    const EarshotChange change{subject, kind, id, value, {position, pose.rotation}};
    const Vec3 origin = host->exchangeOrigin(Vec3(0));
    watch(user, &change);
    host->exchangeOrigin(origin);
}

EarshotStatus earshot_private_watch(EarshotWorld* world, uint32_t release, EarshotWatchFn watch,
                                    void* user) {
    return withWorld("earshot_recorder_create", world, [&](World& w) {
        if (release != earshotWatchRelease) {
            fail(EARSHOT_INVALID_ARGUMENT,
                 "the scene library is release %u.%u and the main library is %s, but recording "
                 "needs both from one release",
                 release >> 16, release & 0xFFFF, earshot_version());
        }
        Watcher& watcher = world->watcher;
        if (watch != nullptr && watcher.watch != nullptr) {
            fail(EARSHOT_LIMIT_EXCEEDED, "this world already has a watcher, such as a recorder");
        }
        // Only the watcher's owner may remove it. A recorder that lost its watcher would not learn
        // that its world was destroyed.
        require(watcher.watch == nullptr || watcher.user == user,
                "the world's watcher was given another `user`");
        watcher = {watch, user, &w.host};
        if (watch == nullptr) {
            return;
        }
        const auto tellAll = [&](std::uint16_t subject, const auto& pool) {
            pool.forEach([&](std::uint64_t id, [[maybe_unused]] const auto& thing) {
                if constexpr (requires { thing.pose; }) {
                    watcher.tell(subject, EARSHOT_CHANGE_CREATED, id, thing.pose);
                } else {
                    watcher.tell(subject, EARSHOT_CHANGE_CREATED, id);
                }
            });
        };
        watcher.tell(EARSHOT_SUBJECT_WORLD, EARSHOT_CHANGE_CREATED, 0,
                     static_cast<double>(w.updateCount()));
        watcher.tell(EARSHOT_SUBJECT_SETTINGS, EARSHOT_CHANGE_CREATED, 0);
        watcher.tell(EARSHOT_SUBJECT_VOLUME, EARSHOT_CHANGE_CREATED, 0);
        tellAll(EARSHOT_SUBJECT_MATERIAL, w.geometry.materials());
        tellAll(EARSHOT_SUBJECT_OBJECT, w.geometry.objects());
        tellAll(EARSHOT_SUBJECT_ENVIRONMENT, w.environments);
        tellAll(EARSHOT_SUBJECT_LISTENER, w.listeners);
        tellAll(EARSHOT_SUBJECT_SOURCE, w.sources());
    });
}
