@tool
@icon("icons/geometry.svg")
class_name EarshotGeometry3D
extends Node3D
## Makes everything below it block and reflect sound.
##
## It takes mesh instances, multimeshes, CSG, grid maps and collision shapes, and follows them as
## they move, appear and go. A geometry node further down takes over for what lies below that one.
## [br][br]
## Left out are characters, billboards, areas, and any node in the group
## [code]earshot_ignore[/code], with all that lies below it.

enum Use {
	AUTOMATIC,  ## Meshes, and the shapes of bodies that have no mesh below them or as their parent.
	MESHES,  ## Meshes alone.
	COLLISION_SHAPES,  ## Collision shapes alone. They are simpler, so this is the quickest.
}

const _Warnings := preload("internal/warnings.gd")

## What its surfaces are made of. With none, a level is of furnished brick, and a door of wood.
@export var material: EarshotMaterial:
	set(value):
		material = value
		refresh()
## Other materials, for surfaces whose visual material or node has a name that matches. A key may
## have [code]*[/code] and [code]?[/code], and case is ignored. The first match counts.
@export var materials_by_name: Dictionary[String, EarshotMaterial] = {}:
	set(value):
		materials_by_name = value
		refresh()
## Which of the nodes below it are taken.
@export var use: Use = Use.AUTOMATIC:
	set(value):
		use = value
		refresh()
## Whether any of it is taken.
@export var enabled: bool = true:
	set(value):
		enabled = value
		refresh()
## Takes meshes that are not visible too, such as stand-ins for sound, or rooms hidden by culling.
@export var include_hidden: bool = false:
	set(value):
		include_hidden = value
		refresh()
## For clutter: it muffles what is behind it, but routes need not go round it.
@export var rays_only: bool = false:
	set(value):
		rays_only = value
		refresh()

var _earshot_world: EarshotWorld  # while it is in the tree of a running game


func _init() -> void:
	if is_inside_tree():  # the script was set on a node that had already entered
		_earshot_enter_world()


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_WORLD:
			_earshot_enter_world()
		NOTIFICATION_EXIT_WORLD:
			if _earshot_world:
				refresh()
			_earshot_world = null
		NOTIFICATION_CHILD_ORDER_CHANGED, NOTIFICATION_EDITOR_POST_SAVE:
			if Engine.is_editor_hint():
				refresh()


func _get_configuration_warnings() -> PackedStringArray:
	return _Warnings.of_geometry(self)


## Reads everything below it afresh. Only a change of names, groups, visual materials or a
## [MeshLibrary] needs this, or an edit of [member materials_by_name] in place.
func refresh() -> void:
	if _earshot_world:
		_earshot_world._level.refresh(self)
	elif is_inside_tree():
		update_gizmos()
		update_configuration_warnings()


func _earshot_enter_world() -> void:
	if not Engine.is_editor_hint():
		_earshot_world = EarshotWorld.of(self)
		refresh()


func _earshot_is_in(native: EarshotNativeWorld) -> bool:
	return _earshot_world != null and _earshot_world._native == native
