#include "stress/operations.h"

#include <algorithm>
#include <cmath>

namespace {

constexpr double reach = 5;

} // namespace

Operations::Operations(Dice& dice, const EarshotWorldDef& def) : world(def), dice_(dice) {
    listeners.push_back(world.addListener({0, 0, 0}));
}

template <class Id> Id Operations::pick(const std::vector<Id>& ids) {
    if (ids.empty() || dice_.oneIn(40)) {
        return {dead_};
    }
    return ids[dice_.below(static_cast<std::uint32_t>(ids.size()))];
}

template <class Id> void Operations::remove(std::vector<Id>& ids) {
    const Id id = pick(ids);
    const bool held = std::erase_if(ids, [&](Id other) { return other.id == id.id; }) > 0;
    expect(world.destroy(id) == held, "only what is alive can be destroyed");
    dead_ = id.id;
}

template <class Id, class Def>
void Operations::put(std::vector<Id>& ids, const Def& def, std::size_t most) {
    if (dice_.oneIn(4)) {
        world.set(pick(ids), def);
    } else if (ids.size() >= most || dice_.oneIn(4)) {
        remove(ids);
    } else if (const Id id = world.add(def); id.id != 0) {
        ids.push_back(id);
    }
}

EarshotPose Operations::nudged(EarshotPose pose) {
    const EarshotVec3 step = dice_.point(0.1);
    pose.position = {pose.position.x + step.x, pose.position.y + step.y, pose.position.z + step.z};
    return dice_.oneIn(8) ? dice_.pose(reach) : pose;
}

earshot::Shape Operations::shape() {
    earshot::Shape made;
    made.kind = dice_.choice(3);
    made.min = made.center = dice_.point(reach);
    made.radius = dice_.about(0, 3);
    made.max = {made.min.x + made.radius, made.min.y + 1, made.min.z + 2};
    made.top = dice_.about(0, 2);
    made.fade_distance = dice_.number(0, 9);
    made.point_count = 3 + dice_.below(4);
    corners_.resize(std::size_t{2} * made.point_count);
    std::generate(corners_.begin(), corners_.end(), [&] { return dice_.about(-reach, reach); });
    made.points = corners_.data();
    return made;
}

earshot::SourceDef Operations::sourceDef() {
    earshot::SourceDef def;
    def.pose = dice_.pose(reach);
    def.pathing = dice_.oneIn(4) ? 0 : 1;
    def.reflections = dice_.oneIn(3) ? dice_.choice(2) : 0;
    def.occlusion_mode = dice_.choice(4);
    if (dice_.oneIn(2)) {
        return def;
    }
    def.gain = dice_.number(0, 2);
    def.priority = dice_.number(0.1, 10);
    def.radius = dice_.oneIn(3) ? dice_.number(0, 3) : 0;
    def.diffraction_scale = dice_.number(0, 2);
    def.wet_gain = dice_.number(0, 2);
    def.max_hits = dice_.below(3);
    def.layers = dice_.oneIn(4) ? 1 : EARSHOT_ALL_LAYERS;
    def.sensitivity = dice_.number(-1, 1);
    probes_.resize(dice_.below(4));
    std::generate(probes_.begin(), probes_.end(), [&] { return dice_.point(1); });
    def.probes = probes_.data();
    def.probe_count = static_cast<std::uint32_t>(probes_.size());
    def.anchor = dice_.oneIn(4) ? pick(objects_) : EarshotObject{};
    ignored_ = pick(objects_);
    def.ignore = &ignored_;
    def.ignore_count = dice_.oneIn(4) ? 1 : 0;

    curve_ = {{dice_.number(0, 2), dice_.number(0, 1)}, {dice_.number(3, 9), dice_.number(0, 1)}};
    attenuation_.model = dice_.choice(5);
    attenuation_.beyond_max = dice_.choice(3);
    attenuation_.min_distance = dice_.number(0.1, 2);
    attenuation_.max_distance = dice_.number(2, 30);
    attenuation_.rolloff = dice_.number(0, 2);
    attenuation_.cone_inner = dice_.number(0, 360);
    attenuation_.points = curve_.data();
    attenuation_.point_count = 2;
    def.attenuation = &attenuation_;
    if (dice_.oneIn(4)) {
        area_ = shape();
        def.area = &area_;
        def.outdoors = dice_.choice(2);
    }
    return def;
}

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
    def.pose = dice_.pose(reach);
    if (dice_.oneIn(2)) {
        def.scale = {dice_.about(0.5, 1.5), 1, dice_.about(-1.5, -0.5)};
        def.layer = dice_.below(2);
        def.door = dice_.choice(2);
        def.rays_only = dice_.oneIn(4) ? 1 : 0;
        def.enabled = dice_.oneIn(8) ? 0 : 1;
        def.obstruction = dice_.oneIn(4) ? dice_.number(0, 1) : EARSHOT_DEFAULT;
    }
    put(objects_, def, 8);
}

