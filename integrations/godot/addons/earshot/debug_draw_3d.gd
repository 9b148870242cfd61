@icon("icons/debug_draw.svg")
class_name EarshotDebugDraw3D
extends Node3D
## Draws routes, echoes and labels in the running game, while it is visible.

## The flags of [member parts].
enum Part {
	SOURCES = 1,  ## A box and a label for each player that is playing.
	RAYS = 2,  ## Occlusion rays, from green (clear) to red (blocked).
	ROUTES = 8,  ## Each route, and the main one's length.
	APPARENT = 16,  ## Where a sound seems to come from.
	AMBIENCES = 64,  ## Ambiences, and the parts of them that are heard.
	AIR = 128,  ## The boxes of air round the listener.
	ECHOES = 256,  ## Each echo's path.
	SURFACES = 512,  ## The reflecting surfaces round the listener, from red (loud) to blue.
}

const _Selection := preload("internal/selection.gd")

## What is drawn.
@export_flags(
	"Sources:1",
	"Rays:2",
	"Routes:8",
	"Apparent:16",
	"Ambiences:64",
	"Air:128",
	"Echoes:256",
	"Surfaces:512"
)
var parts: int = Part.SOURCES | Part.ROUTES | Part.ECHOES
## The only player to draw. With none, all are drawn.
@export var only_player: EarshotPlayer3D
## Parts further than this from the listener are left out.
@export_range(1, 500, 1, "or_greater", "suffix:m") var max_distance: float = 50.0
## Draws over the level, so that what is behind a wall shows too.
@export var through_walls: bool = true

var _earshot_world: EarshotWorld
var _earshot_canvas: MeshInstance3D
var _earshot_lines: ArrayMesh = ArrayMesh.new()
var _earshot_paint: StandardMaterial3D = StandardMaterial3D.new()
var _earshot_labels: Array[Label3D] = []


func _init() -> void:
	if is_inside_tree():  # the script was set on a node that had already entered
		_earshot_enter_world()


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_WORLD:
		_earshot_enter_world()
	elif what == NOTIFICATION_EXIT_WORLD and _earshot_world:
		_earshot_world._updated.disconnect(_earshot_draw)


func _earshot_enter_world() -> void:
	if _earshot_canvas == null:
		_earshot_make_canvas()
	_earshot_world = EarshotWorld.of(self)
	if not _earshot_world._updated.is_connected(_earshot_draw):
		_earshot_world._updated.connect(_earshot_draw)


func _earshot_make_canvas() -> void:
	_earshot_paint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	_earshot_paint.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	_earshot_paint.vertex_color_use_as_albedo = true
	_earshot_paint.vertex_color_is_srgb = true
	_earshot_paint.disable_fog = true
	_earshot_canvas = MeshInstance3D.new()
	_earshot_canvas.mesh = _earshot_lines
	_earshot_canvas.material_override = _earshot_paint
	_earshot_canvas.top_level = true
	_earshot_canvas.add_to_group(_Selection.IGNORE_GROUP)
	add_child(_earshot_canvas, false, INTERNAL_MODE_BACK)


func _earshot_draw() -> void:
	_earshot_canvas.visible = is_visible_in_tree()
	if not _earshot_canvas.visible:
		return
	var player_id: int = 0
	if is_instance_valid(only_player) and only_player._earshot_native == _earshot_world._native:
		player_id = only_player._earshot_id
	var drawing: Variant = _earshot_world._native.draw(parts, player_id, max_distance)
	if drawing != null:
		_earshot_draw_lines(drawing["ends"], drawing["colors"])
		_earshot_draw_labels(drawing["labels"])


func _earshot_draw_lines(ends: PackedVector3Array, colors: PackedColorArray) -> void:
	_earshot_paint.no_depth_test = through_walls
	_earshot_lines.clear_surfaces()
	if not ends.is_empty():
		var arrays: Array = []
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = ends
		arrays[Mesh.ARRAY_COLOR] = colors
		_earshot_lines.add_surface_from_arrays(Mesh.PRIMITIVE_LINES, arrays)


func _earshot_draw_labels(wanted: Array) -> void:
	while _earshot_labels.size() < wanted.size():
		var added: Label3D = Label3D.new()
		added.billboard = BaseMaterial3D.BILLBOARD_ENABLED
		added.fixed_size = true
		added.pixel_size = 0.001
		added.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
		_earshot_canvas.add_child(added)
		_earshot_labels.append(added)
	for index: int in _earshot_labels.size():
		var label: Label3D = _earshot_labels[index]
		label.visible = index < wanted.size()
		if label.visible:
			label.position = wanted[index]["position"]
			label.modulate = wanted[index]["color"]
			label.text = wanted[index]["text"]
			# Seen from the listener, a route's label is often in line with its player's.
			var is_above: bool = wanted[index]["kind"] == Part.SOURCES
			label.vertical_alignment = (
				VERTICAL_ALIGNMENT_BOTTOM if is_above else VERTICAL_ALIGNMENT_TOP
			)
			label.no_depth_test = through_walls
