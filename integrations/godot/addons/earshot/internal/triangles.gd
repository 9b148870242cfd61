extends RefCounted
## The triangles of meshes and collision shapes, wound as Godot winds them.
##
## A surface is a Dictionary of `vertices` and `indices`. With no indices, the vertices are in order.

# Round shapes get few faces, as sound needs no fine detail.
const ROUND_SEGMENTS: int = 12
const ROUND_RINGS: int = 5
# Metres from its origin to the edge of the square that stands for an endless plane.
const BOUNDARY_REACH: float = 2000.0


## One surface for each of a mesh's, or one for a shape.
static func surfaces_of(resource: Resource) -> Array[Dictionary]:
	if resource is Shape3D:
		return [_of_shape(resource as Shape3D)]
	var mesh: Mesh = resource as Mesh
	var surfaces: Array[Dictionary] = []
	for index: int in mesh.get_surface_count():
		surfaces.append(_of_surface(mesh, index))
	return surfaces


static func _surface(vertices: PackedVector3Array, indices: PackedInt32Array = []) -> Dictionary:
	return {"vertices": vertices, "indices": indices}


static func _of_surface(mesh: Mesh, index: int) -> Dictionary:
	var primitive: Mesh.PrimitiveType = Mesh.PRIMITIVE_TRIANGLES
	if mesh is ArrayMesh:
		primitive = (mesh as ArrayMesh).surface_get_primitive_type(index)
	if primitive < Mesh.PRIMITIVE_TRIANGLES:
		return _surface([])
	var arrays: Array = mesh.surface_get_arrays(index)
	if arrays.is_empty() or arrays[Mesh.ARRAY_VERTEX] is not PackedVector3Array:
		return _surface([])
	var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var indices: PackedInt32Array = []
	if arrays[Mesh.ARRAY_INDEX] != null:
		indices = arrays[Mesh.ARRAY_INDEX]
	if primitive == Mesh.PRIMITIVE_TRIANGLE_STRIP:
		indices = _unstrip(
			PackedInt32Array(range(vertices.size())) if indices.is_empty() else indices
		)
	return _surface(vertices, indices)


static func _unstrip(strip: PackedInt32Array) -> PackedInt32Array:
	var indices: PackedInt32Array = []
	for first: int in strip.size() - 2:
		var odd: int = first % 2  # every other triangle of a strip is wound backwards
		indices.append_array([strip[first + odd], strip[first + 1 - odd], strip[first + 2]])
	return indices


static func _of_shape(shape: Shape3D) -> Dictionary:
	if shape is ConcavePolygonShape3D:
		return _surface((shape as ConcavePolygonShape3D).get_faces())
	if shape is ConvexPolygonShape3D:
		return _of_hull(shape as ConvexPolygonShape3D)
	if shape is HeightMapShape3D:
		return _of_heights(shape as HeightMapShape3D)
	if shape is WorldBoundaryShape3D:
		return _of_plane((shape as WorldBoundaryShape3D).plane.normalized())
	var primitive: PrimitiveMesh = _primitive_for(shape)
	return _of_surface(primitive, 0) if primitive else _surface([])


static func _primitive_for(shape: Shape3D) -> PrimitiveMesh:
	if shape is BoxShape3D:
		var box: BoxMesh = BoxMesh.new()
		box.size = (shape as BoxShape3D).size
		return box
	if shape is SphereShape3D:
		var sphere: SphereMesh = SphereMesh.new()
		sphere.radius = (shape as SphereShape3D).radius
		sphere.height = 2.0 * sphere.radius
		sphere.radial_segments = ROUND_SEGMENTS
		sphere.rings = ROUND_RINGS
		return sphere
	if shape is CapsuleShape3D:
		var capsule: CapsuleMesh = CapsuleMesh.new()
		capsule.radius = (shape as CapsuleShape3D).radius
		capsule.height = (shape as CapsuleShape3D).height
		capsule.radial_segments = ROUND_SEGMENTS
		capsule.rings = 1
		return capsule
	if shape is CylinderShape3D:
		var cylinder: CylinderMesh = CylinderMesh.new()
		cylinder.top_radius = (shape as CylinderShape3D).radius
		cylinder.bottom_radius = cylinder.top_radius
		cylinder.height = (shape as CylinderShape3D).height
		cylinder.radial_segments = ROUND_SEGMENTS
		cylinder.rings = 0
		return cylinder
	return null


# Godot gives a hull's faces only in its debug mesh. A fresh shape has them whatever the scene's
# debug settings are.
static func _of_hull(shape: ConvexPolygonShape3D) -> Dictionary:
	var fresh: ConvexPolygonShape3D = ConvexPolygonShape3D.new()
	fresh.points = shape.points
	var drawn: ArrayMesh = fresh.get_debug_mesh()
	return _of_surface(drawn, 1) if drawn.get_surface_count() > 1 else _surface([])


static func _of_heights(shape: HeightMapShape3D) -> Dictionary:
	var width: int = shape.map_width
	var heights: PackedFloat32Array = shape.map_data
	var corner: Vector3 = Vector3(width - 1, 0, shape.map_depth - 1) / -2.0
	var vertices: PackedVector3Array = []
	var indices: PackedInt32Array = []
	for z: int in shape.map_depth:
		for x: int in width:
			var here: int = z * width + x
			var height: float = heights[here]
			vertices.append(corner + Vector3(x, height if is_finite(height) else 0.0, z))
			if x == 0 or z == 0:
				continue
			var above: int = here - width
			# A height that is not a number makes a hole.
			if is_finite(height + heights[here - 1] + heights[above] + heights[above - 1]):
				indices.append_array([above - 1, above, here - 1, above, here, here - 1])
	return _surface(vertices, indices) if indices else _surface([])


static func _of_plane(plane: Plane) -> Dictionary:
	var square: PlaneMesh = PlaneMesh.new()
	square.size = Vector2.ONE * 2.0 * BOUNDARY_REACH
	var surface: Dictionary = _of_surface(square, 0)
	var place: Transform3D = Transform3D(Quaternion(Vector3.UP, plane.normal), plane.get_center())
	surface["vertices"] = place * surface["vertices"]
	return surface
