extends Node3D
## What every suite has: a camera at the origin, ways to build a level, and the captured mix.
##
## Tests wait for a state or for a count of audio frames, never for the clock, so a busy machine
## only makes them slower.

const Recording := preload("recording.gd")
const Sounds := preload("sounds.gd")

# Seconds of audio that Godot's Dummy driver mixes at once, with room to spare.
const DRIVER_SECONDS: float = 0.2
const MOST_FRAMES_TO_WAIT: int = 1800

var camera: Camera3D = Camera3D.new()
var level: EarshotGeometry3D = EarshotGeometry3D.new()
var world: EarshotWorld
var complaints: Complaints = Complaints.new()

var _capture: AudioEffectCapture = AudioEffectCapture.new()
var _faults: PackedStringArray = []
var _checks: int = 0


func run(test: String) -> PackedStringArray:
	process_mode = Node.PROCESS_MODE_PAUSABLE
	OS.add_logger(complaints)
	_capture.buffer_length = 20.0
	AudioServer.add_bus_effect(0, _capture)
	add_child(camera)
	add_child(level)
	world = EarshotWorld.of(self)
	await call(test)
	while get_child_count() > 0:
		get_child(-1).free()
	await frames(2)
	AudioServer.remove_bus_effect(0, 0)
	OS.remove_logger(complaints)
	expect(_checks > 0, "the test checked nothing")
	return _faults + complaints.texts


func expect(holds: bool, what: String) -> void:
	_checks += 1
	if not holds:
		_faults.append(what)


func expect_near(actual: float, wanted: float, tolerance: float, what: String) -> void:
	expect(absf(actual - wanted) <= tolerance, "%s is %.4f, not %.4f" % [what, actual, wanted])


func expect_under(actual: float, most: float, what: String) -> void:
	expect(actual < most, "%s is %.4f, not under %.4f" % [what, actual, most])


## Any other error or warning fails the test.
func expect_complaint(words: String) -> void:
	var index: int = Array(complaints.texts).find_custom(
		func(text: String) -> bool: return words in text
	)
	expect(index >= 0, "nothing complained of '%s'" % words)
	if index >= 0:
		complaints.texts.remove_at(index)


func frames(count: int) -> void:
	for frame: int in count:
		await get_tree().process_frame


func until(condition: Callable, what: String) -> void:
	for frame: int in MOST_FRAMES_TO_WAIT:
		if condition.call():
			break
		await frames(1)
	expect(condition.call(), "it never happened that " + what)


## Waits until the level is mapped, and the player's result has stopped changing.
func settle(player: EarshotPlayer3D) -> void:
	await frames(2)
	await until(world.is_mapped, "the level was mapped")
	var steady: int = 0
	var last: EarshotHearing = player.get_hearing()
	while steady < 20:
		await frames(1)
		var now: EarshotHearing = player.get_hearing()
		var change: float = (
			absf(now.level_db - last.level_db) + absf(now.reverb_db - last.reverb_db)
		)
		steady = (
			steady + 1 if change < 0.01 and now.route_status != EarshotRoute.Status.PENDING else 0
		)
		last = now


## What the player settles on, as it comes out of the mix.
func listen(player: EarshotPlayer3D) -> Recording:
	await settle(player)
	await record(DRIVER_SECONDS)
	return await record(0.2)


## Records from now. `action` is done once the first frames are in, and `seconds` more follow it.
func record(seconds: float, action: Callable = Callable()) -> Recording:
	_capture.clear_buffer()
	if action:
		await _capture_more(0.05)
		await action.call()
		await frames(2)
	await _capture_more(seconds)
	var recording: Recording = Recording.new()
	recording.frames = _capture.get_buffer(_capture.get_frames_available())
	return recording


## Blocks the main thread, as loading does, until so much audio has been mixed.
func hold_frame(seconds: float) -> void:
	_capture.clear_buffer()
	while _capture.get_frames_available() < seconds * AudioServer.get_mix_rate():
		OS.delay_msec(5)


func _capture_more(seconds: float) -> void:
	var wanted: float = _capture.get_frames_available() + seconds * AudioServer.get_mix_rate()
	while _capture.get_frames_available() < wanted:
		await frames(1)


func add_player(
	at: Vector3, propagation: EarshotPlayer3D.Propagation, stream: AudioStream = null
) -> EarshotPlayer3D:
	var player: EarshotPlayer3D = EarshotPlayer3D.new()
	player.position = at
	player.propagation = propagation
	player.stream = stream if stream else Sounds.tone()
	player.autoplay = stream == null
	add_child(player)
	return player


func add_box(from: Vector3, to: Vector3, parent: Node = level) -> MeshInstance3D:
	var box: BoxMesh = BoxMesh.new()
	box.size = to - from
	var instance: MeshInstance3D = MeshInstance3D.new()
	instance.mesh = box
	instance.position = (from + to) / 2.0
	parent.add_child(instance)
	return instance


## Six slabs round that air.
func add_room(from: Vector3, to: Vector3) -> void:
	var wall: Vector3 = Vector3.ONE * 0.3
	for axis: int in 3:
		var low_end: Vector3 = to + wall
		low_end[axis] = from[axis]
		add_box(from - wall, low_end)
		var high_start: Vector3 = from - wall
		high_start[axis] = to[axis]
		add_box(high_start, to + wall)


## A material that is the same in every octave, at any depth.
static func flat_material(loss: float, absorption: float = 0.1) -> EarshotMaterial:
	var material: EarshotMaterial = EarshotMaterial.new()
	material.transmission_loss = [loss]
	material.absorption = [absorption]
	material.thickness = 0.0
	return material


## The level after so many metres in the open.
static func spreading(metres: float) -> float:
	return -20.0 * log(metres) / log(10.0)


class Complaints:
	extends Logger

	var texts: PackedStringArray = []

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		_error_type: int,
		_script_backtraces: Array[ScriptBacktrace]
	) -> void:
		texts.append(code + rationale)
