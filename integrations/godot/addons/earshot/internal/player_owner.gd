extends RefCounted
## Destroys a native player when the script instance that holds this goes. Unlike a node's own
## notifications, that also covers set_script().

var _native: EarshotNativeWorld
var _id: int


func _init(native: EarshotNativeWorld, id: int) -> void:
	_native = native
	_id = id


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		# A node that is outside the tree may be freed on any thread.
		_native.call_deferred(&"player_destroy", _id)
