@tool
@icon("icons/material.svg")
class_name EarshotMaterial
extends Resource
## How a surface stops and reflects sound.
##
## Choose a [member preset]. Changing one of its values makes the material custom. The lists hold
## the octaves 63, 125, 250, 500, 1000, 2000, 4000 and 8000 Hz.

const _CUSTOM: String = "custom"
const _OCTAVES: int = 8
const _PRESET_PROPERTIES: Array[String] = [
	"transmission_loss", "absorption", "scattering", "thickness", "passable"
]

## A built-in material, or "custom". Each is a bare surface: see [member furnishing].
@export var preset: String = "brick":
	set = _set_preset
## Extra absorption, for the furniture, carpets and people that are not modelled. At 0 an empty
## concrete room rings for many seconds, as a real one does. A lived-in room has about 0.25.
@export_range(0, 1, 0.01) var furnishing: float = 0.0:
	set(value):
		furnishing = clampf(value, 0.0, 1.0)
		emit_changed()

@export_group("Values")
## The decibels that each octave loses in passing through.
@export var transmission_loss: PackedFloat32Array:
	set(value):
		transmission_loss = _octaves(value, INF)
		_edited()
## The share of each octave's energy that a reflection loses, from 0 to 1.
@export var absorption: PackedFloat32Array:
	set(value):
		absorption = _octaves(value, 1.0)
		_edited()
## The share of the reflected energy that leaves in all directions. The rest makes echoes.
@export_range(0, 1, 0.01) var scattering: float:
	set(value):
		scattering = clampf(value, 0.0, 1.0)
		_edited()
## The depth that the loss holds for: a wall twice as thick loses 6 dB more. 0 stands for any depth.
@export_range(0, 1, 0.001, "or_greater", "suffix:m") var thickness: float:
	set(value):
		thickness = maxf(value, 0.0)
		_edited()
## Routes may pass through it at its loss, as through a curtain or a window.
@export var passable: bool:
	set(value):
		passable = value
		_edited()

# Godot saves no value that equals its declared default, such as a thickness of 0, and loading would
# then leave the first preset's. So a custom material's values are saved together. Users' files
# have this name in them, so it must never change.
@warning_ignore("unused_private_class_variable")
@export_storage var _custom_values: Dictionary:
	set(values):
		for property: String in values:
			set(property, values[property])
	get:
		var values: Dictionary = {}
		if preset == _CUSTOM:
			for property: String in _PRESET_PROPERTIES:
				values[property] = get(property)
		return values

var _is_filling: bool = false


## The names that [member preset] takes, apart from "custom".
static func get_preset_names() -> PackedStringArray:
	var names: PackedStringArray = []
	for values: Dictionary in EarshotNativeWorld.get_presets():
		names.append(values["name"])
	return names


func _init() -> void:
	_set_preset(preset)


func _validate_property(property: Dictionary) -> void:
	if property.name == "preset":
		property.hint = PROPERTY_HINT_ENUM
		property.hint_string = ",".join(get_preset_names() + PackedStringArray([_CUSTOM]))
	elif property.name in _PRESET_PROPERTIES:
		property.usage &= ~PROPERTY_USAGE_STORAGE


func _set_preset(preset_name: String) -> void:
	if preset_name != _CUSTOM:
		var index: int = get_preset_names().find(preset_name)
		if index < 0:
			push_error("Earshot: there is no preset called '%s'." % preset_name)
			return
		var values: Dictionary = EarshotNativeWorld.get_presets()[index]
		_is_filling = true
		for property: String in _PRESET_PROPERTIES:
			set(property, values[property])
		_is_filling = false
	preset = preset_name
	emit_changed()


func _edited() -> void:
	if not _is_filling:
		_set_preset(_CUSTOM)


# Exactly eight values from 0 to `most`. A shorter list repeats its last value.
static func _octaves(values: PackedFloat32Array, most: float) -> PackedFloat32Array:
	var octaves: PackedFloat32Array = []
	for index: int in _OCTAVES:
		var value: float = 0.0 if values.is_empty() else values[mini(index, values.size() - 1)]
		octaves.append(clampf(value, 0.0, most))
	return octaves


func _to_options() -> Dictionary:
	var furnished: PackedFloat32Array = []
	for bare: float in absorption:
		furnished.append(lerpf(bare, 1.0, furnishing))
	return {
		"transmission_loss": transmission_loss,
		"absorption": furnished,
		"scattering": scattering,
		"thickness": thickness,
		"passable": passable,
	}
