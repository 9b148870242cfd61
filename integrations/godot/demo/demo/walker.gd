extends CharacterBody3D
## You: walks, looks round, and makes noises.

signal made_noise(at: Vector3, volume_db: float)

const WALKING_SPEED: float = 4.0  # metres a second
const SNEAKING_SPEED: float = 1.6
const SNEAKING_DB: float = -26.0
const WALKING_DB: float = -8.0
const STRIDE: float = 1.6  # metres
const RADIANS_PER_PIXEL: float = 0.003

var _walked: float = 0.0

@onready var _camera: Camera3D = $Camera3D
@onready var _footsteps: EarshotPlayer3D = $Footsteps
@onready var _hands: EarshotPlayer3D = $Hands


func _unhandled_input(event: InputEvent) -> void:
	var motion: InputEventMouseMotion = event as InputEventMouseMotion
	if motion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		var turn: Vector2 = -motion.screen_relative * RADIANS_PER_PIXEL
		rotation.y += turn.x
		_camera.rotation.x = clampf(_camera.rotation.x + turn.y, -1.5, 1.5)


func _physics_process(delta: float) -> void:
	var is_sneaking: bool = Input.is_physical_key_pressed(KEY_SHIFT)
	var wish: Vector3 = basis * Vector3(_axis(KEY_A, KEY_D), 0, _axis(KEY_W, KEY_S)).normalized()
	var fall: Vector3 = Vector3(0, velocity.y, 0) + get_gravity() * delta
	velocity = wish * (SNEAKING_SPEED if is_sneaking else WALKING_SPEED) + fall
	move_and_slide()
	_walked += get_position_delta().length() if is_on_floor() else 0.0
	if _walked > STRIDE:
		_walked = 0.0
		_footsteps.volume_db = SNEAKING_DB if is_sneaking else WALKING_DB
		_footsteps.pitch_scale = randf_range(0.85, 1.15)
		_sound(_footsteps)


func clap() -> void:
	_sound(_hands)


func _sound(player: EarshotPlayer3D) -> void:
	player.play()
	made_noise.emit(player.global_position, player.volume_db)


static func _axis(negative: Key, positive: Key) -> float:
	return (
		float(Input.is_physical_key_pressed(positive))
		- float(Input.is_physical_key_pressed(negative))
	)