void Operations::changeListeners() {
    earshot::ListenerDef def;
    def.pose = dice_.pose(reach);
    def.camera = dice_.pose(reach);
    def.third_person = dice_.choice(2);
    put(listeners, def, 3);
}

void Operations::changeEnvironments() {
    area_ = shape();
    earshot::EnvironmentDef def;
    def.shape = &area_;
    def.decay_time = dice_.number(0.1, 4);
    def.priority = std::round(dice_.number(-1, 1));
    put(environments_, def, 6);
}

void Operations::changeSettings() {
    if (dice_.oneIn(8)) {
        world.shiftOrigin(dice_.point(0.5));
    } else if (dice_.oneIn(8)) {
        earshot::Volume volume;
        volume.bounded = dice_.choice(2);
        volume.min = {dice_.about(-9, -4), -4, -9};
        volume.max = {9, dice_.about(1, 4), 9};
        volume.voxel_size = dice_.number(0.2, 0.5);
        volume.memory_budget = 1 + dice_.below(16);
        world.set(volume);
    } else {
        earshot::Settings settings;
        settings.occlusion_max_distance = dice_.number(5, 50);
        settings.occlusion_max_sync_distance = dice_.number(0, 10);
        settings.full_obstruction_max_distance = dice_.number(0, 10);
        settings.smoothing_time = dice_.oneIn(2) ? 0 : dice_.number(0, 0.15);
        settings.path_interval = dice_.number(0, 0.4);
        settings.path_max_length = dice_.number(5, 50);
        settings.path_layers = dice_.oneIn(4) ? 1 : EARSHOT_ALL_LAYERS;
        settings.diffraction_strength = dice_.number(0, 2);
        settings.surface_depth = dice_.oneIn(2) ? EARSHOT_DEFAULT : dice_.number(0, 0.5);
        settings.wet_rolloff = dice_.number(0, 2);
        settings.humidity = dice_.number(0, 100);
        settings.ray_budget = dice_.oneIn(3) ? dice_.below(30) : 0;
        settings.search_budget = dice_.oneIn(3) ? dice_.below(4) : 0;
        settings.echo_sources = dice_.oneIn(2) ? dice_.below(4) : 32;
        world.set(settings);
    }
}

void Operations::moveSomething() {
    const std::uint32_t flags = dice_.oneIn(16) ? EARSHOT_MOVE_TELEPORT : 0;
    const std::uint32_t what = dice_.below(16);
    if (what < 7) {
        const EarshotSource source = pick(sources);
        world.setPose(source, nudged(world.def(source).pose), flags);
    } else if (what < 12) {
        const EarshotListener listener = pick(listeners);
        world.setPose(listener, nudged(world.def(listener).pose), flags);
    } else if (what < 13) {
        const EarshotObject object = pick(objects_);
        world.setPose(object, nudged(world.def(object).pose));
    } else if (what < 14) {
        const EarshotObject object = pick(objects_);
        world.setOpenness(object, dice_.oneIn(3) ? 1 : dice_.number(0, 1));
    } else {
        const EarshotSource source = pick(sources);
        world.setPlaying(source, !dice_.oneIn(3));
    }
}

