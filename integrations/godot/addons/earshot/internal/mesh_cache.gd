extends RefCounted
## The native meshes and materials. Nodes that use the same resources share them, and each is
## destroyed when its last user goes.

const Contents := preload("contents.gd")
const Triangles := preload("triangles.gd")

# Makes the default level ring like rooms that are lived in.
const DEFAULT_FURNISHING: float = 0.25

var _native: EarshotNativeWorld
var _meshes: Dictionary = {}  # a WeakRef for each resource with its materials
var _materials: Dictionary = {}  # a WeakRef for each instance id
var _has_stale_mesh: bool = false
var _default_wall: EarshotMaterial = EarshotMaterial.new()
var _default_door: EarshotMaterial = EarshotMaterial.new()


func _init(native: EarshotNativeWorld) -> void:
	_native = native
	_default_wall.furnishing = DEFAULT_FURNISHING
	_default_door.preset = "wood_door"


func mesh_for(part: Contents.Part, node: Node3D, geometry: EarshotGeometry3D) -> CachedMesh:
	var mesh: Mesh = part.resource as Mesh
	var materials: Array[CachedMaterial] = []
	var key: Array[int] = [part.resource.get_instance_id()]
	for surface: int in mesh.get_surface_count() if mesh else 1:
		materials.append(_cached(_choose_material(part, surface, node, geometry)))
		key.append(materials[-1].id)

	var cached: CachedMesh = _meshes[key].get_ref() if _meshes.has(key) else null
	if cached == null or cached.is_stale:
		var surfaces: Array[Dictionary] = Triangles.surfaces_of(part.resource)
		for surface: int in surfaces.size():
			surfaces[surface]["material"] = materials[surface].id
		var id: Variant = _native.mesh_create(surfaces, str(node.get_path()))
		cached = CachedMesh.new(_native, _meshes, key, id if id else 0)
		cached.keep(part.resource, materials)
		if not part.resource.changed.is_connected(_on_resource_changed):
			part.resource.changed.connect(_on_resource_changed)
	return cached


## Whether a mesh or a shape has been edited since the last call.
func take_staleness() -> bool:
	var had_one: bool = _has_stale_mesh
	_has_stale_mesh = false
	return had_one


func _on_resource_changed() -> void:
	_has_stale_mesh = true


func _choose_material(
	part: Contents.Part, surface: int, node: Node3D, geometry: EarshotGeometry3D
) -> EarshotMaterial:
	if not geometry.materials_by_name.is_empty():
		var names: PackedStringArray = _names_of(part, surface, node)
		for pattern: String in geometry.materials_by_name:
			for candidate: String in names:
				if candidate.matchn(pattern) and geometry.materials_by_name[pattern]:
					return geometry.materials_by_name[pattern]
	if geometry.material:
		return geometry.material
	return _default_door if geometry is EarshotDoor3D else _default_wall


static func _names_of(part: Contents.Part, surface: int, node: Node3D) -> PackedStringArray:
	var names: PackedStringArray = [node.name, part.item_name]
	var look: Material = null
	if node is MeshInstance3D:
		look = (node as MeshInstance3D).get_active_material(surface)
	elif node is GeometryInstance3D and (node as GeometryInstance3D).material_override:
		look = (node as GeometryInstance3D).material_override
	elif part.resource is Mesh:
		look = (part.resource as Mesh).surface_get_material(surface)
	elif node is not GridMap:
		names.append(node.get_parent().name)  # a shape goes by its body's name too
	if look:
		names.append(look.resource_name)
		if not look.is_built_in():
			names.append(look.resource_path.get_file().get_basename())
	return names


func _cached(material: EarshotMaterial) -> CachedMaterial:
	var key: int = material.get_instance_id()
	var cached: CachedMaterial = _materials[key].get_ref() if _materials.has(key) else null
	if cached == null:
		cached = CachedMaterial.new(_native, _materials, key, _native.material_create())
		cached.follow(material)
	return cached


## Something native that lists itself in a cache for as long as it lives.
class Cached:
	var id: int
	var _native: EarshotNativeWorld
	var _cache: Dictionary
	var _key: Variant
	var _entry: WeakRef

	func _init(native: EarshotNativeWorld, cache: Dictionary, key: Variant, native_id: int) -> void:
		id = native_id
		_native = native
		_cache = cache
		_key = key
		_entry = weakref(self)
		cache[key] = _entry

	func _notification(what: int) -> void:
		# A stale mesh may have been replaced under its key.
		if what == NOTIFICATION_PREDELETE and _cache.get(_key) == _entry:
			_cache.erase(_key)


class CachedMaterial:
	extends Cached

	var _material: EarshotMaterial

	func follow(material: EarshotMaterial) -> void:
		_material = material
		material.changed.connect(_send)
		_send()

	func _send() -> void:
		_native.material_set(id, _material._to_options())

	func _notification(what: int) -> void:
		if what == NOTIFICATION_PREDELETE:
			_native.material_destroy(id)


## Its id is 0 if it has no triangles.
class CachedMesh:
	extends Cached

	var is_stale: bool = false
	var _kept: Array = []

	func keep(resource: Resource, materials: Array[CachedMaterial]) -> void:
		_kept = [resource, materials]
		resource.changed.connect(_on_changed)

	func _on_changed() -> void:
		is_stale = true

	func _notification(what: int) -> void:
		if what == NOTIFICATION_PREDELETE and id != 0:
			_native.mesh_destroy(id)
