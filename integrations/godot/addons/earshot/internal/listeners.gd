extends RefCounted
## Chooses the listener: the newest current EarshotListener3D, or else what Godot would hear from.

# A scene may have no camera for a moment while it loads.
const SECONDS_BEFORE_WARNING: float = 2.0

## Whether the last update found one.
var has_listener: bool = false

var _native: EarshotNativeWorld
var _world_3d_id: int
var _current: Array[EarshotListener3D] = []
var _viewports: Array[Viewport] = []
var _unheard_seconds: float = 0.0
var _has_warned: bool = false


func _init(native: EarshotNativeWorld, tree: SceneTree, world_3d_id: int) -> void:
	_native = native
	_world_3d_id = world_3d_id
	_viewports.append(tree.root)
	for viewport: Node in tree.root.find_children("*", "Viewport", true, false):
		if viewport.is_inside_tree():
			_on_node_added(viewport)
	tree.node_added.connect(_on_node_added)


func set_current(listener: EarshotListener3D, is_current: bool) -> void:
	_current.erase(listener)
	if is_current:
		_current.append(listener)


func update(seconds: float) -> void:
	var viewport: Viewport = _listening_viewport()
	var view: Node3D = viewport.get_camera_3d() if viewport else null
	var ears: Node3D = viewport.get_audio_listener_3d() if viewport else null
	var is_third_person: bool = false
	if not _current.is_empty():
		ears = _current[-1]
		is_third_person = _current[-1].third_person and view != null
	if ears == null:
		ears = view
	has_listener = ears != null
	if ears == null:
		_native.clear_listener()
		_warn_if_unheard(seconds)
	else:
		_unheard_seconds = 0.0
		var facing: Node3D = view if is_third_person else ears
		_native.set_listener(ears.global_transform, facing.global_transform)


func _listening_viewport() -> Viewport:
	for viewport: Viewport in _viewports:
		if (
			viewport.audio_listener_enable_3d
			and viewport.find_world_3d().get_instance_id() == _world_3d_id
			and (viewport.get_camera_3d() or viewport.get_audio_listener_3d())
		):
			return viewport
	return null


func _warn_if_unheard(seconds: float) -> void:
	_unheard_seconds += seconds
	if _has_warned or _unheard_seconds < SECONDS_BEFORE_WARNING:
		return
	_unheard_seconds = 0.0
	if _native.get_stats()["sounds"] > 0:
		_has_warned = true
		push_warning(
			(
				"Earshot: sounds are playing with no listener. Add a Camera3D or an EarshotListener3D. "
				+ "A SubViewport's camera listens only if audio_listener_enable_3d is on."
			)
		)


func _on_node_added(node: Node) -> void:
	if node is Viewport:
		_viewports.append(node as Viewport)
		node.tree_exiting.connect(_on_viewport_exiting.bind(node), CONNECT_ONE_SHOT)


func _on_viewport_exiting(viewport: Viewport) -> void:
	_viewports.erase(viewport)
