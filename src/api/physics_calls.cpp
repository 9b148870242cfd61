#include <earshot/physics.h>

#include "api/arguments.h"
#include "api/world_handle.h"

using namespace earshot::detail;

namespace {

constexpr EarshotPhysics physicsDefaults{sizeof(EarshotPhysics), 0, nullptr, nullptr};
constexpr EarshotPhysicsHit hitDefaults{
    sizeof(EarshotPhysicsHit), 0, {0}, EARSHOT_DEFAULT, 0, 0, 0};

HostHit readHit(const World& world, const EarshotPhysicsHit& hit) {
    requireStructSize(hit.size, firstSize<EarshotPhysicsHit>, "a hit");
    requireRange(hit.distance, 0, anyFloat, "a hit's distance");
    requireRange(hit.depth, 0, anyFloat, "a hit's depth");
    require(hit.reserved == 0, "a hit's reserved must be 0");
    Material material;
    if (hit.obstruction != EARSHOT_DEFAULT) {
        requireRange(hit.obstruction, 0, 1, "a hit's obstruction");
        material.obstruction = hit.obstruction;
        material.loss = lossFromObstruction(hit.obstruction);
    } else if (hit.material.id != 0) {
        material = world.geometry.materials().get(hit.material.id).material;
    }
    return {
        hit.ray, hit.distance, material.obstruction,
        gainsAtDepth(sheetGains(material), material.thickness, world.host.shortMetres(hit.depth))};
}

} // namespace

EarshotStatus earshot_physics_init(EarshotPhysics* physics, size_t size) {
    return initStruct(__func__, physics, size, physicsDefaults);
}

EarshotStatus earshot_physics_hit_init(EarshotPhysicsHit* hit, size_t size) {
    return initStruct(__func__, hit, size, hitDefaults);
}

EarshotStatus earshot_world_set_physics(EarshotWorld* world, const EarshotPhysics* physics) {
    return withWorld(__func__, world, [&](World& w) {
        const EarshotPhysics def = readStruct(physics, physicsDefaults, "physics");
        require(def.reserved == 0, "reserved must be 0");
        w.physics().set(def.cast, def.user);
    });
}

EarshotStatus earshot_physics_answer(EarshotWorld* world, uint64_t batch,
                                     const EarshotPhysicsHit* hits, uint32_t count, size_t stride) {
    return withWorld(__func__, world, [&](World& w) {
        const GivenStructs given(hits, count, stride, "hits");
        Vector<HostHit>& read = w.physics().hitBuffer();
        read.clear();
        for (std::uint32_t index = 0; index < count; ++index) {
            EarshotPhysicsHit hit = hitDefaults;
            given.read(index, hit);
            read.push_back(readHit(w, hit));
        }
        w.physics().answer(batch, read);
    });
}
