@tool
@icon("icons/listener.svg")
class_name EarshotListener3D
extends Node3D
## Hears from here, in place of the current camera.
##
## A step too long for its speed, such as a respawn, is taken for a jump, and heard at once.

const _Warnings := preload("internal/warnings.gd")

## Whether this is the listener. Of several, the last to become current is.
@export var current: bool = true:
	set(value):
		current = value
		if _earshot_world:
			_earshot_world._listeners.set_current(self, current)
		update_configuration_warnings()
## For a character seen from behind: distances and walls count from this node, while left and right
## are as the camera sees them.
@export var third_person: bool = false

var _earshot_world: EarshotWorld  # while it is in the tree of a running game


func _init() -> void:
	if is_inside_tree():  # the script was set on a node that had already entered
		_earshot_enter_world()


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_WORLD:
		_earshot_enter_world()
	elif what == NOTIFICATION_EXIT_WORLD and _earshot_world:
		_earshot_world._listeners.set_current(self, false)
		_earshot_world = null


func _get_configuration_warnings() -> PackedStringArray:
	return _Warnings.of_listener(self)


func _earshot_enter_world() -> void:
	if not Engine.is_editor_hint():
		_earshot_world = EarshotWorld.of(self)
		_earshot_world._listeners.set_current(self, current)
