extends "../suite.gd"
## The add-on's public names, against the lists in tests/compat. Scenes store names and numbers,
## and leave out any value that equals its default, so defaults are promised too.

const Settings := preload("res://addons/earshot/internal/settings.gd")
# A material takes these from its preset, whose figures may be corrected.
const FROM_PRESET: Array[String] = ["transmission_loss", "absorption", "scattering", "thickness"]


func test_every_release_keeps_its_names() -> void:
	var promised: PackedStringArray = FileAccess.get_file_as_string("res://promised.txt").split(
		"\n", false
	)
	var today: PackedStringArray = []
	for entry: Dictionary in ProjectSettings.get_global_class_list():
		var path: String = entry["path"]
		if path.begins_with("res://addons/earshot/"):
			today.append_array(_lines_of(entry))
	for key: String in Settings.ALL:
		today.append("setting %s%s = %s" % [Settings.PREFIX, key, Settings.read(key)])
	for key: String in world.get_stats():
		today.append("stat %s" % key)

	for line: String in promised:
		expect(line in today, "this is gone: %s" % line)
	# So that no member becomes public by accident.
	for line: String in today:
		expect(line in promised, "this is in no release's godot.txt: %s" % line)


func _lines_of(entry: Dictionary) -> PackedStringArray:
	var path: String = entry["path"]
	var script: GDScript = load(path)
	var uid: String = ResourceUID.id_to_text(ResourceLoader.get_resource_uid(path))
	var members: PackedStringArray = _members_of(script)
	var inherited: PackedStringArray = _members_of(script.get_base_script())
	var lines: PackedStringArray = [
		"%s extends %s, in %s, %s" % [entry["class"], entry["base"], path.get_file(), uid]
	]
	for member: String in members:
		if member not in inherited:
			lines.append("%s.%s" % [entry["class"], member])
	return lines


func _members_of(script: Script) -> PackedStringArray:
	var members: PackedStringArray = []
	if script == null:
		return members
	var instance: Object = (script as GDScript).new()
	for property: Dictionary in script.get_script_property_list():
		var label: String = property["name"]
		var usage: int = property["usage"]
		var is_saved: bool = usage & PROPERTY_USAGE_STORAGE
		if usage & PROPERTY_USAGE_SCRIPT_VARIABLE and (is_saved or _is_public(label)):
			var has_default: bool = is_saved and label not in FROM_PRESET
			var default: String = " = %s" % [instance.get(label)] if has_default else ""
			members.append("%s: %s%s" % [label, _type_of(property), default])
	if instance is Node:
		instance.free()

	for method: Dictionary in script.get_script_method_list() + script.get_script_signal_list():
		var label: String = method["name"]
		if _is_public(label):
			members.append(_signature_of(method))
	var constants: Dictionary = script.get_script_constant_map()
	for label: String in constants:
		var value: Variant = constants[label]
		if _is_public(label) and value is Dictionary:
			for key: String in value:
				members.append("%s.%s = %s" % [label, key, value[key]])
		elif _is_public(label):
			members.append("%s = %s" % [label, value])
	return members


func _signature_of(method: Dictionary) -> String:
	var arguments: Array = method["args"]
	var defaults: Array = method["default_args"]
	var returned: Dictionary = method["return"]
	var optional: String = " with defaults %s" % [defaults] if not defaults.is_empty() else ""
	var types: String = ", ".join(arguments.map(_type_of))
	return "%s(%s) -> %s%s" % [method["name"], types, _type_of(returned), optional]


func _type_of(property: Dictionary) -> String:
	var type: int = property["type"]
	var named: String = property["class_name"]
	return named if not named.is_empty() else type_string(type)


# Godot names a property's own setter and getter with an @ in front.
func _is_public(label: String) -> bool:
	return not label.begins_with("_") and not label.begins_with("@")
