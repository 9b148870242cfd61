// Random calls on materials, meshes and objects.
#include <array>
#include <cmath>

#include "stress/operations.h"

namespace {

// A floor, a roof and two walls of 4 x 2.4 x 3 m, and a partition across half of its width.
constexpr std::array<std::array<float, 12>, 5> cabinSheets{{
    {-2, 0, -1.5F, -2, 0, 1.5F, 2, 0, 1.5F, 2, 0, -1.5F},
    {-2, 2.4F, -1.5F, 2, 2.4F, -1.5F, 2, 2.4F, 1.5F, -2, 2.4F, 1.5F},
    {-2, 0, -1.5F, 2, 0, -1.5F, 2, 2.4F, -1.5F, -2, 2.4F, -1.5F},
    {-2, 0, 1.5F, -2, 2.4F, 1.5F, 2, 2.4F, 1.5F, 2, 0, 1.5F},
    {0, 0, -1.5F, 0, 2.4F, -1.5F, 0, 2.4F, 0.3F, 0, 0, 0.3F},
}};

} // namespace

void Operations::changeMaterials() {
    earshot::MaterialDef def;
    if (dice_.oneIn(2)) {
        def.obstruction = dice_.number(0, 1);
    } else {
        std::ranges::generate(def.transmission_loss, [&] { return dice_.number(0, 40); });
    }
    def.thickness = dice_.oneIn(2) ? dice_.number(0, 0.3) : 0;
    def.absorption[dice_.below(EARSHOT_BAND_COUNT)] = dice_.number(0, 1);
    def.scattering = dice_.number(0, 1);
    def.passable = dice_.oneIn(4) ? 1 : 0;
    put(materials_, def, 5);
}

void Operations::changeMeshes() {
    if (meshes_.size() >= 5) {
        remove(meshes_);
        return;
    }
    EarshotMesh mesh{};
    if (!dice_.oneIn(4)) {
        const EarshotVec3 half{dice_.about(0.3, 2), dice_.about(0.5, 2), dice_.about(0, 0.3)};
        earshot_mesh_create_box(world.get(), {-half.x, -half.y, -half.z}, half, &mesh);
    } else {
        earshot::MeshDef def;
        def.vertex_count = 3 + dice_.below(4);
        def.triangle_count = dice_.below(6);
        std::vector<float> vertices(std::size_t{3} * def.vertex_count);
        std::vector<std::uint32_t> indices(std::size_t{3} * def.triangle_count);
        std::vector<std::uint16_t> slots(def.triangle_count);
        const std::vector materials{pick(materials_), EarshotMaterial{}};
        std::ranges::generate(vertices, [&] { return dice_.number(-2, 2); });
        std::ranges::generate(indices, [&] {
            return dice_.oneIn(200) ? def.vertex_count : dice_.below(def.vertex_count);
        });
        std::ranges::generate(slots, [&] { return static_cast<std::uint16_t>(dice_.below(2)); });
        def.vertices = vertices.data();
        def.indices = indices.data();
        def.face_materials = slots.data();
        def.materials = materials.data();
        def.material_count = 2;
        def.flip_faces = dice_.choice(2);
        mesh = world.add(def);
    }
    if (mesh.id != 0) {
        meshes_.push_back(mesh);
    }
}

void Operations::changeObjects() {
    earshot::ObjectDef def;
    def.mesh = pick(meshes_);
    def.material = dice_.oneIn(2) ? pick(materials_) : EarshotMaterial{};
    def.pose = pose();
    if (dice_.oneIn(2)) {
        def.scale = {dice_.about(0.5, 1.5), 1, dice_.about(-1.5, -0.5)};
        def.layer = dice_.below(2);
        def.door = dice_.choice(2);
        def.rays_only = dice_.oneIn(4) ? 1 : 0;
        def.enabled = dice_.oneIn(8) ? 0 : 1;
        def.obstruction = dice_.oneIn(4) ? dice_.number(0, 1) : EARSHOT_DEFAULT;
    }
    if (workload_.solidsMove) {
        put(objects_, def, 8);
    } else if (dice_.oneIn(4)) {
        const EarshotObject object = pick(objects_);
        const earshot::ObjectDef before = world.def(object);
        def.pose = before.pose;
        def.scale = before.scale;
        def.door = before.door;
        world.set(object, def);
    } else {
        addOrRemove(objects_, def, 8);
    }
}

void Operations::moveObject() {
    const EarshotObject object = pick(objects_);
    const earshot::ObjectDef def = world.def(object);
    if (dice_.oneIn(2) && (workload_.solidsMove || def.door != 0)) {
        world.setPose(object, nudged(def.pose));
    } else {
        world.setOpenness(object, dice_.oneIn(3) ? 1 : dice_.number(0, 1));
    }
}

void Operations::addVehicle() {
    std::vector<float> vertices;
    for (const auto& sheet : cabinSheets) {
        for (const std::ptrdiff_t corner : {0, 1, 2, 0, 2, 3}) {
            vertices.insert(vertices.end(), sheet.begin() + 3 * corner,
                            sheet.begin() + 3 * corner + 3);
        }
    }
    earshot::MeshDef mesh;
    mesh.vertices = vertices.data();
    mesh.vertex_count = static_cast<std::uint32_t>(vertices.size() / 3);
    mesh.triangle_count = mesh.vertex_count / 3;
    earshot::ObjectDef def;
    def.mesh = world.add(mesh);
    vehicle_.object = world.add(def);
    world.destroy(def.mesh);
}

// It starts, stops or turns, or someone gets on or off.
void Operations::steerVehicle() {
    const EarshotVec3 seat{dice_.about(-1.9, 1.9), dice_.about(0.1, 2), dice_.about(-1.4, 1.4)};
    const std::uint32_t what = dice_.below(8);
    if (what < 2) {
        vehicle_.velocity = what == 0 ? EarshotVec3{} : dice_.point(8);
        vehicle_.turnRate = what == 0 ? 0 : dice_.about(-1, 1);
    } else if (what == 2) {
        vehicle_.position = place();
        vehicle_.sources.clear();
        vehicle_.listeners.clear();
    } else if (what == 3) {
        vehicle_.listeners.emplace_back(pick(listeners_), seat);
    } else {
        vehicle_.sources.emplace_back(pick(sources_), seat);
    }
}

void Operations::driveVehicle(double seconds) {
    EarshotVec3& at = vehicle_.position;
    const EarshotVec3& velocity = vehicle_.velocity;
    at = {at.x + velocity.x * seconds, at.y + velocity.y * seconds, at.z + velocity.z * seconds};
    vehicle_.heading += vehicle_.turnRate * seconds;
    if (!std::isfinite(at.x + at.y + at.z + vehicle_.heading)) {
        vehicle_ = {.object = vehicle_.object, .position = centre_, .sources{}, .listeners{}};
    }
    const double heading = vehicle_.heading;
    const EarshotQuat rotation{0, static_cast<float>(std::sin(heading / 2)), 0,
                               static_cast<float>(std::cos(heading / 2))};
    const auto aboard = [&](const EarshotVec3& seat) -> EarshotPose {
        return {{at.x + seat.x * std::cos(heading) + seat.z * std::sin(heading), at.y + seat.y,
                 at.z - seat.x * std::sin(heading) + seat.z * std::cos(heading)},
                rotation};
    };
    world.setPose(vehicle_.object, aboard({}));
    for (const auto& [source, seat] : vehicle_.sources) {
        world.setPose(source, aboard(seat));
    }
    for (const auto& [listener, seat] : vehicle_.listeners) {
        world.setPose(listener, aboard(seat));
    }
}
