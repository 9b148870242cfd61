extends RefCounted
## Captured stereo frames, and what the tests measure of them. Levels are in decibels against the
## power of Sounds.tone().

const Sounds := preload("sounds.gd")

var frames: PackedVector2Array = []
var rate: float = AudioServer.get_mix_rate()


func level(from: float = 0.0, to: float = INF) -> float:
	var power: Vector2 = _power(from, to)
	return _decibels(power.x + power.y)


## How much louder the right channel is than the left.
func right_over_left() -> float:
	var power: Vector2 = _power(0.0, INF)
	return _decibels(power.y) - _decibels(power.x)


## All its energy, as the seconds of the tone that have as much.
func tone_seconds() -> float:
	return pow(10.0, level() / 10.0) * frames.size() / rate


## The hertz of a steady tone, by its crossings of zero.
func pitch() -> float:
	var crossings: int = 0
	for index: int in range(1, frames.size()):
		crossings += int((frames[index - 1].x < 0.0) != (frames[index].x < 0.0))
	return crossings * rate / (2.0 * frames.size())


## The largest sample that is left when the tone is taken out, against the largest of all. Cutting
## the tone off leaves at least 0.14, at any phase. A fade over 512 frames leaves under 0.001.
func click() -> float:
	var twice_cosine: float = 2.0 * cos(TAU * Sounds.TONE_HERTZ / rate)
	var peak: float = 0.0
	var rest: float = 0.0
	for index: int in range(2, frames.size()):
		peak = maxf(peak, frames[index].length())
		var expected: Vector2 = twice_cosine * frames[index - 1] - frames[index - 2]
		rest = maxf(rest, (frames[index] - expected).length())
	return rest / peak


## The seconds at which it first exceeds a hundredth of the tone's amplitude.
func onset() -> float:
	for index: int in frames.size():
		if frames[index].length() > 0.01 * Sounds.AMPLITUDE:
			return index / rate
	return INF


func _power(from: float, to: float) -> Vector2:
	var part: PackedVector2Array = frames.slice(
		int(from * rate), int(minf(to * rate, frames.size()))
	)
	var sum: Vector2 = Vector2.ZERO
	for frame: Vector2 in part:
		sum += frame * frame
	return sum / maxi(part.size(), 1)


static func _decibels(power: float) -> float:
	return 10.0 * log(maxf(power, 1e-30) / (Sounds.AMPLITUDE ** 2 / 2.0)) / log(10.0)
