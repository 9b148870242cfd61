extends AudioStreamWAV
## The demo's sounds, made when they are loaded so that it needs no sound files.

enum Kind { SILENCE, STEP, CLAP, DRIPS, RAIN, TUNE }

const RATE: int = 32000
const SECONDS: Array[float] = [0.1, 0.15, 0.12, 5.0, 3.0, 4.0]
const TUNE_SEMITONES: Array[int] = [0, 4, 7, 12, 9, 7, 4, 7, 5, 9, 12, 14, 12, 7, 4, 2]
const DRIP_TIMES: Array[float] = [0.1, 1.7, 2.3, 3.9]

@export var kind: Kind = Kind.SILENCE:
	set(value):
		kind = value
		_build()

var _smoothed: float = 0.0


func _build() -> void:
	var count: int = int(SECONDS[kind] * RATE)
	var bytes: PackedByteArray = []
	bytes.resize(2 * count)
	for index: int in count:
		bytes.encode_s16(2 * index, int(32767.0 * clampf(_sample(float(index) / RATE), -1.0, 1.0)))
	format = FORMAT_16_BITS
	mix_rate = RATE
	data = bytes
	loop_end = count - 1
	loop_mode = LOOP_FORWARD if kind >= Kind.DRIPS else LOOP_DISABLED


func _sample(time: float) -> float:
	match kind:
		Kind.STEP:
			return (_noise(0.12) + 0.25 * sin(TAU * 90.0 * time)) * exp(-40.0 * time)
		Kind.CLAP:
			return 0.9 * _noise(0.6) * exp(-55.0 * time)
		Kind.RAIN:
			return 0.12 * _noise(0.45)
		Kind.DRIPS:
			return _drips(time)
		Kind.TUNE:
			return _tune(time)
	return 0.0


# White noise through a low-pass filter. A brightness of 1 leaves it white.
func _noise(brightness: float) -> float:
	_smoothed = lerpf(_smoothed, randf_range(-1.0, 1.0), brightness)
	return _smoothed


static func _drips(time: float) -> float:
	var sum: float = 0.0
	for start: float in DRIP_TIMES:
		var age: float = time - start
		if age > 0.0 and age < 0.15:
			sum += 0.4 * sin(TAU * (800.0 + 90.0 * start + 6000.0 * age) * age) * exp(-50.0 * age)
	return sum


static func _tune(time: float) -> float:
	var age: float = fmod(time, 0.25)
	var hertz: float = 262.0 * pow(2.0, TUNE_SEMITONES[int(time / 0.25)] / 12.0)
	var phase: float = TAU * hertz * age
	return 0.2 * sin(phase + 2.5 * sin(2.0 * phase) * exp(-9.0 * age)) * (1.0 - age / 0.25) ** 2
