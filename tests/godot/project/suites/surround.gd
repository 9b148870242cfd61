extends "../suite.gd"
## A sound follows a change of device. The devices sink2, sink6 and sink8 have that many channels.

# Where each of Godot's channels stands, in degrees to the left. The LFE has no place.
const ANGLES: Dictionary[String, Array] = {
	"sink6": [30, -30, 0, null, 110, -110],
	"sink2": [90, -90],
	"sink8": [30, -30, 0, null, 150, -150, 90, -90],
}


func test_the_mix_rate_is_followed() -> void:
	AudioServer.output_device = "sink2"
	await until(func() -> bool: return AudioServer.get_bus_channels(0) == 1, "the mix is stereo")
	expect(AudioServer.get_mix_rate() == 96000.0, "Godot mixes at the project's rate")
	var player: EarshotPlayer3D = add_player(
		Vector3(0, 0, -8), EarshotPlayer3D.Propagation.OCCLUSION
	)
	player.reverb_db = -INF
	add_box(Vector3(-9, -9, -4.1), Vector3(9, 9, -4))
	level.material = flat_material(0.0)
	level.material.transmission_loss = [0, 0, 0, 10, 20, 30, 40, 50]
	# At a wrong rate the tone would fall in another octave.
	expect_near((await listen(player)).level(), spreading(8) - 20.0, 1.5, "the level at 1 kHz")


func test_each_loudspeaker_gets_its_own_sound() -> void:
	var player: EarshotPlayer3D = add_player(Vector3.FORWARD, EarshotPlayer3D.Propagation.DISTANCE)
	for device: String in ANGLES:
		AudioServer.output_device = device
		var angles: Array = ANGLES[device]
		for channel: int in angles.size():
			if angles[channel] != null:
				player.position = Vector3.FORWARD.rotated(Vector3.UP, deg_to_rad(angles[channel]))
				var what: String = "channel %d of %s sounded alone" % [channel, device]
				await until(_sounds_alone.bind(channel, angles.size()), what)

	AudioServer.set_bus_solo(0, true)
	await frames(30)
	await until(_sounds_alone.bind(7, 8), "it was heard on a soloed bus")
	AudioServer.set_bus_layout(AudioBusLayout.new())
	await until(_sounds_alone.bind(7, 8), "the sound came back after a new bus layout")
	AudioServer.add_bus_effect(0, AudioEffectAmplify.new())  # in place of the capture


func _sounds_alone(channel: int, count: int) -> bool:
	if 2 * AudioServer.get_bus_channels(0) != count:
		return false
	for other: int in count:
		var peak: float = AudioServer.get_bus_peak_volume_left_db(0, other >> 1)
		if other % 2 == 1:
			peak = AudioServer.get_bus_peak_volume_right_db(0, other >> 1)
		if absf(peak - linear_to_db(Sounds.AMPLITUDE)) > 0.3 if other == channel else peak > -50.0:
			return false
	return true
