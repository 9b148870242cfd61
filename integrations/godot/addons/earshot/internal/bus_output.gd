extends RefCounted
## Plays one renderer's output into one of Godot's audio buses.
##
## Godot's streams are stereo. For surround sound the output therefore goes through a bus of its
## own, where an effect writes each pair of loudspeakers.

var _parent: Node
var _playback: EarshotNativePlayback
var _bus: StringName
var _surround_bus: StringName  # empty for stereo
var _player: AudioStreamPlayer = AudioStreamPlayer.new()
var _mixes_when_closed: int = -1


func _init(
	parent: Node, playback: EarshotNativePlayback, bus: StringName, is_surround: bool
) -> void:
	_parent = parent
	_playback = playback
	_bus = bus
	if is_surround:
		# An instance id is negative for a RefCounted, so only its low bits go in the name.
		_surround_bus = "_Earshot %x" % (playback.get_instance_id() & 0xFFFFFFFFFF)
	var stream: OutputStream = OutputStream.new()
	stream.playback = playback
	_player.stream = stream
	_player.playback_type = AudioServer.PLAYBACK_TYPE_STREAM
	_player.bus = _surround_bus if is_surround else bus


## Called in every update, before any sound can start.
func keep_playing() -> void:
	if _surround_bus:
		_keep_surround_bus()
	if not _player.is_inside_tree():
		_parent.add_child(_player, false, Node.INTERNAL_MODE_BACK)
		_player.play()
	elif _player.stream_paused:  # as the editor leaves it, after suspending a paused game
		_player.stream_paused = false


func close() -> void:
	AudioServer.lock()
	if _player.has_stream_playback():
		_player.stop()
		_mixes_when_closed = _playback.get_mix_count()
	AudioServer.unlock()
	_player.queue_free()
	if _surround_bus and AudioServer.get_bus_index(_surround_bus) >= 0:
		AudioServer.remove_bus(AudioServer.get_bus_index(_surround_bus))


## Godot mixes a stopped playback once more, to fade it out, and then lets it go.
func is_released() -> bool:
	return _playback.get_mix_count() != _mixes_when_closed


func _keep_surround_bus() -> void:
	# A new bus layout drops every bus that it does not list.
	if AudioServer.get_bus_index(_surround_bus) < 0:
		_add_surround_bus()
	# Soloing a bus silences those that send to it.
	var index: int = AudioServer.get_bus_index(_surround_bus)
	var is_solo: bool = AudioServer.is_bus_solo(maxi(AudioServer.get_bus_index(_bus), 0))
	if AudioServer.is_bus_solo(index) != is_solo:
		AudioServer.set_bus_solo(index, is_solo)


func _add_surround_bus() -> void:
	var effect: SurroundEffect = SurroundEffect.new()
	effect.playback = _playback
	# It goes last, since a bus can send only to those before it.
	var index: int = AudioServer.bus_count
	AudioServer.add_bus()
	AudioServer.set_bus_name(index, _surround_bus)
	AudioServer.set_bus_send(index, _bus)
	AudioServer.add_bus_effect(index, effect)


class OutputStream:
	extends AudioStream

	var playback: EarshotNativePlayback

	func _instantiate_playback() -> AudioStreamPlayback:
		return playback


class SurroundEffect:
	extends AudioEffect

	var playback: EarshotNativePlayback

	func _instantiate() -> AudioEffectInstance:
		var instance: EarshotNativeEffect = EarshotNativeEffect.new()
		instance.attach(playback)
		return instance
