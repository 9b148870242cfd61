extends RefCounted
## Keeps one output for each audio bus that a player has used, in the format of Godot's mix.
## Each bus has its own reverb, so its volume and effects act on all of a player's sound.

# The library's EARSHOT_OUTPUT_*.
enum Layout { STEREO = 1, BINAURAL = 2, SURROUND_5_1 = 4, SURROUND_7_1 = 5 }

const BusOutput := preload("bus_output.gd")
const Settings := preload("settings.gd")

# Seconds for which replaced outputs play on. The native side has faded them out by then.
const REPLACED_SECONDS: float = 1.0
# The longest wait for the audio thread when the game quits.
const CLOSING_MSEC: int = 250

var _native: EarshotNativeWorld
var _parent: Node
var _indices: Dictionary[StringName, int] = {}
var _outputs: Array[BusOutput] = []
var _replaced: Dictionary[BusOutput, float] = {}
var _format: Dictionary = {}
var _headphones: bool = false
var _max_voices: int = 0


func _init(native: EarshotNativeWorld, parent: Node) -> void:
	_native = native
	_parent = parent


func read_settings() -> void:
	_headphones = Settings.read("output/headphones")
	_max_voices = Settings.read("output/max_voices")
	_follow_format()


## The native side's number for a bus.
func index_of(bus: StringName) -> int:
	if AudioServer.get_bus_index(bus) < 0:
		bus = &"Master"
	if not _indices.has(bus):
		_indices[bus] = _outputs.size()
		_outputs.append(_open(_outputs.size(), bus))
	return _indices[bus]


func update(seconds: float) -> void:
	_follow_format()
	for output: BusOutput in _outputs:
		output.keep_playing()
	for output: BusOutput in _replaced.keys():
		_replaced[output] -= seconds
		if _replaced[output] <= 0.0:
			_replaced.erase(output)
			output.close()


func close(is_quitting: bool) -> void:
	var all: Array[BusOutput] = _outputs.duplicate()
	all.append_array(_replaced.keys())
	for output: BusOutput in all:
		output.close()
	if not is_quitting:
		return
	# Godot reports a playback that its audio thread still holds as leaked.
	var deadline: int = Time.get_ticks_msec() + CLOSING_MSEC
	for output: BusOutput in all:
		while not output.is_released() and Time.get_ticks_msec() < deadline:
			OS.delay_msec(1)
	# The playbacks outlive GDScript, so they must not keep a stream that has a script.
	AudioServer.lock()
	_native.release_streams()
	AudioServer.unlock()


# A change of device can change the rate and the loudspeakers, and Godot has no signal for that.
func _follow_format() -> void:
	var rate: int = roundi(AudioServer.get_mix_rate())
	var layout: Layout = _layout()
	if _format.values() == [rate, layout, _max_voices]:
		return
	_format = {"sample_rate": rate, "output": layout, "max_voices": _max_voices}
	for bus: StringName in _indices:
		var index: int = _indices[bus]
		_replaced[_outputs[index]] = REPLACED_SECONDS
		_outputs[index] = _open(index, bus)


func _layout() -> Layout:
	if _headphones:
		return Layout.BINAURAL
	match AudioServer.get_speaker_mode():
		AudioServer.SPEAKER_SURROUND_51:
			return Layout.SURROUND_5_1
		AudioServer.SPEAKER_SURROUND_71:
			return Layout.SURROUND_7_1
	return Layout.STEREO


func _open(index: int, bus: StringName) -> BusOutput:
	var playback: EarshotNativePlayback = EarshotNativePlayback.new()
	_native.open_bus(index, playback, _format)
	return BusOutput.new(_parent, playback, bus, _format["output"] >= Layout.SURROUND_5_1)
