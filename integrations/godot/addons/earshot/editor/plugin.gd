@tool
extends EditorPlugin
## Adds the gizmos and the project settings. The nodes work without it.

const Gizmos := preload("gizmos.gd")
const Settings := preload("../internal/settings.gd")

var _gizmos: Gizmos


func _enter_tree() -> void:
	Settings.register()
	_gizmos = Gizmos.new()
	add_node_3d_gizmo_plugin(_gizmos)


func _exit_tree() -> void:
	remove_node_3d_gizmo_plugin(_gizmos)
	_gizmos = null
