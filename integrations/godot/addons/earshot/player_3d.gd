@tool
@icon("icons/player.svg")
class_name EarshotPlayer3D
extends Node3D
## Plays a sound at a place in the level, through walls, round corners and with the rooms' reverb.
##
## It stands in for [AudioStreamPlayer3D]. The level is whatever lies below an [EarshotGeometry3D].
## A stereo stream is mixed down to mono.

## Emitted when a sound reaches its end. Its echoes and reverb ring on, even if the node is freed.
signal finished

enum Propagation {
	DISTANCE,  ## The level is ignored.
	OCCLUSION,  ## Walls muffle the sound.
	ROUTES,  ## It also finds its way round corners and through doorways.
	REFLECTIONS,  ## It also has the echoes and reverb that the level's surfaces give it.
}

# Godot's own constants, so that a script written for AudioStreamPlayer3D can use them unqualified.
const ATTENUATION_INVERSE_DISTANCE := AudioStreamPlayer3D.ATTENUATION_INVERSE_DISTANCE
const ATTENUATION_INVERSE_SQUARE_DISTANCE := AudioStreamPlayer3D.ATTENUATION_INVERSE_SQUARE_DISTANCE
const ATTENUATION_LOGARITHMIC := AudioStreamPlayer3D.ATTENUATION_LOGARITHMIC
const ATTENUATION_DISABLED := AudioStreamPlayer3D.ATTENUATION_DISABLED
const DOPPLER_TRACKING_DISABLED := AudioStreamPlayer3D.DOPPLER_TRACKING_DISABLED
const DOPPLER_TRACKING_IDLE_STEP := AudioStreamPlayer3D.DOPPLER_TRACKING_IDLE_STEP
const DOPPLER_TRACKING_PHYSICS_STEP := AudioStreamPlayer3D.DOPPLER_TRACKING_PHYSICS_STEP

const _PlayerOwner := preload("internal/player_owner.gd")
const _SourceOptions := preload("internal/source_options.gd")
const _Warnings := preload("internal/warnings.gd")

## The sound to play. Changing it stops the player.
@export var stream: AudioStream:
	set = set_stream
## The level at [member unit_size], with nothing in the way.
@export_range(-80, 80, 0.001, "suffix:dB") var volume_db: float = 0.0:
	set = set_volume_db
## The most that the direct sound can reach. A [member volume_db] above it carries further instead.
@export_range(-24, 6, 0.001, "suffix:dB") var max_db: float = 3.0:
	set(value):
		max_db = value
		_earshot_apply_volume()
## Scales the stream's pitch and tempo.
@export_range(0.01, 4, 0.01, "or_greater") var pitch_scale: float = 1.0:
	set = set_pitch_scale
## Whether a sound is playing. In the editor it plays with no propagation.
@export_custom(PROPERTY_HINT_ONESHOT, "", PROPERTY_USAGE_EDITOR) var playing: bool:
	set(value):
		set_playing(value)
	get:
		return is_playing()
## Plays when the node enters the tree.
@export var autoplay: bool = false
## Holds the sounds that are playing. They are also held while the node cannot process, which does
## not change this.
@export var stream_paused: bool = false:
	set = set_stream_paused
## How many sounds it plays at once. One more cuts the oldest short.
@export_range(1, 16, 1, "or_greater") var max_polyphony: int = 1
## The audio bus for the sound and its reverb. One that does not exist stands for Master.
@export var bus: StringName = &"Master":
	set = set_bus

@export_group("Distance")
## How the level falls with the distance that the sound travels.
@export var attenuation_model: AudioStreamPlayer3D.AttenuationModel = ATTENUATION_INVERSE_DISTANCE:
	set(value):
		attenuation_model = value
		_earshot_apply_options()
## The distance at which the level starts to fall. Reverb grows with it, so keep it near 1 indoors.
@export_range(0.1, 100, 0.01, "or_greater", "suffix:m") var unit_size: float = 1.0:
	set(value):
		unit_size = value
		_earshot_apply_options()
## The distance at which the sound has faded to silence, or 0 for none.
@export_range(0, 4096, 0.01, "or_greater", "suffix:m") var max_distance: float = 0.0:
	set(value):
		max_distance = value
		_earshot_apply_options()
## Delays the sound by its travel time, which also shifts its pitch. Both steps do the same.
## It holds from the next sound.
@export var doppler_tracking: AudioStreamPlayer3D.DopplerTracking = DOPPLER_TRACKING_DISABLED:
	set(value):
		doppler_tracking = value
		_earshot_apply_options()

