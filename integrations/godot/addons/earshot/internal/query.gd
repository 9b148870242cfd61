extends RefCounted
## One question to the native world, from its request to its answer.

# The longest wait for the level to be mapped. After that, hearing has no routes.
const MAPPING_WAIT_MSEC: int = 2000

## Null until it is in, and for ever if the request was refused, which the native side has logged.
var answer: Variant = null

var _native: EarshotNativeWorld
var _request: Callable
var _poll: Callable
var _id: Variant = null
var _deadline: int = Time.get_ticks_msec() + MAPPING_WAIT_MSEC


func _init(native: EarshotNativeWorld, request: Callable, poll: Callable) -> void:
	_native = native
	_request = request
	_poll = poll


## Call it after each update, until it says that the query has ended.
func step() -> bool:
	if _id != null:
		answer = _poll.call(_id)
		return answer != null
	if _native.get_air_progress() < 1.0 and Time.get_ticks_msec() < _deadline:
		return false
	_id = _request.call()
	return _id == null
