extends RefCounted
## Keeps the native world's objects in step with the nodes below every EarshotGeometry3D.
##
## Signals say when a node appears, goes, is hidden or gets another mesh, and the native side follows
## transforms.
## Godot has no signal for other changes, such as a GridMap's cells, so pieces are checked in turns.

const MeshCache := preload("mesh_cache.gd")
const Piece := preload("piece.gd")
const Selection := preload("selection.gd")

# Microseconds that the checks may take in a frame, on average.
const CHECK_USEC: int = 100
# A check that overruns takes its time from later frames, up to this much. More is more likely to
# mean that the thread was held up.
const MAX_DEBT_USEC: int = 3000
# A pass over all pieces starts at most this often, in seconds.
const PASS_INTERVAL: float = 0.1

## The seconds that the last pass took, which is how late such a change can be noticed.
var last_pass_seconds: float = 0.0

var _native: EarshotNativeWorld
var _meshes: MeshCache
var _pending: Dictionary[Node3D, bool] = {}
# The instance ids of bodies that have gained or lost a mesh, which decides if their shapes count.
var _changed_bodies: Dictionary[int, bool] = {}
var _pieces: Dictionary[Node3D, Piece] = {}
var _polled: Dictionary[Node3D, Piece] = {}  # all but the mesh instances
var _unchecked: Array[Piece] = []
var _credit_usec: int = 0
var _pass_seconds: float = 0.0
# These keep their meshes until the next update, so that a reparented node need not build them again.
var _dropped: Array[Piece] = []


func _init(native: EarshotNativeWorld, tree: SceneTree) -> void:
	_native = native
	_meshes = MeshCache.new(native)
	tree.node_added.connect(_queue)
	tree.node_removed.connect(_on_node_removed)


func is_current() -> bool:
	return _pending.is_empty()


func refresh(geometry: EarshotGeometry3D) -> void:
	for node: Node in geometry.find_children("*", "Node3D", true, false):
		if node.is_inside_tree():
			_queue(node)


func set_openness(door: EarshotDoor3D) -> void:
	for node: Node3D in Selection.candidates_of(door):
		if _pieces.has(node):
			_pieces[node].set_openness(door.openness)


func update(seconds: float) -> void:
	_check_some(seconds)
	for id: int in _changed_bodies:
		var body: Node = instance_from_id(id) as Node
		if body and body.is_inside_tree():
			for child: Node in body.get_children():
				if Selection.is_shape(child):
					_pending[child as Node3D] = true
	_changed_bodies.clear()
	if not _pending.is_empty():
		var bodies_with_meshes: Dictionary[Node, bool] = {}
		var nodes: Array[Node3D] = _pending.keys()
		_pending.clear()
		for node: Node3D in nodes:
			_take_in(node, bodies_with_meshes)
	_dropped.clear()


func _check_some(seconds: float) -> void:
	_pass_seconds += seconds
	if _unchecked.is_empty() and _pass_seconds >= PASS_INTERVAL:
		last_pass_seconds = _pass_seconds
		_pass_seconds = 0.0
		_unchecked = _pieces.values() if _meshes.take_staleness() else _polled.values()
	_credit_usec = clampi(_credit_usec, -MAX_DEBT_USEC, 0) + CHECK_USEC
	var deadline: int = Time.get_ticks_usec() + _credit_usec
	while not _unchecked.is_empty() and Time.get_ticks_usec() < deadline:
		var piece: Piece = _unchecked.pop_back()
		if piece.has_changed():
			_pending[piece.node] = true
	_credit_usec = deadline - Time.get_ticks_usec()


func _take_in(node: Node3D, bodies_with_meshes: Dictionary[Node, bool]) -> void:
	var geometry: EarshotGeometry3D = Selection.geometry_of(node)
	if geometry == null or not geometry._earshot_is_in(_native):
		_drop(node)
		return
	if not _pieces.has(node):
		_pieces[node] = Piece.new(_native, node)
		node.visibility_changed.connect(_queue.bind(node))
		if node is MeshInstance3D:
			node.property_list_changed.connect(_queue.bind(node))
		else:
			_polled[node] = _pieces[node]
	if Selection.is_taken(node, geometry, bodies_with_meshes):
		_pieces[node].read(geometry, _meshes)
	else:
		_pieces[node].leave_out()


func _drop(node: Node3D) -> void:
	var piece: Piece = _pieces.get(node)
	if piece:
		node.visibility_changed.disconnect(_queue.bind(node))
		if not _polled.erase(node):
			node.property_list_changed.disconnect(_queue.bind(node))
		_pieces.erase(node)
		piece.leave_out()
		_dropped.append(piece)


# Has the next update read the node afresh.
func _queue(node: Node) -> void:
	if node is Node3D and Selection.is_candidate(node):
		_pending[node as Node3D] = true
		_note_bodies_above(node)


func _on_node_removed(node: Node) -> void:
	if node is Node3D:
		if _pieces.has(node):
			_note_bodies_above(node)
		_pending.erase(node)
		_drop(node as Node3D)


func _note_bodies_above(node: Node) -> void:
	var above: Node = node.get_parent() if Selection.is_mesh(node) else null
	while above:
		if above is PhysicsBody3D and above is not CharacterBody3D:
			_changed_bodies[above.get_instance_id()] = true
		above = above.get_parent()
