#include "scene/model.h"

namespace earshot::scene {

EarshotSettings defaultSettings() {
    EarshotSettings settings;
    earshot_settings_init(&settings, sizeof settings);
    settings.occlusion_max_distance = 500;
    settings.occlusion_max_sync_distance = 10;
    settings.full_obstruction_max_distance = 5;
    settings.path_max_length = 500;
    settings.surface_depth = 0.05F;
    return settings;
}

EarshotAttenuation attenuationOf(const Source& source) {
    const Attenuation& given = source.attenuation;
    EarshotAttenuation attenuation;
    earshot_attenuation_init(&attenuation, sizeof attenuation);
    attenuation.model = given.model;
    if (given.model == EARSHOT_MODEL_CURVE) {
        attenuation.point_count = static_cast<uint32_t>(given.points.size());
        attenuation.points = given.points.data();
    }
    const bool ignoresLimits =
        given.model == EARSHOT_MODEL_CURVE || given.model == EARSHOT_MODEL_NONE;
    if (!ignoresLimits) {
        attenuation.beyond_max = given.beyondMax;
        attenuation.min_distance = given.minDistance;
        attenuation.max_distance = given.maxDistance;
        attenuation.rolloff = given.rolloff;
    }
    attenuation.cone_inner = source.cone.inner;
    attenuation.cone_outer = source.cone.outer;
    attenuation.cone_outer_gain = source.cone.outerGain;
    return attenuation;
}

} // namespace earshot::scene
