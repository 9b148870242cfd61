class_name EarshotWorld
extends Node
## Updates the sound of one [World3D] in every frame, and answers questions about it.
##
## Do not add one to a scene. It is made when first needed, and [method of] finds it.

signal _updated

const _Buses := preload("internal/buses.gd")
const _Level := preload("internal/level.gd")
const _Listeners := preload("internal/listeners.gd")
const _Settings := preload("internal/settings.gd")
const _SourceOptions := preload("internal/source_options.gd")

const _META: StringName = &"_earshot_world"
const _LAST_TO_PROCESS: int = 0x7FFFFFFF
# The longest that a query waits for the level to be mapped. After that, hearing has no routes.
const _MAPPING_WAIT_MSEC: int = 2000

var _native: EarshotNativeWorld
var _buses: _Buses
var _level: _Level
var _listeners: _Listeners
var _world_3d_id: int = 0
var _last_update_usec: int = 0
var _update_seconds: float = 0.0


## The world that a node is in. The node must be in the tree of a running game.
static func of(node: Node) -> EarshotWorld:
	if Engine.is_editor_hint() or node == null or not node.is_inside_tree():
		push_error("Earshot: only a node in the tree of a running game has a world.")
		return null
	var world_3d: World3D = node.get_viewport().find_world_3d()
	var known: Variant = world_3d.get_meta(_META) if world_3d.has_meta(_META) else null
	# A duplicate of a World3D has the original's metadata.
	if is_instance_valid(known) and known._world_3d_id == world_3d.get_instance_id():
		return known
	var world: EarshotWorld = EarshotWorld.new()
	world._start(node.get_tree(), world_3d.get_instance_id())
	world_3d.set_meta(_META, world)
	return world


## How a sound at [param position] is heard at each of [param ears]. It makes no sound itself.
## [param volume_db] is its level at 1 m. It is silent from [param max_distance], if that is not 0,
## which makes the search cheaper. The work is done in the background, so await the answer:
## [codeblock]
## var heard: Array[EarshotHearing] = await EarshotWorld.of(self).hear(noise, [global_position])
## [/codeblock]
func hear(
	position: Vector3, ears: PackedVector3Array, volume_db: float = 0.0, max_distance: float = 0.0
) -> Array[EarshotHearing]:
	var places: PackedVector3Array = ears.duplicate()
	var results: Variant = null
	if not places.is_empty():
		var sound: Dictionary = _SourceOptions.plain(volume_db, max_distance)
		var request: Callable = _native.request_hearing.bind(position, places, sound)
		results = await _ask(request, _native.poll_hearing)
	var hearings: Array[EarshotHearing] = []
	for index: int in places.size():
		hearings.append(EarshotHearing._from(results[index]) if results else EarshotHearing.new())
	return hearings


## Finds a route through the air between two points. The work is done in the background, so
## await the answer.
func find_route(from: Vector3, to: Vector3) -> EarshotRoute:
	var found: Variant = await _ask(_native.request_route.bind(from, to), _native.poll_route)
	var route: EarshotRoute = EarshotRoute.new()
	if found != null:
		route.status = found["status"]
		route.points = found["points"]
		route.length = found["length"]
	return route


## Whether the level round the listener is mapped. Sounds can play before that, but their routes
## and reverb are estimates. A loading screen can wait for it, once the listener is in place.
func is_mapped() -> bool:
	var stats: Dictionary = _native.get_stats()
	return _listeners.has_listener and _level.is_current() and stats["reverb_progress"] >= 1.0


## Counts and times, by name. The manual lists them. Later releases may add more.
func get_stats() -> Dictionary:
	var stats: Dictionary = _native.get_stats()
	stats["update_seconds"] = _update_seconds
	stats["change_latency_seconds"] = _level.last_pass_seconds
	return stats


func _start(tree: SceneTree, world_3d_id: int) -> void:
	name = "Earshot"
	process_mode = Node.PROCESS_MODE_ALWAYS
	process_priority = _LAST_TO_PROCESS
	_world_3d_id = world_3d_id
	_native = EarshotNativeWorld.new()
	_buses = _Buses.new(_native, self)
	_level = _Level.new(_native, tree)
	_listeners = _Listeners.new(_native, tree, world_3d_id)
	_read_settings()
	ProjectSettings.settings_changed.connect(_read_settings)
	# The root cannot take a child while a scene is entering the tree.
	tree.root.add_child.call_deferred(self, false, INTERNAL_MODE_BACK)


func _process(delta: float) -> void:
	if _native == null:
		push_error("Earshot: remove %s. A world is made when it is needed." % get_path())
		set_process(false)
	elif not is_instance_id_valid(_world_3d_id):
		queue_free()
	else:
		# Deferred, so that it follows this frame's other deferred work, such as building CSG.
		_update.call_deferred(delta)


func _exit_tree() -> void:
	if _buses:
		_buses.close(not is_queued_for_deletion())


func _read_settings() -> void:
	_native.configure(_Settings.world_options())
	_buses.read_settings()


func _update(delta: float) -> void:
	if not is_inside_tree():
		return
	var start_usec: int = Time.get_ticks_usec()
	# Audio runs in real time, however the game's time is scaled.
	var seconds: float = (start_usec - _last_update_usec) * 1e-6
	if Engine.time_scale > 0.0:
		seconds = delta / Engine.time_scale
	_last_update_usec = start_usec

	_level.update(seconds)
	_listeners.update(seconds)
	_buses.update(seconds)
	_native.update(seconds)
	var finished: PackedInt64Array = _native.take_finished()
	_update_seconds += (Time.get_ticks_usec() - start_usec) * 1e-6

	for id: int in finished:
		var player: EarshotPlayer3D = instance_from_id(id) as EarshotPlayer3D
		if player:
			player._earshot_finish()
	_updated.emit()


# Gives null if the request is refused, which the native side has then logged.
func _ask(request: Callable, poll: Callable) -> Variant:
	var deadline: int = Time.get_ticks_msec() + _MAPPING_WAIT_MSEC
	await _updated  # so that it sees what this frame has added to the level
	while _native.get_air_progress() < 1.0 and Time.get_ticks_msec() < deadline:
		await _updated
	var query: Variant = request.call()
	var answer: Variant = null
	while query != null and answer == null:
		await _updated
		answer = poll.call(query)
	return answer
