// Random calls on sources, listeners and environments.
#include <cmath>

#include "stress/operations.h"

earshot::Shape Operations::shape() {
    earshot::Shape made;
    made.kind = dice_.choice(3);
    made.min = made.center = place();
    made.radius = dice_.about(0, 3);
    made.max = {made.min.x + made.radius, made.min.y + 1, made.min.z + 2};
    made.top = dice_.about(0, 2);
    made.fade_distance = dice_.number(0, 9);
    made.point_count = 3 + dice_.below(4);
    corners_.resize(std::size_t{2} * made.point_count);
    for (std::size_t index = 0; index < corners_.size(); index += 2) {
        const EarshotVec3 corner = place();
        corners_[index] = corner.x;
        corners_[index + 1] = corner.z;
    }
    made.points = corners_.data();
    return made;
}

earshot::SourceDef Operations::sourceDef() {
    earshot::SourceDef def;
    def.pose = pose();
    def.pathing = dice_.oneIn(4) ? 0 : 1;
    def.reflections = workload_.reflections && dice_.oneIn(4) ? 1 : 0;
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

void Operations::changeSources() { put(sources_, sourceDef(), 24); }

void Operations::changeListeners() {
    earshot::ListenerDef def;
    def.pose = pose();
    def.camera = pose();
    def.third_person = dice_.choice(2);
    put(listeners_, def, 3);
}

void Operations::changeEnvironments() {
    area_ = shape();
    earshot::EnvironmentDef def;
    def.shape = &area_;
    def.decay_time = dice_.number(0.1, 4);
    def.priority = std::round(dice_.number(-1, 1));
    put(environments_, def, 6);
}

void Operations::moveSound() {
    const std::uint32_t flags = dice_.oneIn(16 * workload_.busyness) ? EARSHOT_MOVE_TELEPORT : 0;
    const std::uint32_t what = dice_.below(14 * workload_.busyness);
    if (what < 5) {
        const EarshotListener listener = pick(listeners_);
        world.setPose(listener, nudged(world.def(listener).pose), flags);
    } else if (what < 7) {
        const EarshotSource source = pick(sources_);
        world.setPlaying(source, !dice_.oneIn(3));
    } else {
        const EarshotSource source = pick(sources_);
        world.setPose(source, nudged(world.def(source).pose), flags);
    }
}
