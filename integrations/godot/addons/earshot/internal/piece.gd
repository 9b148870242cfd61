extends RefCounted
## One node of the level, with a native body for each of its parts.

const Contents := preload("contents.gd")
const MeshCache := preload("mesh_cache.gd")

var node: Node3D

var _native: EarshotNativeWorld
var _is_taken: bool = false
var _signature: Array = []
var _options: Dictionary = {}
var _bodies: Dictionary[Array, int] = {}  # by the part's slot and its mesh's id
# The meshes that it last used, even while it is left out, so that showing it again is cheap.
var _meshes: Array[MeshCache.CachedMesh] = []


func _init(native: EarshotNativeWorld, of_node: Node3D) -> void:
	_native = native
	node = of_node


func has_changed() -> bool:
	if not _is_taken:
		return false
	for mesh: MeshCache.CachedMesh in _meshes:
		if mesh.is_stale:
			return true
	return Contents.signature_of(node) != _signature


func read(geometry: EarshotGeometry3D, cache: MeshCache) -> void:
	var door: EarshotDoor3D = geometry as EarshotDoor3D
	var options: Dictionary = {"door": door != null, "rays_only": geometry.rays_only}
	if options != _options:
		_destroy_bodies()
	_options = options

	var meshes: Array[MeshCache.CachedMesh] = []
	var kept: Dictionary[Array, int] = {}
	for part: Contents.Part in Contents.parts_of(node, geometry):
		meshes.append(cache.mesh_for(part, node, geometry))
		var mesh_id: int = meshes[-1].id
		if mesh_id != 0:
			var key: Array = [part.slot, mesh_id]
			kept[key] = _bodies[key] if _bodies.has(key) else _create_body(mesh_id)
			_bodies.erase(key)
			_native.body_set_instances(kept[key], part.rows, part.stride, part.inner)
	_destroy_bodies()  # those of the parts that have gone
	_is_taken = true
	_bodies = kept
	_meshes = meshes
	_signature = Contents.signature_of(node)
	if door:
		set_openness(door.openness)


func set_openness(openness: float) -> void:
	for id: int in _bodies.values():
		_native.body_set_openness(id, openness)


func leave_out() -> void:
	_is_taken = false
	_destroy_bodies()


func _destroy_bodies() -> void:
	for id: int in _bodies.values():
		_native.body_destroy(id)
	_bodies.clear()


func _create_body(mesh_id: int) -> int:
	var body: Dictionary = {"node": node, "name": str(node.get_path()), "mesh": mesh_id}
	return _native.body_create(body.merged(_options))
