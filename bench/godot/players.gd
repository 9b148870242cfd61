extends SceneTree
## What the add-on costs beside the library, with many players in a block of rooms.
## usage: godot --headless --script players.gd -- [PLAYERS [PROPS]]

const ROOMS: int = 6  # along each side
const ROOM: float = 6.0  # metres
const WARM_UP_SECONDS: float = 2.0
const SECONDS: float = 8.0
const MOVING_SHARE: float = 0.25

var _dice: RandomNumberGenerator = RandomNumberGenerator.new()
var _camera: Camera3D = Camera3D.new()
var _movers: Dictionary[EarshotPlayer3D, Vector3] = {}
var _time: float = 0.0


func _initialize() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	var players: int = arguments[0].to_int() if arguments.size() > 0 else 256
	var props: int = arguments[1].to_int() if arguments.size() > 1 else 500
	Engine.max_fps = 60
	ProjectSettings.set_setting("earshot/output/max_voices", 2 * players)
	_dice.seed = 1
	root.add_child(_camera)
	root.add_child(_make_level(props))
	var sound: AudioStreamWAV = _make_noise()
	for index: int in players:
		var player: EarshotPlayer3D = EarshotPlayer3D.new()
		player.position = _place_in_a_room(1.5)
		player.stream = sound
		player.autoplay = true
		root.add_child(player)
		if index < players * MOVING_SHARE:
			_movers[player] = player.position
	await process_frame
	await _measure(EarshotWorld.of(_camera), "%d players, %d props" % [players, props])
	quit()


# The listener walks through a row of doorways.
func _process(delta: float) -> bool:
	_time += delta
	_camera.position = Vector3(ROOM * ROOMS / 2.0 + 12.0 * sin(_time / 8.0), 1.7, 2.5 * ROOM)
	for player: EarshotPlayer3D in _movers:
		player.position = _movers[player] + 0.5 * Vector3(cos(_time), 0, sin(_time))
	return false


func _measure(world: EarshotWorld, title: String) -> void:
	while not world.is_mapped():
		await process_frame
	await create_timer(WARM_UP_SECONDS).timeout
	var before: Dictionary = world.get_stats()
	var first_frame: int = Engine.get_process_frames()
	var start: int = Time.get_ticks_msec()
	await create_timer(SECONDS).timeout
	var after: Dictionary = world.get_stats()
	var frames: int = Engine.get_process_frames() - first_frame
	var seconds: float = (Time.get_ticks_msec() - start) / 1000.0
	var spent: Callable = func(key: String) -> float: return 1000.0 * (after[key] - before[key])

	var update: float = spent.call("update_library_seconds")
	var audio: float = spent.call("audio_library_seconds")
	var decoding: float = spent.call("audio_decoding_seconds")
	print("| %s | library | add-on | share |\n|---|---:|---:|---:|" % title)
	_row("a frame", update / frames, (spent.call("update_seconds") - update) / frames)
	_row(
		"a second of audio",
		audio / seconds,
		(spent.call("audio_seconds") - audio - decoding) / seconds
	)
	print("Godot decodes a second of their streams in %.1f ms." % (decoding / seconds))
	var latencies: Array = [after["motion_latency_frames"], after["change_latency_seconds"]]
	print("A still node is seen to move within %d frames, and to change within %.2f s." % latencies)


static func _row(what: String, library: float, addon: float) -> void:
	print("| %s | %.3f ms | %.3f ms | %.2f |" % [what, library, addon, addon / library])


func _make_level(props: int) -> EarshotGeometry3D:
	var level: EarshotGeometry3D = EarshotGeometry3D.new()
	var side: float = ROOM * ROOMS
	var cube: BoxMesh = BoxMesh.new()
	for y: float in [-0.1, 3.1]:
		_add_box(level, cube, Vector3(side / 2.0, y, side / 2.0), Vector3(side, 0.2, side))
	# Walls cross at each corner, which leaves a doorway in the middle of each side.
	for x: int in ROOMS + 1:
		for z: int in ROOMS + 1:
			var corner: Vector3 = Vector3(x * ROOM, 1.5, z * ROOM)
			_add_box(level, cube, corner, Vector3(ROOM - 1.2, 3, 0.2))
			_add_box(level, cube, corner, Vector3(0.2, 3, ROOM - 1.2))
	for index: int in props:
		_add_box(level, cube, _place_in_a_room(0.1), Vector3.ONE * 0.2)
	return level


static func _add_box(level: Node, cube: BoxMesh, at: Vector3, size: Vector3) -> void:
	var box: MeshInstance3D = MeshInstance3D.new()
	box.mesh = cube
	box.position = at
	box.scale = size
	level.add_child(box)


func _place_in_a_room(height: float) -> Vector3:
	var room: Vector3 = Vector3(_dice.randi() % ROOMS, 0, _dice.randi() % ROOMS) * ROOM
	return room + Vector3(_dice.randf_range(1, ROOM - 1), height, _dice.randf_range(1, ROOM - 1))


func _make_noise() -> AudioStreamWAV:
	var frames: int = 44100
	var data: PackedByteArray = []
	data.resize(2 * frames)
	for index: int in frames:
		data.encode_s16(2 * index, _dice.randi_range(-1000, 1000))
	var stream: AudioStreamWAV = AudioStreamWAV.new()
	stream.format = AudioStreamWAV.FORMAT_16_BITS
	stream.data = data
	stream.loop_mode = AudioStreamWAV.LOOP_FORWARD
	stream.loop_end = frames - 1
	return stream
