extends "../suite.gd"
## Each kind of node blocks sound by its material's loss, once, and is followed as it changes.
## The wall stands across the z axis, between the camera and a player.

const LOSS: float = 20.0
const WALL: Vector3 = Vector3(8, 8, 0.8)  # too thick for the library to guess its inside
const PLACE: Vector3 = Vector3(0.3, 0.2, -4)

var _player: EarshotPlayer3D


func _ready() -> void:
	level.material = flat_material(LOSS)
	ProjectSettings.set_setting("earshot/propagation/smoothing_time", 0.0)
	ProjectSettings.set_setting("earshot/propagation/air_absorption", false)


func test_a_mesh_appears_moves_hides_and_goes() -> void:
	var carrier: Node3D = _add(Node3D.new())
	var wall: MeshInstance3D = add_box(-WALL / 2.0, WALL / 2.0, carrier)
	await _expect_loss(LOSS, "a new wall")
	carrier.position.x = 20.0
	await _expect_loss(0.0, "its parent has moved")
	wall.position.x = -18.0
	await _expect_loss(LOSS, "it has moved back")
	carrier.hide()
	await _expect_loss(0.0, "its parent is hidden")
	level.include_hidden = true
	await _expect_loss(LOSS, "hidden meshes count")
	(wall.mesh as BoxMesh).size.x = 0.01
	await _expect_loss(0.0, "its mesh has shrunk")
	wall.mesh = _wall_mesh()
	await _expect_loss(LOSS, "it has another mesh")
	level.enabled = false
	await _expect_loss(0.0, "the level is disabled")
	level.enabled = true
	await _expect_loss(LOSS, "the level is enabled")
	wall.free()
	await _expect_loss(0.0, "it has gone")


func test_any_transform_keeps_a_solid() -> void:
	var wall: MeshInstance3D = _add(MeshInstance3D.new())
	wall.mesh = _wall_mesh()
	var shear: Basis = Basis(Vector3(1, 0.5, 0), Vector3.UP, Vector3.BACK)
	var mirror: Basis = Basis.from_scale(Vector3(1, -2, 1))
	for linear: Basis in [
		mirror, shear, shear * mirror, Basis(Vector3.UP, 3.0), Basis(Vector3.BACK, 2)
	]:
		wall.basis = Basis.from_scale(Vector3.ZERO)
		await _expect_loss(0.0, "a scale of 0")
		wall.basis = linear
		await _expect_loss(LOSS, "the basis %s" % linear)


func test_rotations_put_a_mesh_where_godot_draws_it() -> void:
	var dice: RandomNumberGenerator = RandomNumberGenerator.new()
	dice.seed = 3
	var pivot: Node3D = _add(Node3D.new())
	# The block lies far from its node's origin, so that a wrong rotation would miss the line.
	var offset: Vector3 = Vector3(20, 10, 5)
	var arrays: Array = BoxMesh.new().get_mesh_arrays()
	var doubled: Basis = Basis.from_scale(Vector3.ONE * 2.0)
	arrays[Mesh.ARRAY_VERTEX] = Transform3D(doubled, offset) * arrays[Mesh.ARRAY_VERTEX]
	for turn: int in 12:
		await _expect_loss(0.0, "no block")
		pivot.rotation = Vector3(dice.randf(), dice.randf(), dice.randf()) * TAU
		pivot.scale = Vector3(1.0 if turn % 2 else -1.0, 1.5, 1.2)
		pivot.position = PLACE - pivot.basis * offset
		var far_block: MeshInstance3D = MeshInstance3D.new()
		far_block.mesh = _array_mesh(arrays)
		pivot.add_child(far_block)
		await _expect_loss(LOSS, "the rotation %s" % pivot.rotation)
		far_block.free()


func test_csg_is_followed() -> void:
	var wall: CSGBox3D = _add(CSGBox3D.new())
	wall.size = WALL
	await _expect_loss(LOSS, "a CSG wall")
	var hole: CSGBox3D = CSGBox3D.new()
	hole.size = Vector3(5, 5, 5)
	hole.operation = CSGShape3D.OPERATION_SUBTRACTION
	wall.add_child(hole)
	await _expect_loss(0.0, "a hole in it")


func test_a_multimesh_is_followed() -> void:
	var many: MultiMesh = MultiMesh.new()
	many.transform_format = MultiMesh.TRANSFORM_3D
	many.use_colors = true
	many.mesh = _wall_mesh()
	many.instance_count = 2
	many.buffer = _instance(0, -1) + _instance(0, 1)
	(_add(MultiMeshInstance3D.new()) as MultiMeshInstance3D).multimesh = many
	await _expect_loss(2.0 * LOSS, "two instances")
	many.buffer = _instance(30, -1) + _instance(0, 1)
	await _expect_loss(LOSS, "one has moved")


