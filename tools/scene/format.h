// The scene format's keys and words. `extras` is allowed beside the keys of every section.
#pragma once

#include <array>
#include <string_view>

namespace earshot::scene::format {

template <typename... Texts> constexpr auto words(Texts... texts) {
    return std::array<std::string_view, sizeof...(texts)>{texts...};
}

constexpr int version = 1;

constexpr auto sceneKeys =
    words("$schema", "version", "duration", "rate", "settings", "surface_types", "materials",
          "objects", "volume", "environments", "listeners", "sources", "recording");
constexpr auto settingsKeys =
    words("occlusion_max_distance", "occlusion_max_sync_distance", "full_obstruction_max_distance",
          "smoothing_time", "path_interval", "path_max_length", "path_layers", "surface_depth",
          "diffraction_strength", "wet_rolloff", "air_absorption", "temperature", "humidity",
          "ray_budget", "search_budget", "echo_sources");
constexpr auto materialKeys = words("match", "preset", "obstruction", "transmission_loss",
                                    "absorption", "scattering", "thickness", "passable", "track");
constexpr auto objectKeys =
    words("name", "mesh", "units", "up_axis", "nodes", "exclude_nodes", "pivot", "box", "material",
          "obstruction", "layer", "door", "openness", "rays_only", "enabled", "scale", "position",
          "rotation", "keyframes", "track");
constexpr auto volumeKeys = words("min", "max", "voxel_size", "memory_budget");
constexpr auto environmentKeys =
    words("name", "box", "sphere", "polygon", "fade_distance", "decay_time", "priority", "track");
constexpr auto listenerKeys = words("name", "position", "rotation", "keyframes", "camera", "track");
constexpr auto cameraKeys = words("position", "rotation", "keyframes");
constexpr auto sourceKeys =
    words("name", "position", "rotation", "keyframes", "area", "radius", "playing", "gain",
          "wet_gain", "priority", "attenuation", "cone", "occlusion", "pathing", "reflections",
          "diffraction_scale", "sound", "loop", "propagation_delay", "track");
constexpr auto attenuationKeys =
    words("model", "min_distance", "max_distance", "rolloff", "beyond_max", "points");
constexpr auto coneKeys = words("inner", "outer", "outer_gain");
constexpr auto occlusionKeys =
    words("mode", "layers", "ignore", "max_hits", "probes", "sensitivity", "anchor");
constexpr auto areaKeys = words("box", "sphere", "polygon", "fade_distance", "outdoors");
constexpr auto boxKeys = words("min", "max");
constexpr auto sphereKeys = words("center", "radius");
constexpr auto polygonKeys = words("points", "bottom", "top");
constexpr auto objectKeyframeKeys =
    words("time", "position", "rotation", "teleport", "openness", "enabled");
constexpr auto sourceKeyframeKeys = words("time", "position", "rotation", "teleport", "playing");
constexpr auto listenerKeyframeKeys = words("time", "position", "rotation", "teleport");

// Each in the order of its constants in the API.
constexpr auto models = words("inverse", "linear", "exponential", "curve", "none");
constexpr auto beyondMax = words("hold", "continue", "silence");
constexpr auto occlusionModes = words("ignore", "single_ray", "multi_ray", "probes");
constexpr auto upAxes = words("y", "z");
constexpr auto subjects =
    words("settings", "volume", "material", "object", "environment", "listener", "source");
constexpr auto pathStatuses = words("off", "direct", "found", "unreachable", "too_long",
                                    "not_ready", "pending", "outside_volume", "in_solid");

constexpr auto units = words("m", "cm", "mm", "in", "ft");
constexpr std::array<double, units.size()> metresPerUnit{1, 0.01, 0.001, 0.0254, 0.3048};

constexpr auto builtInSounds = words("tone", "noise", "clicks", "melody", "rain");

} // namespace earshot::scene::format