@export_group("Propagation")
## How much of the level's effect is worked out. Each step includes those before it, and costs more.
@export var propagation: Propagation = Propagation.REFLECTIONS:
	set(value):
		propagation = value
		_earshot_apply_options()
## The size of what makes the sound. A large source is hidden gradually, and sounds wide when near.
@export_range(0, 20, 0.01, "or_greater", "suffix:m") var source_radius: float = 0.0:
	set(value):
		source_radius = value
		_earshot_apply_options()
## Raises or lowers this player's echoes and reverb.
@export_range(-80, 24, 0.1, "suffix:dB") var reverb_db: float = 0.0:
	set(value):
		reverb_db = value
		_earshot_apply_options()
## Scales the decibels that the sound loses in bending round a corner.
@export_range(0, 4, 0.01) var diffraction_scale: float = 1.0:
	set(value):
		diffraction_scale = value
		_earshot_apply_options()
## Loud sounds get the most work. This weighs the player's loudness in that choice.
@export_range(0.01, 100, 0.01, "exp") var propagation_priority: float = 1.0:
	set(value):
		propagation_priority = value
		_earshot_apply_options()

@export_group("Emission Angle", "emission_angle_")
## Makes the sound loudest along the node's -Z axis.
@export_custom(PROPERTY_HINT_GROUP_ENABLE, "") var emission_angle_enabled: bool = false:
	set(value):
		emission_angle_enabled = value
		_earshot_apply_options()
## The angle from that axis within which the sound has its full level.
@export_range(0.1, 90, 0.1, "degrees") var emission_angle_degrees: float = 45.0:
	set(value):
		emission_angle_degrees = value
		_earshot_apply_options()
## The level behind the player. It is reached 30 degrees outside [member emission_angle_degrees].
@export_range(-80, 0, 0.1, "suffix:dB") var emission_angle_filter_attenuation_db: float = -12.0:
	set(value):
		emission_angle_filter_attenuation_db = value
		_earshot_apply_options()

## [member volume_db] as a gain.
var volume_linear: float:
	set(value):
		volume_db = linear_to_db(value)
	get:
		return db_to_linear(volume_db)

# A game's script may extend this one, so private names carry a prefix, and the work is done in
# _notification, which Godot calls for every script in the chain.
var _earshot_world: EarshotWorld
var _earshot_native: EarshotNativeWorld  # null in the editor, and until it first enters the tree
var _earshot_id: int = 0
var _earshot_owner: _PlayerOwner
var _earshot_preview: AudioStreamPlayer


func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		return
	match what:
		NOTIFICATION_ENTER_WORLD:
			_earshot_join_world()
		NOTIFICATION_ENTER_TREE:
			if autoplay:
				play()
		NOTIFICATION_PAUSED, NOTIFICATION_UNPAUSED:
			_earshot_apply_pause()
		NOTIFICATION_EXIT_WORLD:
			if _earshot_native:
				_earshot_native.player_set_paused(_earshot_id, true)


func _validate_property(property: Dictionary) -> void:
	if property.name == "bus":
		var names: PackedStringArray = []
		for index: int in AudioServer.bus_count:
			names.append(AudioServer.get_bus_name(index))
		property.hint = PROPERTY_HINT_ENUM
		property.hint_string = ",".join(names)


func _get_configuration_warnings() -> PackedStringArray:
	return _Warnings.of_player(self)


## Starts a sound, so many seconds into the stream.
func play(from_position: float = 0.0) -> void:
	if stream == null:
		return
	if not is_inside_tree():
		push_error("Earshot: %s can only play inside the scene tree." % name)
		return
	stream_paused = false
	if Engine.is_editor_hint():
		_earshot_play_preview(from_position)
		return
	if _earshot_native == null:  # its script was set while it was in the tree
		_earshot_join_world()
	var playback: AudioStreamPlayback = stream.instantiate_playback()
	if playback == null:
		push_error("Earshot: the stream of %s cannot be played." % get_path())
		return
	playback.start(from_position)
	var polyphony: int = 1 if stream.is_monophonic() else maxi(max_polyphony, 1)
	_earshot_apply_bus()
	_earshot_native.player_play(_earshot_id, stream, playback, polyphony)


## Plays from another place in the stream, if a sound is playing.
func seek(to_position: float) -> void:
	if is_playing():
		stop()
		play(to_position)


## Fades out all its sounds, with no [signal finished]. Their echoes and reverb ring on.
func stop() -> void:
	if _earshot_preview:
		_earshot_preview.stop()
	if _earshot_native:
		_earshot_native.player_stop(_earshot_id)


