@tool
extends EditorPlugin
## Makes a designer's mistakes in the real editor, and checks the warnings that they bring.

var _failed: int = 0
var _scene: Node


func _ready() -> void:
	if "editor_test" in OS.get_cmdline_user_args():
		_run()


func _run() -> void:
	await _frames(5)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await _frames(1)
	EditorInterface.open_scene_from_path("res://demo/main.tscn")
	await _frames(5)
	_scene = EditorInterface.get_edited_scene_root()
	for path: String in ["Level", "Level/Door", "Radio/Tune", "Rain", "Drips", "Walker/Hands"]:
		await _expect_warning(_scene.get_node(path), "")
		_expect(
			not (_scene.get_node(path) as Node3D).get_gizmos().is_empty(), path + " has a gizmo"
		)
	_expect(ProjectSettings.has_setting("earshot/output/headphones"), "the settings are listed")

	var tune: Node3D = _scene.get_node("Radio/Tune")
	await _try(tune, "bus", &"Missing", "no audio bus")
	await _try(tune, "stream", null, "no stream")
	await _try(tune, "unit_size", 10.0, "clip")
	await _try(tune, "max_distance", 0.5, "Max Distance")
	await _try(tune, "emission_angle_enabled", true, "")
	await _try(_scene.get_node("Rain"), "size", Vector3.ZERO, "no volume")
	await _try(_scene.get_node("Rain"), "propagation", 0, "Outdoors")
	await _try(_scene.get_node("Level/Door"), "use", 2, "")
	await _try(_scene.get_node("Level/Door"), "rays_only", true, "Rays Only")

	var geometry: EarshotGeometry3D = _add(EarshotGeometry3D.new(), _scene)
	await _expect_warning(geometry, "Nothing below")
	_add(MeshInstance3D.new(), geometry).mesh = BoxMesh.new()
	await _expect_warning(geometry, "")
	_add(CollisionShape3D.new(), _add(StaticBody3D.new(), geometry)).shape = BoxShape3D.new()
	await _expect_warning(geometry, "two walls")
	geometry.free()
	await _expect_warning(_add(EarshotListener3D.new(), _scene), "")
	await _expect_warning(_add(EarshotListener3D.new(), _scene), "current too")
	_scene.get_node("Level").free()
	await _expect_warning(tune, "Nothing in this scene")

	var material: EarshotMaterial = EarshotMaterial.new()
	EditorInterface.edit_resource(material)
	material.absorption = []
	await _frames(2)
	_expect(material.absorption.size() == 8, "a material keeps eight octaves")
	print("editor: %d failed" % _failed)
	get_tree().quit(_failed)


func _add(node: Node, parent: Node) -> Variant:
	parent.add_child(node, true)
	node.owner = _scene
	return node


func _try(node: Node, property: String, value: Variant, words: String) -> void:
	var before: Variant = node.get(property)
	node.set(property, value)
	await _expect_warning(node, words)
	node.set(property, before)


# Selecting the node has the inspector and the gizmos run too. With no words, nothing may warn.
func _expect_warning(node: Node, words: String) -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	EditorInterface.edit_node(node)
	await _frames(2)
	var text: String = ""
	if node.has_method(&"_get_configuration_warnings"):
		text = "".join(node.call(&"_get_configuration_warnings"))
	_expect(words in text if words else text.is_empty(), "%s warns '%s'" % [node.name, text])


func _expect(holds: bool, what: String) -> void:
	if not holds:
		_failed += 1
		print("FAILED: " + what)


func _frames(count: int) -> void:
	for frame: int in count:
		await get_tree().process_frame
