extends RefCounted
## What each kind of node holds: which meshes or shapes, and where in the node's own space.

# The floats of one transform in a MultiMesh's buffer, and of a colour or custom data after it.
const MATRIX_FLOATS: int = 12
const EXTRA_FLOATS: int = 4
const GRID_ORIENTATIONS: int = 24


## A value that changes when the node's parts do. It is far cheaper to get than they are.
static func signature_of(node: Node3D) -> Array:
	if node is MeshInstance3D:
		return [(node as MeshInstance3D).mesh]
	if node is CollisionShape3D:
		return [(node as CollisionShape3D).shape, (node as CollisionShape3D).disabled]
	if node is CollisionPolygon3D:
		var outline: CollisionPolygon3D = node as CollisionPolygon3D
		return [outline.polygon, outline.depth, outline.disabled]
	if node is CSGShape3D:
		return (node as CSGShape3D).get_meshes()
	if node is GridMap:
		var grid: GridMap = node as GridMap
		var origin: Vector3 = grid.map_to_local(Vector3i.ZERO)
		return [grid.mesh_library, grid.cell_size, grid.cell_scale, origin, grid.get(&"data")]
	var many: MultiMesh = (node as MultiMeshInstance3D).multimesh
	return [many.mesh, _visible_rows(many)] if many else []


static func parts_of(node: Node3D, geometry: EarshotGeometry3D) -> Array[Part]:
	var parts: Array[Part] = []
	if node is MeshInstance3D:
		_add(parts, (node as MeshInstance3D).mesh, Transform3D.IDENTITY)
	elif node is CSGShape3D:
		var built: Array = (node as CSGShape3D).get_meshes()
		if not built.is_empty():
			_add(parts, built[1], built[0])
	elif node is GridMap:
		_add_cells(parts, node as GridMap, geometry.use == EarshotGeometry3D.Use.COLLISION_SHAPES)
	elif node is MultiMeshInstance3D:
		var many: MultiMesh = (node as MultiMeshInstance3D).multimesh
		if many and many.mesh:
			parts.append(Part.new(many.mesh))
			parts[0].rows = _visible_rows(many)
			parts[0].stride = _stride(many)
	elif node is CollisionShape3D:
		if not (node as CollisionShape3D).disabled:
			_add(parts, (node as CollisionShape3D).shape, Transform3D.IDENTITY)
	elif not (node as CollisionPolygon3D).disabled:
		_add(parts, _extrude(node as CollisionPolygon3D), Transform3D.IDENTITY)
	return parts


static func _add(parts: Array[Part], resource: Resource, transform: Transform3D) -> void:
	if resource:
		parts.append(Part.new(resource))
		parts[-1].inner = transform


static func _stride(many: MultiMesh) -> int:
	return MATRIX_FLOATS + EXTRA_FLOATS * (int(many.use_colors) + int(many.use_custom_data))


static func _visible_rows(many: MultiMesh) -> PackedFloat32Array:
	if many.transform_format != MultiMesh.TRANSFORM_3D or many.instance_count == 0:
		return []
	# This has Godot keep a copy of the buffer, which it would otherwise fetch from the GPU each time.
	many.get_instance_transform(0)
	if many.visible_instance_count < 0:
		return many.buffer
	return many.buffer.slice(0, many.visible_instance_count * _stride(many))


static func _add_cells(parts: Array[Part], grid: GridMap, use_shapes: bool) -> void:
	var library: MeshLibrary = grid.mesh_library
	if library == null:
		return
	var turns: PackedVector3Array = []
	for orientation: int in GRID_ORIENTATIONS:
		var turn: Basis = grid.get_basis_with_orthogonal_index(orientation) * grid.cell_scale
		turns.append_array([turn.x, turn.y, turn.z])
	var layout: Dictionary = {
		"cells": grid.get(&"data")["cells"],
		"turns": turns,
		"origin": grid.map_to_local(Vector3i.ZERO),
		"cell_size": grid.cell_size,
	}
	var known_items: PackedInt32Array = library.get_item_list()
	for cells: Dictionary in EarshotNativeWorld.sort_grid_cells(layout):
		var item: int = cells["item"]
		if item not in known_items:
			continue
		# Each resource is followed by its transform in the cell.
		var pairs: Array = [library.get_item_mesh(item), library.get_item_mesh_transform(item)]
		if use_shapes:
			pairs = library.get_item_shapes(item)
		for index: int in range(0, pairs.size(), 2):
			if pairs[index] != null:
				_add(parts, pairs[index], pairs[index + 1])
				parts[-1].rows = cells["rows"]
				parts[-1].slot = Vector2i(item, index)
				parts[-1].item_name = library.get_item_name(item)


# The polygon as a closed prism. Its body's own convex pieces would put walls inside it.
static func _extrude(outline: CollisionPolygon3D) -> ConcavePolygonShape3D:
	var points: PackedVector2Array = outline.polygon.duplicate()
	if Geometry2D.is_polygon_clockwise(points):
		points.reverse()
	var front: PackedVector3Array = []
	var back: PackedVector3Array = []
	for point: Vector2 in points:
		front.append(Vector3(point.x, point.y, outline.depth / 2.0))
		back.append(Vector3(point.x, point.y, -outline.depth / 2.0))
	var faces: PackedVector3Array = []
	var cap: PackedInt32Array = Geometry2D.triangulate_polygon(points)
	for index: int in cap.size():
		faces.append(back[cap[index]])
	for index: int in cap.size():
		faces.append(front[cap[-1 - index]])
	for index: int in points.size():
		faces.append_array([front[index - 1], front[index], back[index]])
		faces.append_array([front[index - 1], back[index], back[index - 1]])
	var prism: ConcavePolygonShape3D = ConcavePolygonShape3D.new()
	prism.set_faces(faces)
	return prism


## A Mesh or a Shape3D, with its instances laid out as in a MultiMesh's buffer.
class Part:
	var resource: Resource
	var item_name: String  # in a MeshLibrary
	var slot: Vector2i  # tells it from the node's other parts
	var inner: Transform3D  # of the resource within each instance
	var rows: PackedFloat32Array = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0]
	var stride: int = MATRIX_FLOATS

	func _init(of_resource: Resource) -> void:
		resource = of_resource
