@tool
extends EditorNode3DGizmoPlugin
## Draws an icon for each node, a player's distances and cone, an ambience's region, and what a
## door or a geometry node takes.

const SourceOptions := preload("../internal/source_options.gd")
const Warnings := preload("../internal/warnings.gd")

const CIRCLE_SEGMENTS: int = 48
const CONE_SPOKES: int = 8
const ICON_SIZE: float = 0.04  # of the view's height


func _init() -> void:
	create_material("full", Color(0.4, 0.8, 1.0))
	create_material("silent", Color(0.4, 0.8, 1.0, 0.35))
	create_material("taken", Color(1.0, 0.75, 0.3), false, true)
	var folder: String = (get_script() as Script).resource_path.get_base_dir()
	for icon: String in ["player", "ambience", "listener"]:
		# Read as text, since the editor may not have imported the file yet.
		var image: Image = Image.new()
		var svg: String = FileAccess.get_file_as_string(folder.path_join("../icons/%s.svg" % icon))
		image.load_svg_from_string(svg, 8.0)
		image.generate_mipmaps()
		create_icon_material(icon, ImageTexture.create_from_image(image))


func _get_gizmo_name() -> String:
	return "Earshot"


func _has_gizmo(node: Node3D) -> bool:
	return node is EarshotPlayer3D or node is EarshotGeometry3D or node is EarshotListener3D


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var node: Node3D = gizmo.get_node_3d()
	if not node.is_inside_tree() or is_zero_approx(node.global_basis.determinant()):
		return
	var is_selected: bool = node in EditorInterface.get_selection().get_selected_nodes()
	if node is EarshotAmbience3D:
		gizmo.add_unscaled_billboard(get_material("ambience", gizmo), ICON_SIZE)
		_draw_ambience(gizmo, node as EarshotAmbience3D, is_selected)
	elif node is EarshotPlayer3D:
		gizmo.add_unscaled_billboard(get_material("player", gizmo), ICON_SIZE)
		if is_selected:
			_draw_player(gizmo, node as EarshotPlayer3D)
	elif node is EarshotListener3D:
		gizmo.add_unscaled_billboard(get_material("listener", gizmo), ICON_SIZE)
		_add(gizmo, "full", [Vector3.ZERO, Vector3.FORWARD])
	elif is_selected or node is EarshotDoor3D:
		_draw_taken(gizmo, node as EarshotGeometry3D)


func _draw_player(gizmo: EditorNode3DGizmo, player: EarshotPlayer3D) -> void:
	var full: float = SourceOptions.min_distance_of(player)
	var lines: PackedVector3Array = _sphere(full)
	if player.emission_angle_enabled:
		lines.append_array(_cone(deg_to_rad(player.emission_angle_degrees), 2.0 * full))
	_add(gizmo, "full", _unscaled(player) * lines)
	_add(gizmo, "taken", _unscaled(player) * _sphere(player.source_radius))
	_add(gizmo, "silent", _unscaled(player) * _sphere(player.max_distance))


func _draw_ambience(gizmo: EditorNode3DGizmo, ambience: EarshotAmbience3D, with_fade: bool) -> void:
	var inner: PackedVector3Array = _sphere(ambience.radius)
	var outer: PackedVector3Array = _sphere(ambience.radius + ambience.fade_distance)
	if ambience.shape == EarshotAmbience3D.Shape.BOX:
		var size: Vector3 = ambience.size * ambience.global_basis.get_scale().abs()
		inner = _box(AABB(-size / 2.0, size))
		outer = _box(AABB(-size / 2.0, size).grow(ambience.fade_distance))
	_add(gizmo, "full", _unscaled(ambience) * inner)
	if with_fade:
		_add(gizmo, "silent", _unscaled(ambience) * outer)


func _draw_taken(gizmo: EditorNode3DGizmo, geometry: EarshotGeometry3D) -> void:
	var to_local: Transform3D = geometry.global_transform.affine_inverse()
	var lines: PackedVector3Array = []
	for node: Node3D in Warnings.taken_by(geometry):
		lines.append_array(to_local * node.global_transform * _box(Warnings.bounds_of(node)))
	_add(gizmo, "taken", lines)


func _add(gizmo: EditorNode3DGizmo, material: String, lines: PackedVector3Array) -> void:
	if not lines.is_empty():
		gizmo.add_lines(lines, get_material(material, gizmo))


# Distances are in metres whatever the node's scale is.
static func _unscaled(node: Node3D) -> Transform3D:
	return Transform3D(node.global_basis.inverse() * node.global_basis.orthonormalized())


static func _circle(radius: float) -> PackedVector3Array:
	var lines: PackedVector3Array = []
	for index: int in CIRCLE_SEGMENTS:
		for end: int in [index, index + 1]:
			lines.append(Vector3(radius, 0, 0).rotated(Vector3.BACK, TAU * end / CIRCLE_SEGMENTS))
	return lines


static func _sphere(radius: float) -> PackedVector3Array:
	var lines: PackedVector3Array = []
	if radius > 0.0:
		for axis: Vector3 in [Vector3.RIGHT, Vector3.UP, Vector3.BACK]:
			lines.append_array(Transform3D(Basis(axis, PI / 2.0)) * _circle(radius))
	return lines


static func _cone(angle: float, length: float) -> PackedVector3Array:
	var mouth: Transform3D = Transform3D(Basis.IDENTITY, Vector3.FORWARD * length * cos(angle))
	var lines: PackedVector3Array = mouth * _circle(length * sin(angle))
	for spoke: int in CONE_SPOKES:
		lines.append_array(
			[Vector3.ZERO, lines[0].rotated(Vector3.BACK, TAU * spoke / CONE_SPOKES)]
		)
	return lines


static func _box(box: AABB) -> PackedVector3Array:
	var lines: PackedVector3Array = []
	# Each bit of a corner's number chooses one end of an axis.
	for corner: int in 8:
		for axis: int in [1, 2, 4]:
			if corner & axis == 0:
				lines.append_array([box.get_endpoint(corner), box.get_endpoint(corner | axis)])
	return lines
