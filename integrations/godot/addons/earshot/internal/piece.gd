extends RefCounted
## One node of the level, with a native body for each mesh that it uses.

const Contents := preload("contents.gd")
const MeshCache := preload("mesh_cache.gd")

var node: Node3D

var _native: EarshotNativeWorld
var _is_taken: bool = false
var _signature: Array = []
var _options: Dictionary = {}
var _bodies: Dictionary[MeshCache.CachedMesh, int] = {}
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
		leave_out()
	_options = options
	_is_taken = true

	var parts: Dictionary[MeshCache.CachedMesh, Contents.Part] = {}
	for part: Contents.Part in Contents.parts_of(node, geometry):
		var mesh: MeshCache.CachedMesh = cache.mesh_for(part, node, geometry)
		if parts.has(mesh):
			parts[mesh].rows.append_array(part.rows)
		else:
			parts[mesh] = part
	_signature = Contents.signature_of(node)

	for mesh: MeshCache.CachedMesh in _bodies.keys():
		if not parts.has(mesh):
			_native.body_destroy(_bodies[mesh])
			_bodies.erase(mesh)
	_meshes = parts.keys()
	for mesh: MeshCache.CachedMesh in _meshes:
		if mesh.id == 0:
			continue
		if not _bodies.has(mesh):
			var body: Dictionary = {"node": node, "name": str(node.get_path()), "mesh": mesh.id}
			_bodies[mesh] = _native.body_create(body.merged(options))
		_native.body_set_instances(_bodies[mesh], parts[mesh].rows, parts[mesh].stride)
	if door:
		set_openness(door.openness)


func set_openness(openness: float) -> void:
	for id: int in _bodies.values():
		_native.body_set_openness(id, openness)


func leave_out() -> void:
	_is_taken = false
	for id: int in _bodies.values():
		_native.body_destroy(id)
	_bodies.clear()