## The seconds into the stream of the newest sound, or 0 with none.
func get_playback_position() -> float:
	var playback: AudioStreamPlayback = get_stream_playback()
	return playback.get_playback_position() if playback else 0.0


## The playback of the newest sound, or null. A generator or an interactive stream is driven by it.
func get_stream_playback() -> AudioStreamPlayback:
	return _earshot_native.player_get_playback(_earshot_id) if _earshot_native else null


## Whether a sound is playing or paused.
func has_stream_playback() -> bool:
	return get_stream_playback() != null


## What the listener heard of this player in the last frame. It is silence unless a sound plays.
func get_hearing() -> EarshotHearing:
	if _earshot_native == null:
		return EarshotHearing.new()
	return EarshotHearing._from(_earshot_native.player_get_result(_earshot_id))


## Always a stream. An [AnimationPlayer]'s audio tracks ask for this.
func get_playback_type() -> AudioServer.PlaybackType:
	return AudioServer.PLAYBACK_TYPE_STREAM


func set_stream(value: AudioStream) -> void:
	stop()
	stream = value
	update_configuration_warnings()


func get_stream() -> AudioStream:
	return stream


func set_volume_db(value: float) -> void:
	volume_db = value
	_earshot_apply_volume()


func get_volume_db() -> float:
	return volume_db


func set_pitch_scale(value: float) -> void:
	if not (value > 0.0 and value <= _SourceOptions.MAX_PITCH):
		push_error(
			"Earshot: pitch_scale must be above 0, and at most %d." % _SourceOptions.MAX_PITCH
		)
		return
	pitch_scale = value
	if _earshot_native:
		_earshot_native.player_set_pitch(_earshot_id, value)


func get_pitch_scale() -> float:
	return pitch_scale


func set_playing(value: bool) -> void:
	if value:
		play()
	else:
		stop()


func is_playing() -> bool:
	if _earshot_preview:
		return _earshot_preview.playing
	return has_stream_playback() and not _earshot_is_held()


func set_stream_paused(value: bool) -> void:
	stream_paused = value
	_earshot_apply_pause()


func get_stream_paused() -> bool:
	return stream_paused


func set_bus(value: StringName) -> void:
	bus = value
	_earshot_apply_bus()
	update_configuration_warnings()


func get_bus() -> StringName:
	return bus


# The region that an ambience fills, as SourceOptions takes it.
func _earshot_area() -> Variant:
	return null


func _earshot_finish() -> void:
	finished.emit()


func _earshot_join_world() -> void:
	var world: EarshotWorld = EarshotWorld.of(self)
	if world._native != _earshot_native:
		var playback: AudioStreamPlayback = get_stream_playback()
		_earshot_world = world
		_earshot_native = world._native
		_earshot_id = _earshot_native.player_create(self)
		_earshot_owner = _PlayerOwner.new(_earshot_native, _earshot_id)
		_earshot_native.player_set_pitch(_earshot_id, pitch_scale)
		_earshot_apply_bus()  # now, as a bus's first use takes milliseconds
		if playback:
			_earshot_native.player_play(_earshot_id, stream, playback, 1)
	_earshot_apply_options()
	_earshot_apply_pause()


func _earshot_is_held() -> bool:
	return stream_paused or not is_inside_tree() or not can_process()


func _earshot_apply_pause() -> void:
	if _earshot_native:
		_earshot_native.player_set_paused(_earshot_id, _earshot_is_held())


func _earshot_apply_bus() -> void:
	if is_instance_valid(_earshot_world):
		_earshot_native.player_set_bus(_earshot_id, _earshot_world._buses.index_of(bus))


# Games fade volumes in every frame, so this does less than _earshot_apply_options.
func _earshot_apply_volume() -> void:
	if _earshot_native:
		var gain: float = _SourceOptions.gain_of(self)
		_earshot_native.player_set_volume(_earshot_id, gain, _SourceOptions.min_distance_of(self))
	else:
		update_gizmos()


func _earshot_apply_options() -> void:
	if Engine.is_editor_hint():
		update_gizmos()
		update_configuration_warnings()
	elif _earshot_native and is_inside_tree():
		_earshot_native.player_configure(_earshot_id, _SourceOptions.of_player(self))


func _earshot_play_preview(from_position: float) -> void:
	if _earshot_preview == null:
		_earshot_preview = AudioStreamPlayer.new()
		add_child(_earshot_preview, false, INTERNAL_MODE_BACK)
	_earshot_preview.stream = stream
	_earshot_preview.volume_db = minf(volume_db, max_db)
	_earshot_preview.pitch_scale = pitch_scale
	_earshot_preview.bus = bus
	_earshot_preview.play(from_position)
