extends RefCounted
## Turns a player's properties, which follow Godot's, into the library's definition of a source.

# The library's EARSHOT_MODEL_*, EARSHOT_BEYOND_MAX_* and EARSHOT_OCCLUSION_*.
enum Model { INVERSE = 0, LINEAR = 1, EXPONENTIAL = 2, NONE = 4 }
enum BeyondMax { CONTINUE = 1, SILENCE = 2 }
enum Occlusion { IGNORE = 0, MULTI_RAY = 2 }

# Godot's resampler takes time in proportion to the pitch, on the audio thread.
const MAX_PITCH: float = 1000.0
# The power of distance by which each of Godot's attenuation models divides the gain.
const ROLLOFFS: Array[float] = [1.0, 2.0, log(10.0), INF]
# Metres. It stands for no maximum distance.
const FAR: float = 1e7
# Degrees over which a cone fades from its full level to its outer one.
const CONE_FADE: float = 30.0
const SPEED_OF_SOUND: float = 343.0
# The range of seconds for which a voice may delay its sound. Each second takes about 300 KB.
const MIN_DELAY: float = 1.0
const MAX_DELAY: float = 30.0


## A sound with routes and no reflections, that has `volume_db` at 1 m.
static func plain(volume_db: float, max_distance: float) -> Dictionary:
	return {
		"name": "",
		"gain": db_to_linear(volume_db),
		"priority": 1.0,
		"occlusion_mode": Occlusion.MULTI_RAY,
		"pathing": true,
		"reflections": false,
		"radius": 0.0,
		"diffraction_scale": 1.0,
		"wet_gain": 1.0,
		"model": Model.INVERSE,
		"rolloff": 1.0,
		"min_distance": _leave_room_to_fade(1.0, max_distance),
		"max_distance": max_distance if max_distance > 0.0 else FAR,
		"beyond_max": BeyondMax.SILENCE if max_distance > 0.0 else BeyondMax.CONTINUE,
		"cone_inner": 360.0,
		"cone_outer": 360.0,
		"cone_outer_gain": 1.0,
		"area": null,
	}


static func of_player(player: EarshotPlayer3D) -> Dictionary:
	var options: Dictionary = plain(0.0, player.max_distance)
	options["gain"] = gain_of(player)
	options["name"] = str(player.name)
	options["path"] = str(player.get_path())
	options["priority"] = player.propagation_priority
	options["radius"] = player.source_radius
	options["diffraction_scale"] = player.diffraction_scale
	options["wet_gain"] = db_to_linear(player.reverb_db)
	options["area"] = player._earshot_area()

	if player.propagation == EarshotPlayer3D.Propagation.DISTANCE:
		options["occlusion_mode"] = Occlusion.IGNORE
	options["pathing"] = player.propagation >= EarshotPlayer3D.Propagation.ROUTES
	options["reflections"] = player.propagation >= EarshotPlayer3D.Propagation.REFLECTIONS

	options["min_distance"] = min_distance_of(player)
	var rolloff: float = _rolloff_of(player)
	if rolloff == INF:
		options["model"] = Model.LINEAR if player.max_distance > 0.0 else Model.NONE
	elif rolloff != 1.0:
		options["model"] = Model.EXPONENTIAL
		options["rolloff"] = rolloff

	if player.emission_angle_enabled:
		options["cone_inner"] = 2.0 * player.emission_angle_degrees
		options["cone_outer"] = minf(2.0 * (player.emission_angle_degrees + CONE_FADE), 360.0)
		options["cone_outer_gain"] = db_to_linear(player.emission_angle_filter_attenuation_db)

	options["propagation_delay"] = player.doppler_tracking != 0
	options["max_delay"] = clampf(player.max_distance / SPEED_OF_SOUND, MIN_DELAY, MAX_DELAY)
	return options


## The gain within the minimum distance. Godot's fade to max_distance has begun by there.
static func gain_of(player: EarshotPlayer3D) -> float:
	var gain: float = db_to_linear(minf(player.volume_db, player.max_db))
	if player.max_distance > 0.0 and player is not EarshotAmbience3D:
		gain *= 1.0 - min_distance_of(player) / player.max_distance
	return gain


## The distance at which the level starts to fall. Godot caps the level at max_db, so a volume
## above that moves this distance outward.
static func min_distance_of(player: EarshotPlayer3D) -> float:
	var excess_db: float = maxf(player.volume_db - player.max_db, 0.0)
	var distance: float = player.unit_size * db_to_linear(excess_db / _rolloff_of(player))
	return _leave_room_to_fade(distance, player.max_distance)


static func _rolloff_of(player: EarshotPlayer3D) -> float:
	return ROLLOFFS[clampi(int(player.attenuation_model), 0, ROLLOFFS.size() - 1)]


static func _leave_room_to_fade(min_distance: float, max_distance: float) -> float:
	return minf(min_distance, 0.5 * (max_distance if max_distance > 0.0 else FAR))
