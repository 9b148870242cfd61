extends RefCounted
## The streams that the tests play.

const AMPLITUDE: float = 0.25
const TONE_HERTZ: float = 1000.0


## A sine wave that lasts so many seconds, or with 0 for ever.
static func tone(seconds: float = 0.0) -> AudioStreamWAV:
	var samples: PackedFloat32Array = []
	for index: int in int((seconds if seconds > 0.0 else 1.0) * AudioServer.get_mix_rate()):
		samples.append(sin(TAU * TONE_HERTZ * index / AudioServer.get_mix_rate()))
	return _stream(samples, seconds == 0.0)


## White noise that lasts so many seconds, or with 0 for ever.
static func noise(seconds: float = 0.0) -> AudioStreamWAV:
	var dice: RandomNumberGenerator = RandomNumberGenerator.new()
	dice.seed = 1
	var samples: PackedFloat32Array = []
	for index: int in int((seconds if seconds > 0.0 else 1.0) * AudioServer.get_mix_rate()):
		samples.append(dice.randf_range(-1.0, 1.0))
	return _stream(samples, seconds == 0.0)


static func _stream(samples: PackedFloat32Array, loops: bool) -> AudioStreamWAV:
	var data: PackedByteArray = []
	# Godot plays a loop's end frame too, in place of its first.
	data.resize(2 * samples.size() + 2)
	for index: int in samples.size():
		data.encode_s16(2 * index, roundi(samples[index] * AMPLITUDE * 32767.0))
	var stream: AudioStreamWAV = AudioStreamWAV.new()
	stream.format = AudioStreamWAV.FORMAT_16_BITS
	stream.mix_rate = int(AudioServer.get_mix_rate())
	stream.data = data
	stream.loop_mode = AudioStreamWAV.LOOP_FORWARD if loops else AudioStreamWAV.LOOP_DISABLED
	stream.loop_end = samples.size()
	return stream