func test_a_grid_map_is_followed() -> void:
	var library: MeshLibrary = MeshLibrary.new()
	library.create_item(5)
	library.set_item_mesh(5, _wall_mesh())
	var grid: GridMap = _add(GridMap.new())
	grid.mesh_library = library
	grid.set_cell_item(Vector3i(0, 0, 0), 5)
	grid.set_cell_item(Vector3i(0, 0, -1), 5)
	await _expect_loss(2.0 * LOSS, "two cells")
	var edge_on: int = grid.get_orthogonal_index_from_basis(Basis(Vector3.UP, PI / 2.0))
	grid.set_cell_item(Vector3i(0, 0, 0), GridMap.INVALID_CELL_ITEM)
	grid.set_cell_item(Vector3i(1, 0, 0), 5, edge_on)
	await _expect_loss(LOSS, "one is cleared, and a turned one is beside the line")
	library.set_item_mesh_transform(5, Transform3D(Basis.IDENTITY, Vector3(0, 30, 0)))
	grid.set_cell_item(Vector3i(-1, -15, 1), 5)
	grid.set_cell_item(Vector3i(0, -15, 0), 5)
	await _expect_loss(2.0 * LOSS, "two cells far below, whose mesh is raised")
	level.use = EarshotGeometry3D.Use.COLLISION_SHAPES
	await _expect_loss(0.0, "its item has no shapes")
	library.set_item_shapes(5, [_wall_mesh().create_trimesh_shape(), Transform3D.IDENTITY])
	level.refresh()
	await _expect_loss(LOSS, "its item has a shape")


func test_collision_shapes_block() -> void:
	var body: StaticBody3D = _add(StaticBody3D.new())
	var holder: CollisionShape3D = CollisionShape3D.new()
	body.add_child(holder)
	var mesh: BoxMesh = _wall_mesh()
	var shapes: Array[Shape3D] = [
		BoxShape3D.new(),
		SphereShape3D.new(),
		CapsuleShape3D.new(),
		CylinderShape3D.new(),
		mesh.create_trimesh_shape(),
		mesh.create_convex_shape(false),
	]
	for shape: Shape3D in shapes:
		shape.set(&"size", WALL)
		shape.set(&"height", 6.0)
		shape.set(&"radius", 2.0)
		holder.shape = shape
		holder.disabled = false
		await _expect_loss(LOSS, shape.get_class())
		holder.disabled = true
		await _expect_loss(0.0, "a disabled shape")

	var outline: CollisionPolygon3D = CollisionPolygon3D.new()
	body.add_child(outline)
	for side: float in [-4.0, 4.0]:
		outline.polygon = [
			Vector2(-side, -4), Vector2(side, -4), Vector2(side, 4), Vector2(-side, 4)
		]
		await _expect_loss(LOSS, "a polygon")
		outline.polygon = [Vector2(9, 9), Vector2(10, 9), Vector2(9, 10)]
		await _expect_loss(0.0, "a polygon beside the line")


func test_ground_shapes_block() -> void:
	var body: StaticBody3D = _add(StaticBody3D.new())
	body.rotation.x = PI / 2.0
	var holder: CollisionShape3D = CollisionShape3D.new()
	body.add_child(holder)
	var terrain: HeightMapShape3D = HeightMapShape3D.new()
	terrain.map_width = 9
	terrain.map_depth = 7
	for shape: Shape3D in [terrain, WorldBoundaryShape3D.new()]:
		holder.shape = shape
		await _expect_loss(LOSS, shape.get_class())
		holder.shape = null
		await _expect_loss(0.0, "no shape")


func test_a_wall_with_a_mesh_and_a_shape_counts_once() -> void:
	var wall: MeshInstance3D = _add(MeshInstance3D.new())
	wall.mesh = _wall_mesh()
	wall.create_trimesh_collision()
	for use: EarshotGeometry3D.Use in EarshotGeometry3D.Use.values():
		level.use = use
		await frames(3)
		await _expect_loss(LOSS, "use %d" % use)
		expect(world.get_stats()["meshes"] == 1, "one body stands for it")


