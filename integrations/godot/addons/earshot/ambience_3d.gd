@tool
@icon("icons/ambience.svg")
class_name EarshotAmbience3D
extends EarshotPlayer3D
## A sound that fills a region, such as rain, wind or a river.
##
## Inside the region it is heard from all round. Elsewhere it comes from the loudest part of the
## region, which may be through a door or a window. The node's scale stretches a box.

enum Shape {
	BOX,  ## A box of [member size]. It turns about the vertical with the node.
	SPHERE,  ## A sphere of [member radius].
}

# The library's EARSHOT_SHAPE_*.
enum _Kind { BOX = 0, SPHERE = 1, POLYGON = 2 }

const _UNUSED_PROPERTIES: Array[String] = [
	"attenuation_model",
	"unit_size",
	"max_distance",
	"doppler_tracking",
	"source_radius",
	"emission_angle_enabled",
	"emission_angle_degrees",
	"emission_angle_filter_attenuation_db",
]

## The shape of the region, which is centred on the node.
@export var shape: Shape = Shape.BOX:
	set(value):
		shape = value
		notify_property_list_changed()
		_earshot_apply_options()
## The box's width, height and depth. For rain, make it reach over the roofs.
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var size: Vector3 = Vector3(20, 10, 20):
	set(value):
		size = value.abs()
		_earshot_apply_options()
## The sphere's radius.
@export_range(0.1, 100, 0.01, "or_greater", "suffix:m") var radius: float = 10.0:
	set(value):
		radius = value
		_earshot_apply_options()
## How far the sound carries from the region, along its way, before it has faded to silence.
@export_range(0, 100, 0.1, "or_greater", "suffix:m") var fade_distance: float = 20.0:
	set(value):
		fade_distance = value
		_earshot_apply_options()
## Only the parts of the region under open sky sound, as with rain.
@export var outdoors: bool = false:
	set(value):
		outdoors = value
		_earshot_apply_options()


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		set_notify_transform(true)
	elif what == NOTIFICATION_TRANSFORM_CHANGED:
		_earshot_apply_options()


func _validate_property(property: Dictionary) -> void:
	var other_shape: String = "radius" if shape == Shape.BOX else "size"
	if property.name == other_shape or property.name in _UNUSED_PROPERTIES:
		property.usage &= ~PROPERTY_USAGE_EDITOR


func _get_configuration_warnings() -> PackedStringArray:
	return super() + _Warnings.of_ambience(self)


func _earshot_area() -> Variant:
	var area: Dictionary = {"fade_distance": fade_distance, "outdoors": outdoors}
	if shape == Shape.SPHERE:
		area.merge({"kind": _Kind.SPHERE, "center": global_position, "radius": radius})
		return area

	var bounds: AABB = global_transform * AABB(-size / 2.0, size)
	var plan: PackedVector2Array = _earshot_plan()
	if plan.is_empty():
		area.merge({"kind": _Kind.BOX, "min": bounds.position, "max": bounds.end})
	else:
		area.merge({"kind": _Kind.POLYGON, "points": plan})
		area.merge({"bottom": bounds.position.y, "top": bounds.end.y})
	return area


# The outline of the box from above, or none if the box lies along the world's axes.
func _earshot_plan() -> PackedVector2Array:
	var box: AABB = AABB(-size / 2.0, size)
	var corners: PackedVector2Array = []
	for index: int in 8:
		var corner: Vector3 = global_transform * box.get_endpoint(index)
		corners.append(Vector2(corner.x, corner.z))
	var hull: PackedVector2Array = Geometry2D.convex_hull(corners)
	hull.remove_at(hull.size() - 1)  # it repeats the first
	var is_aligned: bool = global_basis.orthonormalized().is_equal_approx(Basis.IDENTITY)
	return PackedVector2Array() if is_aligned or hull.size() < 3 else hull
