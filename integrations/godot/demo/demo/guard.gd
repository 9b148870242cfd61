extends CharacterBody3D
## Listens for noises, and walks the way that one came.

const THRESHOLD_DB: float = -34.0
const EARSHOT: float = 60.0  # metres beyond which no noise need be searched for
const SPEED: float = 1.8  # metres a second
const NEAR_ENOUGH: float = 0.7  # metres

var _way: PackedVector3Array = []

@onready var _ears: Marker3D = $Ears
@onready var _label: Label3D = $Label3D


func _physics_process(delta: float) -> void:
	velocity = Vector3(0, velocity.y, 0) + get_gravity() * delta
	if not _way.is_empty():
		var ahead: Vector3 = (_way[0] - global_position) * Vector3(1, 0, 1)
		if ahead.length() < NEAR_ENOUGH:
			_way.remove_at(0)
		else:
			velocity += ahead.normalized() * SPEED
			look_at(global_position + ahead)
	move_and_slide()


func on_noise(at: Vector3, volume_db: float) -> void:
	var world: EarshotWorld = EarshotWorld.of(self)
	var heard: EarshotHearing = (await world.hear(at, [_ears.global_position], volume_db, EARSHOT))[
		0
	]
	var notices: bool = heard.level_db > THRESHOLD_DB
	_label.text = "%s (%d dB)" % ["Who's there?" if notices else "All quiet", heard.level_db]
	_label.modulate = Color.ORANGE if notices else Color.WHITE
	if notices:
		_way = (await world.find_route(_ears.global_position, at)).points
