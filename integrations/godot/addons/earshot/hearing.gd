class_name EarshotHearing
extends RefCounted
## What one pair of ears hears of one sound.

## The level of silence.
const SILENT_DB: float = -200.0

# The octaves from 250 Hz to 4 kHz, which carry most of what makes a sound noticeable.
const _FIRST_MIDDLE_OCTAVE: int = 2
const _LAST_MIDDLE_OCTAVE: int = 6
const _OCTAVE_OF_1_KHZ: int = 4

## The level of the sound that comes straight, through walls or round corners, from 250 Hz to 4 kHz.
## A sound of 0 dB gives 0 at 1 m in the open, and -20 at 10 m.
var level_db: float = SILENT_DB
## The same for each of the octaves 63, 125, 250, 500, 1000, 2000, 4000 and 8000 Hz.
var octaves_db: PackedFloat32Array = []
## The level of what the surfaces reflect, for a player with reflections.
var reverb_db: float = SILENT_DB
## The seconds that its reverb takes to fall 60 dB at 1 kHz, for a player with reflections.
var decay_time: float = 0.0
## From 0 to 1: how far the sound is shut away, as by a wall.
var occlusion: float = 0.0
## From 0 to 1: how far only its straight line is blocked, as by a pillar.
var obstruction: float = 0.0
## The way from the ears to where the sound seems to come from, in global space.
var direction: Vector3 = Vector3.ZERO
## The place along [member direction] at the distance that the sound travels.
var apparent_position: Vector3 = Vector3.ZERO
## Whether the sound has a route.
var route_status: EarshotRoute.Status = EarshotRoute.Status.OFF
## The metres of its main route, or 0 with none.
var route_length: float = 0.0


func _init() -> void:
	octaves_db.resize(8)
	octaves_db.fill(SILENT_DB)


static func _from(result: Dictionary) -> EarshotHearing:
	var hearing: EarshotHearing = EarshotHearing.new()
	var dry: PackedFloat32Array = result["dry"]
	for octave: int in dry.size():
		hearing.octaves_db[octave] = _decibels(dry[octave])
	hearing.level_db = _middle_level(dry)
	hearing.reverb_db = _middle_level(result["wet"])
	hearing.decay_time = result["decay_times"][_OCTAVE_OF_1_KHZ]
	hearing.occlusion = result["occlusion"]
	hearing.obstruction = result["obstruction"]
	hearing.direction = result["direction"]
	hearing.apparent_position = result["apparent_position"]
	hearing.route_status = result["path_status"]
	hearing.route_length = result["path_length"]
	return hearing


static func _middle_level(gains: PackedFloat32Array) -> float:
	var middle: PackedFloat32Array = gains.slice(_FIRST_MIDDLE_OCTAVE, _LAST_MIDDLE_OCTAVE + 1)
	var energy: float = 0.0
	for gain: float in middle:
		energy += gain * gain
	return _decibels(sqrt(energy / middle.size()))


static func _decibels(gain: float) -> float:
	return maxf(linear_to_db(gain), SILENT_DB)