func test_shapes_count_only_while_their_body_has_no_mesh() -> void:
	var body: StaticBody3D = _add(StaticBody3D.new())
	var holder: CollisionShape3D = CollisionShape3D.new()
	holder.shape = _wall_mesh().create_convex_shape(false)
	body.add_child(holder)
	await _expect_loss(LOSS, "the shape")
	var mesh: MeshInstance3D = add_box(Vector3(20, 0, 0), Vector3(21, 1, 1), body)
	await _expect_loss(0.0, "a mesh beside the line")
	mesh.free()
	await _expect_loss(LOSS, "the shape again")
	add_box(-WALL / 2.0, WALL / 2.0, body).add_to_group(&"earshot_ignore")
	await _expect_loss(0.0, "an ignored mesh")


func test_characters_areas_and_the_ignored_are_left_out() -> void:
	var ignored: Node3D = _add(Node3D.new())
	ignored.add_to_group(&"earshot_ignore")
	add_box(-WALL / 2.0, WALL / 2.0, ignored)
	add_box(-WALL / 2.0, WALL / 2.0, _add(CharacterBody3D.new()))
	var trigger: CollisionShape3D = CollisionShape3D.new()
	trigger.shape = _wall_mesh().create_convex_shape()
	_add(Area3D.new()).add_child(trigger)
	var fog: StandardMaterial3D = StandardMaterial3D.new()
	fog.billboard_mode = BaseMaterial3D.BILLBOARD_ENABLED
	add_box(-WALL / 2.0, WALL / 2.0, _add(Node3D.new())).material_override = fog
	await frames(3)
	expect(world.get_stats()["meshes"] == 0, "none is taken")

	var leaf: CharacterBody3D = CharacterBody3D.new()
	_add(EarshotDoor3D.new()).add_child(leaf)
	add_box(Vector3(-4, -4, -0.0215), Vector3(4, 4, 0.0215), leaf)
	await _expect_loss(29.0, "a door's leaf, of the default wood")


func test_materials_are_chosen_and_edited() -> void:
	var wall: MeshInstance3D = _add(MeshInstance3D.new())
	wall.mesh = _wall_mesh()
	wall.material_override = StandardMaterial3D.new()
	wall.material_override.resource_name = "Window_Glass"
	var glass: EarshotMaterial = flat_material(7.0)
	level.materials_by_name = {"*wood*": flat_material(50.0), "*glass": glass}
	await _expect_loss(7.0, "a matching name")
	glass.preset = "glass"
	await _expect_loss(34.0, "the preset's published loss")
	glass.transmission_loss = [11.0]
	expect(glass.preset == "custom", "an edit makes it custom")
	await _expect_loss(11.0, "the edited material")


func test_materials_survive_saving() -> void:
	var built_in: EarshotMaterial = EarshotMaterial.new()
	built_in.preset = "glass"
	built_in.furnishing = 0.5
	var custom: EarshotMaterial = flat_material(12.0)
	custom.scattering = 0.0
	for saved: EarshotMaterial in [built_in, custom]:
		var file: FileAccess = FileAccess.create_temp(FileAccess.WRITE, "material", "tres")
		ResourceSaver.save(saved, file.get_path())
		for copy: Resource in [load(file.get_path()), saved.duplicate()]:
			for property: String in [
				"preset", "furnishing", "transmission_loss", "thickness", "scattering"
			]:
				expect(copy.get(property) == saved.get(property), "%s is kept" % property)
	built_in.preset = "cheese"
	expect_complaint("cheese")


func _add(node: Node3D) -> Variant:
	node.position = PLACE
	level.add_child(node)
	return node


func _expect_loss(loss: float, what: String) -> void:
	if _player == null:
		_player = add_player(Vector3(0, 0, -8), EarshotPlayer3D.Propagation.OCCLUSION)
	var heard: float = 0.0
	for frame: int in MOST_FRAMES_TO_WAIT:
		await frames(1)
		heard = spreading(8) - _player.get_hearing().octaves_db[4]
		if absf(heard - loss) < 0.1:
			break
	expect_near(heard, loss, 0.1, "the loss with " + what)


static func _wall_mesh() -> BoxMesh:
	var mesh: BoxMesh = BoxMesh.new()
	mesh.size = WALL
	return mesh


static func _array_mesh(arrays: Array) -> ArrayMesh:
	var mesh: ArrayMesh = ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh


# A MultiMesh's instance, with a colour. With no window, Godot keeps only a whole buffer.
static func _instance(x: float, z: float) -> PackedFloat32Array:
	return [1, 0, 0, x, 0, 1, 0, 0, 0, 0, 1, z, 1, 1, 1, 1]
