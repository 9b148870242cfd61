@tool
@icon("icons/door.svg")
class_name EarshotDoor3D
extends EarshotGeometry3D
## Makes what lies below it a door, a window or a hatch: routes may pass through it, at its loss.
##
## Open it by moving this node or its meshes. Or leave those in place, and set [member openness].

## The share of the sound's energy that passes freely: 0 when shut, and 1 when wide open.
@export_range(0, 1, 0.01) var openness: float = 0.0:
	set(value):
		openness = clampf(value, 0.0, 1.0)
		if _earshot_world:
			_earshot_world._level.set_openness(self)
