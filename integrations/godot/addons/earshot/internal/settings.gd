extends RefCounted
## The project settings under earshot/. A game may change any of them while it runs.

# Each has its default, and its range if it is a number.
const ALL: Dictionary[String, Array] = {
	"output/headphones": [false],
	"output/reverb_db": [0.0, -80.0, 24.0],
	"output/max_voices": [512, 1, 65536],
	"propagation/max_distance": [500.0, 1.0, 100000.0],
	"propagation/air_absorption": [true],
	"propagation/diffraction_strength": [1.0, 0.0, 4.0],
	"propagation/smoothing_time": [0.1, 0.0, 2.0],
	"propagation/surface_depth": [0.5, 0.0, 2.0],
	"budget/voxel_size": [0.2, 0.02, 10.0],
	"budget/memory_megabytes": [256, 1, 1048576],
	"budget/players_with_echoes": [32, 0, 4096],
	"budget/rays_per_frame": [0, 0, 1000000],
	"budget/searches_per_frame": [0, 0, 100000],
}
const PREFIX: String = "earshot/"


## A setting's value. One that is out of range, or of the wrong type, gives an error and the default.
static func read(key: String) -> Variant:
	var known: Array = ALL[key]
	if not ProjectSettings.has_setting(PREFIX + key):
		return known[0]
	var value: Variant = ProjectSettings.get_setting_with_override(PREFIX + key)
	if known[0] is bool:
		if value is bool:
			return value
		push_error("Earshot: the setting %s must be true or false." % (PREFIX + key))
	else:
		if (value is int or value is float) and value >= known[1] and value <= known[2]:
			return type_convert(value, typeof(known[0]))
		push_error(
			"Earshot: the setting %s must be from %s to %s." % [PREFIX + key, known[1], known[2]]
		)
	return known[0]


static func world_options() -> Dictionary:
	return {
		"reverb_gain": db_to_linear(read("output/reverb_db")),
		"occlusion_max_distance": read("propagation/max_distance"),
		"path_max_length": read("propagation/max_distance"),
		"air_absorption": read("propagation/air_absorption"),
		"diffraction_strength": read("propagation/diffraction_strength"),
		"smoothing_time": read("propagation/smoothing_time"),
		"surface_depth": read("propagation/surface_depth"),
		"voxel_size": read("budget/voxel_size"),
		"memory_budget": read("budget/memory_megabytes"),
		"echo_sources": read("budget/players_with_echoes"),
		"ray_budget": read("budget/rays_per_frame"),
		"search_budget": read("budget/searches_per_frame"),
	}


## Shows them in the editor. Only those that differ from their defaults are saved.
static func register() -> void:
	for key: String in ALL:
		var path: String = PREFIX + key
		var known: Array = ALL[key]
		if not ProjectSettings.has_setting(path):
			ProjectSettings.set_setting(path, known[0])
		ProjectSettings.set_initial_value(path, known[0])
		ProjectSettings.set_as_basic(path, true)
		var info: Dictionary = {"name": path, "type": typeof(known[0])}
		if known.size() > 1:
			info["hint"] = PROPERTY_HINT_RANGE
			var step: String = "1" if known[0] is int else "0.01"
			info["hint_string"] = "%s,%s,%s" % [known[1], known[2], step]
		ProjectSettings.add_property_info(info)
