#include "scene/random_game.h"

#include "scene/error.h"
#include "scene/support.h"

#include <cmath>

namespace earshot::test {

Heard heardIn(const EarshotResult& result) {
    Heard heard{result.occlusion, result.obstruction};
    heard.insert(heard.end(), std::begin(result.dry), std::end(result.dry));
    heard.insert(heard.end(), std::begin(result.wet), std::end(result.wet));
    heard.push_back(result.spread);
    return heard;
}

RandomGame::RandomGame(const GameRules& rules)
    : rules_(rules), world_(deterministicWorld(rules.unitsPerMetre, rules.up, rules.handedness)),
      toHost_(scene::Conversion::toWorld(world())), engine_(rules.seed) {}

double RandomGame::between(double low, double high) {
    return low + (high - low) * std::ldexp(static_cast<double>(engine_()), -32);
}

template <typename Item> Item& RandomGame::anyOf(std::vector<Item>& items) {
    return items[engine_() % items.size()];
}

template <typename Item> Item RandomGame::takeAny(std::vector<Item>& items) {
    std::swap(anyOf(items), items.back());
    Item taken = items.back();
    items.pop_back();
    return taken;
}

EarshotVec3 RandomGame::at(EarshotVec3 point) const {
    const EarshotVec3 host = toHost_.point(point);
    return {host.x - origin_.x, host.y - origin_.y, host.z - origin_.z};
}

// The rotation is not normalised, as the API allows.
EarshotPose RandomGame::anyPose() {
    return {at({between(-3.5, 3.5), between(0.5, 2), between(-2.5, 2.5)}),
            {share() - 0.5F, share() - 0.5F, share() - 0.5F, share()}};
}

EarshotPose RandomGame::near(EarshotPose pose) {
    const double step = 0.05 * rules_.unitsPerMetre;
    pose.position.x += between(-step, step);
    pose.position.y += between(-step, step);
    pose.position.z += between(-step, step);
    pose.rotation.y += 0.02F;
    return pose;
}

EarshotMesh RandomGame::box(EarshotVec3 min, EarshotVec3 max) {
    const scene::Box host = toHost_.box({min, max});
    EarshotMesh mesh{};
    scene::check(earshot_mesh_create_box(world(), host.min, host.max, &mesh));
    return mesh;
}

const EarshotShape* RandomGame::anyShape() {
    const EarshotVec3 centre = anyPose().position;
    const double reach = between(0.5, 1.5) * rules_.unitsPerMetre;
    const bool zUp = rules_.up == EARSHOT_UP_Z;
    const double across = zUp ? centre.y : centre.z, height = zUp ? centre.z : centre.y;
    shape_.kind = static_cast<int32_t>(engine_() % 3);
    shape_.min = shape_.center = centre;
    shape_.max = {centre.x + reach, centre.y + reach, centre.z + reach};
    shape_.radius = reach;
    corners_ = {centre.x, across, centre.x + reach, across, centre.x, across + reach};
    shape_.points = corners_.data();
    shape_.point_count = 3;
    shape_.bottom = height;
    shape_.top = height + reach;
    return &shape_;
}

void RandomGame::addMaterial() {
    MaterialDef def;
    def.obstruction = share();
    def.name = "wall"; // a game's names may repeat
    scene::check(earshot_material_create(world(), &def, &materials_.emplace_back()));
}

EarshotObject RandomGame::addObject(EarshotMesh mesh, EarshotPose pose, bool door) {
    ObjectDef def;
    def.mesh = mesh;
    def.material = anyOf(materials_);
    def.pose = pose;
    def.door = door ? 1 : 0;
    EarshotObject object{};
    scene::check(earshot_object_create(world(), &def, &object));
    scene::check(earshot_mesh_destroy(world(), mesh));
    return object;
}

void RandomGame::addListener() {
    auto& [id, name] = listeners_.emplace_back(Named<EarshotListener>{{}, nextName("ear")});
    ListenerDef def;
    def.pose = anyPose();
    def.third_person = chance(0.3) ? 1 : 0;
    def.camera = anyPose();
    def.name = name.c_str();
    scene::check(earshot_listener_create(world(), &def, &id));
}

void RandomGame::redefine(SourceDef& def) {
    def.occlusion_mode = static_cast<int32_t>(engine_() % 4);
    def.pathing = chance(0.7) ? 1 : 0;
    def.reflections = rules_.reflections && chance(0.5) ? 1 : 0;
    def.radius = chance(0.2) ? 0.5F * rules_.unitsPerMetre : 0;
    def.wet_gain = share();
    def.area = chance(0.15) ? anyShape() : nullptr;
    curve_ = {{{0, 1}, {20 * rules_.unitsPerMetre, 0.1F}}};
    attenuation_ = {};
    attenuation_.cone_inner = chance(0.5) ? 90 : 360;
    if (chance(0.3)) {
        attenuation_.model = EARSHOT_MODEL_CURVE;
        attenuation_.points = curve_.data();
        attenuation_.point_count = 2;
    }
    def.attenuation = &attenuation_;
    probes_ = {toHost_.point({0.3, 0, 0}), toHost_.point({0, 0.4, -0.2})};
    def.probes = probes_.data();
    def.probe_count = 2;
    def.anchored = chance(0.3) ? 1 : 0;
    def.anchor_pose = anyPose();
    def.anchor = !props_.empty() && chance(0.3) ? anyOf(props_) : EarshotObject{};
    def.ignore = props_.data();
    def.ignore_count = chance(0.3) ? static_cast<uint32_t>(props_.size()) : 0;
}

void RandomGame::addSource() {
    auto& [id, name] = sources_.emplace_back(Named<EarshotSource>{{}, nextName("sound")});
    SourceDef def;
    redefine(def);
    def.pose = anyPose();
    def.playing = chance(0.9) ? 1 : 0;
    def.name = name.c_str();
    scene::check(earshot_source_create(world(), &def, &id));
}

void RandomGame::buildLevel() {
    earshot::Volume volume;
    const scene::Box bounds = toHost_.box({{-5, -1, -4}, {5, 4, 4}});
    volume.bounded = 1;
    volume.min = bounds.min;
    volume.max = bounds.max;
    volume.voxel_size = 0.25F * rules_.unitsPerMetre;
    scene::check(earshot_world_set_volume(world(), &volume));
    for (int i = 0; i < 3; ++i) {
        addMaterial();
    }
    const EarshotPose still{{}, {0, 0, 0, 1}};
    addObject(box({-4, -0.2, -3}, {4, 0, 3}), still, false);
    addObject(box({-0.1, 0, -3}, {0.1, 3, -0.5}), still, false);
    door_ = addObject(box({-0.05, 0, -0.5}, {0.05, 3, 0.5}), still, true);

    // A wall of one sheet, whose two faces have materials of their own.
    std::vector<float> corners{0, 0, 0.5F, 0, 0, 3, 0, 3, 3, 0, 0, 0.5F, 0, 3, 3, 0, 3, 0.5F};
    toHost_.vertices(corners);
    const std::array<uint16_t, 2> faces{0, 1};
    MeshDef sheet;
    sheet.vertices = corners.data();
    sheet.vertex_count = 6;
    sheet.triangle_count = sheet.material_count = 2;
    sheet.face_materials = faces.data();
    sheet.materials = materials_.data();
    EarshotMesh mesh{};
    scene::check(earshot_mesh_create(world(), &sheet, &mesh));
    addObject(mesh, still, false);
    addListener();
    for (int i = 0; i < 4; ++i) {
        addSource();
    }
}

void RandomGame::changeLevel() {
    if (const float openness = share(); chance(0.2)) {
        scene::check(earshot_objects_set_openness(world(), &door_, 1, &openness, 0));
    }
    if (chance(0.03)) {
        MaterialDef def;
        def.obstruction = share();
        scene::check(earshot_material_set(world(), anyOf(materials_), &def));
    }
    if (chance(0.02)) {
        scene::check(earshot_material_destroy(world(), takeAny(materials_)));
        addMaterial();
    }
    if (chance(0.1)) {
        EnvironmentDef def;
        def.shape = anyShape();
        def.decay_time = 0.5F + share();
        if (environments_.size() < 2) {
            scene::check(earshot_environment_create(world(), &def, &environments_.emplace_back()));
        } else if (chance(0.5)) {
            scene::check(earshot_environment_set(world(), anyOf(environments_), &def));
        } else {
            scene::check(earshot_environment_destroy(world(), takeAny(environments_)));
        }
    }
}

void RandomGame::changeProps() {
    const auto anyCrate = [&] { return box({-0.3, -0.3, -0.3}, {0.3, between(0.2, 0.6), 0.3}); };
    if (props_.size() < 4 && chance(0.1)) {
        const EarshotMesh crate = anyCrate();
        props_.push_back(addObject(crate, anyPose(), false));
    }
    if (!props_.empty() && chance(0.05)) {
        scene::check(earshot_object_destroy(world(), takeAny(props_)));
    }
    for (const EarshotObject prop : props_) {
        ObjectDef def;
        scene::check(earshot_object_get(world(), prop, &def));
        def.pose = near(def.pose);
        if (chance(0.3)) {
            scene::check(earshot_objects_set_poses(world(), &prop, 1, &def.pose, 0));
        } else if (chance(0.05)) {
            def.mesh = chance(0.5) ? anyCrate() : def.mesh;
            def.enabled = chance(0.7) ? 1 : 0;
            def.scale.x = chance(0.5) ? -1.5 : 1;
            def.material = anyOf(materials_);
            def.obstruction = chance(0.5) ? share() : EARSHOT_DEFAULT;
            scene::check(earshot_object_set(world(), prop, &def));
        }
    }
}

void RandomGame::changeSources() {
    while (chance(sources_.size() < 8 ? 0.25 : 0)) {
        addSource();
    }
    while (sources_.size() > 2 && chance(0.15)) {
        scene::check(earshot_source_destroy(world(), takeAny(sources_).id));
    }
    for (const auto& [id, name] : sources_) {
        SourceDef def;
        scene::check(earshot_source_get(world(), id, &def));
        if (chance(0.4)) {
            const bool jumps = chance(0.05);
            const EarshotPose pose = jumps ? anyPose() : near(def.pose);
            scene::check(earshot_sources_set_poses(world(), &id, 1, &pose, 0, jumps ? 1 : 0));
        } else if (chance(0.2)) {
            def.gain = chance(0.8) ? share() : def.gain;
            def.pose = chance(0.5) ? near(def.pose) : def.pose;
            def.playing = chance(0.9) ? 1 : 0;
            if (chance(0.2)) {
                redefine(def);
            }
            scene::check(earshot_source_set(world(), id, &def));
        } else if (chance(0.05)) { // as a pool does, which may start one again in the same frame
            scene::check(earshot_sources_set_playing(world(), &id, 1, 0));
            scene::check(earshot_sources_set_playing(world(), &id, 1, chance(0.7) ? 1 : 0));
        }
    }
}

void RandomGame::changeListeners() {
    if (chance(0.04)) {
        listeners_.size() < 2
            ? addListener()
            : scene::check(earshot_listener_destroy(world(), takeAny(listeners_).id));
    }
    for (const auto& [id, name] : listeners_) {
        ListenerDef def;
        scene::check(earshot_listener_get(world(), id, &def));
        const bool jumps = chance(0.02);
        def.pose = jumps ? anyPose() : near(def.pose);
        if (!jumps && chance(0.3)) {
            def.third_person = chance(0.5) ? 1 : 0;
            def.camera = near(def.pose);
            scene::check(earshot_listener_set(world(), id, &def));
        } else {
            scene::check(earshot_listener_set_pose(world(), id, &def.pose, jumps ? 1 : 0));
        }
    }
}

void RandomGame::changeWorld() {
    if (chance(0.03)) {
        Settings settings;
        settings.smoothing_time = 0.2F * share();
        settings.ray_budget = chance(0.5) ? 6 : 0;
        settings.diffraction_strength = 0.5F + share();
        scene::check(earshot_world_set_settings(world(), &settings));
    }
    if (chance(0.005)) {
        earshot::Volume volume;
        scene::check(earshot_world_get_volume(world(), &volume));
        volume.voxel_size = (chance(0.5) ? 0.25F : 0.5F) * rules_.unitsPerMetre;
        scene::check(earshot_world_set_volume(world(), &volume));
    }
    if (chance(0.05) && rules_.shiftsOrigin) {
        const EarshotVec3 shift{between(-500, 500), between(-500, 500), between(-500, 500)};
        scene::check(earshot_world_shift_origin(world(), shift));
        origin_ = {origin_.x + shift.x, origin_.y + shift.y, origin_.z + shift.z};
    }
}

Hearing RandomGame::playFrame() {
    changeWorld();
    changeLevel();
    changeProps();
    changeSources();
    changeListeners();
    const double seconds = chance(0.05) ? 0 : chance(0.03) ? 0.3 : between(0.005, 0.04);
    scene::check(earshot_world_update(world(), seconds));
    Hearing hearing;
    for (const auto& listener : listeners_) {
        for (const auto& source : sources_) {
            EarshotResult result;
            scene::check(
                earshot_results_get(world(), listener.id, &source.id, 1, &result, sizeof result));
            hearing[listener.name + "," + source.name] = heardIn(result);
        }
    }
    return hearing;
}

} // namespace earshot::test