void Operations::query() {
    const std::vector ends{dice_.point(reach), dice_.point(reach)};
    const std::uint32_t what = dice_.below(6);
    if (what == 0) {
        check(world.findPath(ends[0], ends[1]));
    } else if (what == 1) {
        std::vector<EarshotResult> heard(2);
        if (world.hear(sourceDef(), ends.data(), 2, heard.data())) {
            check(heard[0]);
            check(heard[1]);
        }
    } else if (what == 2) {
        expect(std::isfinite(world.surroundings(pick(listeners)).decay_time), "a finite decay");
    } else if (what == 3) {
        check(world.poll(pick(queries_)));
    } else if (queries_.size() < 3) {
        queries_.push_back(world.requestPath(ends[0], ends[1]));
    } else {
        world.cancel(queries_.front());
        queries_.erase(queries_.begin());
    }
}

void Operations::queryHearing() {
    if (hearQueries_.empty() || (hearQueries_.size() < 3 && dice_.oneIn(3))) {
        std::vector<EarshotVec3> ears(dice_.below(4));
        std::ranges::generate(ears, [&] { return dice_.point(reach); });
        const auto count = static_cast<std::uint32_t>(ears.size());
        const EarshotHearQuery asked = world.requestHear(sourceDef(), ears.data(), count);
        if (asked.id != 0) {
            hearQueries_.push_back(asked);
            earCounts_[asked.id] = count;
        }
        return;
    }
    const EarshotHearQuery asked = pick(hearQueries_);
    const bool alive = earCounts_.contains(asked.id);
    if (dice_.oneIn(3)) {
        expect(world.cancelHear(asked) == alive, "only a live query can be cancelled");
        std::erase_if(hearQueries_, [&](EarshotHearQuery other) { return other.id == asked.id; });
        earCounts_.erase(asked.id);
        dead_ = asked.id;
        return;
    }
    const std::uint32_t count = alive && !dice_.oneIn(8) ? earCounts_[asked.id] : dice_.below(4);
    std::vector<EarshotResult> heard(count);
    const bool done = world.pollHear(asked, heard.data(), count);
    expect(!done || (alive && count == earCounts_[asked.id]), "an answer is for all its ears");
    for (const EarshotResult& result : heard) {
        if (done) {
            check(result);
        } else {
            expect(result.size == 0, "no result is written until the answer is in");
        }
    }
}

void Operations::read() {
    const EarshotListener listener = pick(listeners);
    results.resize(sources.size());
    if (!world.results(listener, sources.data(), static_cast<std::uint32_t>(sources.size()),
                       results.data())) {
        results.clear();
    }
    for (const EarshotResult& result : results) {
        check(result);
    }
    check(world.path(listener, pick(sources)));
}

void Operations::furnish() {
    changeMeshes();
    for (int count = 0; count < 2; ++count) {
        changeObjects();
        put(sources, sourceDef(), 24);
    }
}

void Operations::step() {
    const std::uint32_t roll = dice_.below(64);
    if (roll < 14) {
        world.update(dice_.about(0, 0.05));
    } else if (roll < 22) {
        read();
    } else if (roll < 24) {
        queryHearing();
    } else if (roll < 44) {
        moveSomething();
    } else if (roll < 53) {
        put(sources, sourceDef(), 24);
    } else if (roll < 57) {
        changeObjects();
    } else if (roll < 58) {
        changeMeshes();
    } else if (roll < 59) {
        changeMaterials();
    } else if (roll < 60) {
        changeListeners();
    } else if (roll < 61) {
        changeEnvironments();
    } else if (roll < 62) {
        changeSettings();
    } else {
        query();
    }
    expect(world.takeStatus() != EARSHOT_INTERNAL_ERROR, earshot_last_error());
}
