extends RefCounted
## The rules for which nodes are part of the level.

const IGNORE_GROUP: StringName = &"earshot_ignore"


static func is_mesh(node: Node) -> bool:
	return node is MeshInstance3D or node is MultiMeshInstance3D or node is CSGShape3D


static func is_shape(node: Node) -> bool:
	return node is CollisionShape3D or node is CollisionPolygon3D


static func is_candidate(node: Node) -> bool:
	return is_mesh(node) or is_shape(node) or node is GridMap


## The geometry node that a node belongs to, or null.
static func geometry_of(node: Node) -> EarshotGeometry3D:
	var is_in_character: bool = false
	while node and not _ends_level(node):
		if node is EarshotGeometry3D:
			# Below a door, a CharacterBody3D is its leaf.
			return null if is_in_character and node is not EarshotDoor3D else node
		is_in_character = is_in_character or node is CharacterBody3D
		node = node.get_parent()
	return null


## The candidates that belong to a geometry node.
static func candidates_of(geometry: EarshotGeometry3D) -> Array[Node3D]:
	var found: Array[Node3D] = []
	for node: Node in geometry.find_children("*", "Node3D", true, false):
		if is_candidate(node) and geometry_of(node) == geometry:
			found.append(node as Node3D)
	return found


## Whether a candidate is taken. `bodies_with_meshes` remembers answers for the caller, as one
## body may have thousands of shapes.
static func is_taken(
	node: Node3D, geometry: EarshotGeometry3D, bodies_with_meshes: Dictionary[Node, bool]
) -> bool:
	if not geometry.enabled:
		return false
	if is_shape(node):
		var body: PhysicsBody3D = node.get_parent() as PhysicsBody3D
		if body == null or body is PhysicalBone3D or geometry.use == EarshotGeometry3D.Use.MESHES:
			return false
		if geometry.use == EarshotGeometry3D.Use.AUTOMATIC and not bodies_with_meshes.has(body):
			bodies_with_meshes[body] = is_mesh(body.get_parent()) or _has_mesh_below(body)
		return not bodies_with_meshes.get(body, false)
	if node is CSGShape3D and not (node as CSGShape3D).is_root_shape():
		return false
	if geometry.use == EarshotGeometry3D.Use.COLLISION_SHAPES:
		return node is GridMap or (node is CSGShape3D and (node as CSGShape3D).use_collision)
	return (geometry.include_hidden or node.is_visible_in_tree()) and not _is_only_for_show(node)


static func _ends_level(node: Node) -> bool:
	return node is Viewport or node.is_in_group(IGNORE_GROUP)


static func _has_mesh_below(node: Node) -> bool:
	for child: Node in node.get_children():
		# An ignored mesh counts, so that ignoring a car's mesh leaves its shapes out too.
		if child is not CharacterBody3D and (is_mesh(child) or _has_mesh_below(child)):
			return true
	return false


# A far level of detail or a shadow's stand-in would double a wall. A skinned mesh is not where its
# vertices say.
static func _is_only_for_show(node: Node3D) -> bool:
	var drawn: GeometryInstance3D = node as GeometryInstance3D
	if drawn == null:
		return false
	var instance: MeshInstance3D = node as MeshInstance3D
	return (
		drawn.visibility_range_begin > 0.0
		or drawn.cast_shadow == GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
		or (instance != null and (instance.skin != null or _is_effect(instance)))
	)


# Fog cards, glows and shafts of light turn to the camera, or add light.
static func _is_effect(instance: MeshInstance3D) -> bool:
	if instance.mesh == null or instance.mesh.get_surface_count() != 1:
		return false
	var look: BaseMaterial3D = instance.get_active_material(0) as BaseMaterial3D
	return (
		look != null
		and (
			look.billboard_mode != BaseMaterial3D.BILLBOARD_DISABLED
			or look.blend_mode == BaseMaterial3D.BLEND_MODE_ADD
		)
	)
