@icon("icons/debug_draw.svg")
class_name EarshotDebugDraw3D
extends Node3D
## Draws routes, echoes and labels in the running game, while it is visible.

## The parts of [member layers].
enum Layer {
	SOURCES = 1,  ## A box and a label for each player.
	RAYS = 2,  ## Occlusion rays, from green (clear) to red (blocked).
	ROUTES = 8,  ## Each route, and the main one's length.
	APPARENT = 16,  ## Where a sound seems to come from.
	AREAS = 64,  ## Ambiences, and the parts of them that are heard.
	AIR = 128,  ## The boxes of air round the listener.
	ECHOES = 256,  ## Each echo's path.
	ZONES = 512,  ## The reflecting surfaces round the listener, from red (loud) to blue.
}

const _Selection := preload("internal/selection.gd")

## What is drawn.
@export_flags(
	"Sources:1",
	"Rays:2",
	"Routes:8",
	"Apparent:16",
	"Areas:64",
	"Air:128",
	"Echoes:256",
	"Zones:512"
)
var layers: int = Layer.SOURCES | Layer.ROUTES | Layer.ECHOES
## The only player to draw. With none, all are drawn.
@export var only_player: EarshotPlayer3D
## Players further than this from the listener are left out.
@export_range(1, 500, 1, "or_greater", "suffix:m") var max_distance: float = 50.0
## Draws over the level, so that what is behind a wall shows too.
@export var through_walls: bool = true

var _world: EarshotWorld
var _canvas: MeshInstance3D
var _lines: ArrayMesh = ArrayMesh.new()
var _paint: StandardMaterial3D = StandardMaterial3D.new()
var _labels: Array[Label3D] = []


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		if _canvas == null:
			_make_canvas()
		_world = EarshotWorld.of(self)
		_world._updated.connect(_draw)
	elif what == NOTIFICATION_EXIT_TREE:
		_world._updated.disconnect(_draw)


func _make_canvas() -> void:
	_paint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	_paint.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	_paint.vertex_color_use_as_albedo = true
	_paint.vertex_color_is_srgb = true
	_paint.disable_fog = true
	_canvas = MeshInstance3D.new()
	_canvas.mesh = _lines
	_canvas.material_override = _paint
	_canvas.top_level = true
	_canvas.add_to_group(_Selection.IGNORE_GROUP)
	add_child(_canvas, false, INTERNAL_MODE_BACK)


func _draw() -> void:
	_canvas.visible = is_visible_in_tree()
	if not _canvas.visible:
		return
	var player_id: int = 0
	if is_instance_valid(only_player) and only_player._earshot_native == _world._native:
		player_id = only_player._earshot_id
	var drawing: Variant = _world._native.draw(layers, player_id, max_distance)
	if drawing != null:
		_draw_lines(drawing["ends"], drawing["colors"])
		_draw_labels(drawing["labels"])


func _draw_lines(ends: PackedVector3Array, colors: PackedColorArray) -> void:
	_paint.no_depth_test = through_walls
	_lines.clear_surfaces()
	if not ends.is_empty():
		var arrays: Array = []
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = ends
		arrays[Mesh.ARRAY_COLOR] = colors
		_lines.add_surface_from_arrays(Mesh.PRIMITIVE_LINES, arrays)


func _draw_labels(wanted: Array) -> void:
	while _labels.size() < wanted.size():
		var added: Label3D = Label3D.new()
		added.billboard = BaseMaterial3D.BILLBOARD_ENABLED
		added.fixed_size = true
		added.pixel_size = 0.001
		added.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
		_canvas.add_child(added)
		_labels.append(added)
	for index: int in _labels.size():
		var label: Label3D = _labels[index]
		label.visible = index < wanted.size()
		if label.visible:
			label.position = wanted[index]["position"]
			label.modulate = wanted[index]["color"]
			label.text = wanted[index]["text"]
			# Seen from the listener, a route's label is often in line with its player's.
			var is_above: bool = wanted[index]["kind"] == Layer.SOURCES
			label.vertical_alignment = (
				VERTICAL_ALIGNMENT_BOTTOM if is_above else VERTICAL_ALIGNMENT_TOP
			)
			label.no_depth_test = through_walls
