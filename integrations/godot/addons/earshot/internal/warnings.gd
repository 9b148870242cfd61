extends RefCounted
## The configuration warnings that the editor shows beside each node.

const Selection := preload("selection.gd")

# The library's renderer takes these rates, in hertz.
const MIN_MIX_RATE: int = 22050
const MAX_MIX_RATE: int = 192000
# Metres. A larger unit_size makes a room's reverb over 12 dB louder than the sound at its source.
const LOUD_UNIT_SIZE: float = 4.0
# Metres within which a mesh and a shape are taken to be the same wall.
const SAME_BOUNDS: float = 0.1
# A multimesh with more than this is likely to be foliage.
const MANY_INSTANCES: int = 2000


static func of_player(player: EarshotPlayer3D) -> PackedStringArray:
	var found: PackedStringArray = []
	if player.autoplay and player.stream == null:
		found.append("Autoplay is on, but there is no stream to play.")
	if AudioServer.get_bus_index(player.bus) < 0:
		found.append("There is no audio bus called '%s', so Master is used." % player.bus)
	var rate: int = ProjectSettings.get_setting("audio/driver/mix_rate")
	if rate < MIN_MIX_RATE or rate > MAX_MIX_RATE:
		found.append("The project's mix rate must be from 22,050 to 192,000 Hz.")
	if player is not EarshotAmbience3D:
		found.append_array(_of_distances(player))
	# Only a level has an environment or a sun. Other scenes get their walls from one.
	var scene: Node = _scene_of(player)
	if (
		player.propagation != EarshotPlayer3D.Propagation.DISTANCE
		and (_has(scene, "WorldEnvironment") or _has(scene, "DirectionalLight3D"))
		and not _has(scene, "EarshotGeometry3D")
		and scene is not EarshotGeometry3D
	):
		found.append(
			"Nothing in this scene blocks sound. Put the level below an EarshotGeometry3D."
		)
	return found


static func of_ambience(ambience: EarshotAmbience3D) -> PackedStringArray:
	var found: PackedStringArray = []
	var is_box: bool = ambience.shape == EarshotAmbience3D.Shape.BOX
	if is_box and not AABB(Vector3.ZERO, ambience.size).has_volume():
		found.append("The box has no volume. Give it a size along each axis.")
	if is_box and ambience.is_inside_tree():
		if absf(ambience.global_basis.y.normalized().y) < 0.999:
			found.append("The box is tilted. The upright prism round it is used.")
	if ambience.outdoors and ambience.propagation == EarshotPlayer3D.Propagation.DISTANCE:
		found.append("Outdoors does nothing while Propagation is Distance.")
	return found


static func of_listener(listener: EarshotListener3D) -> PackedStringArray:
	for other: Node in _scene_of(listener).find_children("*", "EarshotListener3D", true, false):
		if listener.current and other != listener and other.get(&"current"):
			return ["%s is current too. Only the last to enter the tree listens." % other.name]
	return []


static func of_geometry(geometry: EarshotGeometry3D) -> PackedStringArray:
	var found: PackedStringArray = []
	for pattern: String in geometry.materials_by_name:
		if geometry.materials_by_name[pattern] == null:
			found.append("Materials By Name has no material for '%s'." % pattern)
	if not geometry.enabled or not geometry.is_inside_tree():
		return found
	var taken: Array[Node3D] = taken_by(geometry)
	if taken.is_empty() and not _has(geometry, "EarshotGeometry3D"):
		(
			found
			. append(
				(
					"Nothing below this node is taken. Add meshes, CSG, a GridMap or bodies with collision "
					+ "shapes, or change Use."
				)
			)
		)
	if geometry is EarshotDoor3D and geometry.rays_only:
		found.append("Routes do not see a door that is Rays Only, so it never shuts them.")
	found.append_array(_of_doubled_walls(taken))
	found.append_array(_of_foliage(taken))
	return found


static func taken_by(geometry: EarshotGeometry3D) -> Array[Node3D]:
	var bodies_with_meshes: Dictionary[Node, bool] = {}
	var taken: Array[Node3D] = []
	for node: Node3D in Selection.candidates_of(geometry):
		if node.is_inside_tree() and Selection.is_taken(node, geometry, bodies_with_meshes):
			taken.append(node)
	return taken


## The bounds of a mesh or a shape in its own space, or none for other nodes.
static func bounds_of(node: Node3D) -> AABB:
	if node is VisualInstance3D:
		return (node as VisualInstance3D).get_aabb()
	if node is CollisionShape3D and (node as CollisionShape3D).shape:
		return (node as CollisionShape3D).shape.get_debug_mesh().get_aabb()
	return AABB()


static func _of_distances(player: EarshotPlayer3D) -> PackedStringArray:
	var found: PackedStringArray = []
	if player.max_distance > 0.0 and player.max_distance <= player.unit_size:
		found.append("Max Distance is within Unit Size, so the sound fades over a very short way.")
	if (
		player.propagation == EarshotPlayer3D.Propagation.REFLECTIONS
		and player.unit_size * db_to_linear(player.volume_db + player.reverb_db) > LOUD_UNIT_SIZE
	):
		(
			found
			. append(
				(
					"Indoors, this player's reverb may be loud enough to clip. Lower Unit Size, Volume dB or "
					+ "Reverb dB."
				)
			)
		)
	return found


static func _of_foliage(taken: Array[Node3D]) -> PackedStringArray:
	for node: Node3D in taken:
		var many: MultiMesh = node.get(&"multimesh") as MultiMesh
		if many and many.instance_count > MANY_INSTANCES:
			var text: String = "%s is slow to map. If it is foliage, put it in the group earshot_ignore."
			return [text % node.name]
	return []


static func _of_doubled_walls(taken: Array[Node3D]) -> PackedStringArray:
	var meshes: Dictionary[AABB, Node3D] = {}
	for node: Node3D in taken:
		if Selection.is_mesh(node):
			meshes[_rough_bounds(node)] = node
	if meshes.is_empty():
		return []
	for node: Node3D in taken:
		var mesh: Node3D = meshes.get(_rough_bounds(node)) if node is CollisionShape3D else null
		if mesh:
			var names: Array[StringName] = [mesh.name, node.get_parent().name]
			return [
				"The mesh %s and the body %s would count as two walls. Set Use to one kind." % names
			]
	return []


static func _rough_bounds(node: Node3D) -> AABB:
	var bounds: AABB = node.global_transform * bounds_of(node)
	return AABB(bounds.position.snappedf(SAME_BOUNDS), bounds.size.snappedf(SAME_BOUNDS))


static func _scene_of(node: Node) -> Node:
	while node.owner:
		node = node.owner
	return node


static func _has(root: Node, type: String) -> bool:
	return not root.find_children("*", type, true, false).is_empty()
