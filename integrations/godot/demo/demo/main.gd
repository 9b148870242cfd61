extends Node3D
## The demo's keys. Its sound needs no code: that is all in the scene's nodes.

const Walker := preload("walker.gd")

const HEADPHONES: String = "earshot/output/headphones"
const DOOR_DEGREES: float = 100.0
const DOOR_SECONDS: float = 0.8

var _is_door_open: bool = false

@onready var _door: EarshotDoor3D = $Level/Door
@onready var _drawing: EarshotDebugDraw3D = $Drawing
@onready var _walker: Walker = $Walker


func _unhandled_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	if event is InputEventMouseButton:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event is InputEventKey:
		_on_key((event as InputEventKey).physical_keycode)


func _on_key(key: Key) -> void:
	match key:
		KEY_ESCAPE:
			Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
		KEY_SPACE:
			_walker.clap()
		KEY_E:
			_is_door_open = not _is_door_open
			var degrees: float = DOOR_DEGREES if _is_door_open else 0.0
			create_tween().tween_property(_door, "rotation_degrees:y", degrees, DOOR_SECONDS)
		KEY_TAB:
			_drawing.visible = not _drawing.visible
		KEY_H:
			ProjectSettings.set_setting(
				HEADPHONES, not ProjectSettings.get_setting(HEADPHONES, false)
			)
