extends SceneTree
## Compiles every script of a project with Godot's warnings, and untyped declarations, as errors.
## usage: godot --headless --path PROJECT --script THIS_FILE

const WARNINGS: String = "debug/gdscript/warnings/"
const WARN: int = 1
const ERROR: int = 2


func _initialize() -> void:
	for setting: Dictionary in ProjectSettings.get_property_list():
		var path: String = setting["name"]
		if path.begins_with(WARNINGS) and is_same(ProjectSettings.get_setting(path), WARN):
			ProjectSettings.set_setting(path, ERROR)
	ProjectSettings.set_setting(WARNINGS + "untyped_declaration", ERROR)
	ProjectSettings.set_setting(WARNINGS + "directory_rules", {})  # add-ons are exempt by default
	await ProjectSettings.settings_changed
	await process_frame

	var paths: PackedStringArray = _scripts_in("res://")
	var failed: int = 0
	for path: String in paths:
		var script: GDScript = load(path)
		failed += int(script == null or not script.can_instantiate())
	print("%d scripts checked, %d failed" % [paths.size(), failed])
	quit(0 if failed == 0 and not paths.is_empty() else 1)


func _scripts_in(folder: String) -> PackedStringArray:
	var paths: PackedStringArray = []
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() == "gd":
			paths.append(folder.path_join(file))
	for inner: String in DirAccess.get_directories_at(folder):
		paths.append_array(_scripts_in(folder.path_join(inner)))
	return paths
