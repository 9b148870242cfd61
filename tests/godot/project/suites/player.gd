extends "../suite.gd"
## The player as a stand-in for AudioStreamPlayer3D.

const Propagation := EarshotPlayer3D.Propagation
const AHEAD: Vector3 = Vector3(0, 0, -1)


func test_distance_models_match_godots() -> void:
	var ours: EarshotPlayer3D = add_player(Vector3(0, 0, -30), Propagation.DISTANCE)
	var theirs: AudioStreamPlayer3D = AudioStreamPlayer3D.new()
	theirs.stream = ours.stream
	theirs.position = ours.position
	theirs.attenuation_filter_db = 0.0
	add_child(theirs)
	# Each has a model, a unit size, a volume and a maximum distance. The last is over max_db.
	for case: Array in [
		[0, 10, -6, 0], [0, 10, 0, 40], [2, 10, 0, 0], [3, 1, -3, 60], [1, 5, 15, 0]
	]:
		var levels: Array[float] = []
		for player: Node3D in [theirs, ours]:
			for index: int in 4:
				player.set(
					["attenuation_model", "unit_size", "volume_db", "max_distance"][index],
					case[index]
				)
			ours.playing = player == ours
			theirs.playing = player == theirs
			await frames(3)
			await record(DRIVER_SECONDS)
			levels.append((await record(0.1)).level())
		expect_near(levels[1], levels[0], 0.3, "the level for %s" % [case])


func test_a_one_shot_is_whole_and_finishes_once() -> void:
	var player: EarshotPlayer3D = add_player(AHEAD, Propagation.REFLECTIONS, Sounds.tone(0.01))
	var ends: Array[bool] = []
	player.finished.connect(func() -> void: ends.append(player.playing))
	var heard: Recording = await record(0.4, player.play)
	expect_near(heard.tone_seconds(), 0.01, 0.0005, "the seconds that are heard")
	expect(ends == [false], "it finished once, and was no longer playing")
	player.play()
	expect(player.playing, "it plays at once")
	player.stop()
	expect_under((await record(0.3)).level(), -100.0, "the level of a sound that never started")
	expect(ends.size() == 1, "stop() does not finish")


func test_a_pooled_player_starts_with_its_new_walls() -> void:
	add_box(Vector3(-9, -9, -2.1), Vector3(9, 9, -1.9))
	level.material = flat_material(30.0)
	var player: EarshotPlayer3D = add_player(AHEAD, Propagation.OCCLUSION)
	player.reverb_db = -INF
	await settle(player)
	player.position.z = -3.0
	player.play()
	await frames(1)
	expect_near(player.get_hearing().octaves_db[4], spreading(3) - 30.0, 0.2, "its first level")


func test_polyphony_cuts_the_oldest() -> void:
	var player: EarshotPlayer3D = add_player(AHEAD, Propagation.DISTANCE, Sounds.tone())
	player.max_polyphony = 2
	for count: int in 3:
		player.play()
	expect_near((await listen(player)).level(), 6.02, 0.2, "the level of two in phase")


func test_pitch_volume_and_seeking() -> void:
	var player: EarshotPlayer3D = add_player(AHEAD, Propagation.DISTANCE, Sounds.tone(30.0))
	player.play(1.0)
	expect_near(player.get_playback_position(), 1.0, 0.02, "the position at the start")
	player.pitch_scale = 2.0
	player.volume_linear = 0.5
	var heard: Recording = await listen(player)
	expect_near(heard.pitch(), 2000.0, 10.0, "the pitch")
	expect_near(heard.level(), -6.02, 0.3, "the level")
	player.play()
	player.seek(7.0)
	expect_near(player.get_playback_position(), 7.0, 0.02, "the position after seeking")
	player.pitch_scale = 0.0
	expect_complaint("pitch_scale")


func test_a_cone_faces_forward() -> void:
	var player: EarshotPlayer3D = add_player(AHEAD, Propagation.DISTANCE)
	player.emission_angle_enabled = true
	expect_near((await listen(player)).level(), -12.0, 0.2, "the level from behind")
	player.look_at(Vector3.ZERO)
	expect_near((await listen(player)).level(), 0.0, 0.2, "the level from in front")


func test_any_stream_plays() -> void:
	var randomizer: AudioStreamRandomizer = AudioStreamRandomizer.new()
	randomizer.add_stream(0, Sounds.tone())
	var player: EarshotPlayer3D = add_player(AHEAD, Propagation.DISTANCE, randomizer)
	player.play()
	expect_near((await listen(player)).level(), 0.0, 0.2, "the randomizer's level")

	var generator: AudioStreamGenerator = AudioStreamGenerator.new()
	player.stream = generator
	expect(not player.playing, "a new stream stops it")
	await record(2.0 * DRIVER_SECONDS)
	var samples: PackedVector2Array = []
	for index: int in 4410:
		samples.append(Vector2.ONE * Sounds.AMPLITUDE * sin(TAU * index / 44.1))
	var push: Callable = func() -> void:
		player.play()
		(player.get_stream_playback() as AudioStreamGeneratorPlayback).push_buffer(samples)
	expect_near((await record(0.4, push)).tone_seconds(), 0.1, 0.005, "the generator's seconds")


func test_an_animation_plays_it() -> void:
	var player: EarshotPlayer3D = add_player(AHEAD, Propagation.DISTANCE, Sounds.tone())
	var animation: Animation = Animation.new()
	animation.length = 100.0
	var track: int = animation.add_track(Animation.TYPE_AUDIO)
	animation.track_set_path(track, get_path_to(player))
	animation.audio_track_insert_key(track, 0.0, Sounds.tone(0.1))
	var library: AnimationLibrary = AnimationLibrary.new()
	library.add_animation(&"beep", animation)
	var animator: AnimationPlayer = AnimationPlayer.new()
	animator.add_animation_library(&"", library)
	add_child(animator)
	var heard: Recording = await record(0.5, animator.play.bind(&"beep"))
	expect_near(heard.tone_seconds(), 0.1, 0.02, "the seconds that are heard")


func test_doppler_raises_an_approaching_tone() -> void:
	var player: EarshotPlayer3D = add_player(
		Vector3(0, 0, -200), Propagation.DISTANCE, Sounds.tone()
	)
	player.doppler_tracking = EarshotPlayer3D.DOPPLER_TRACKING_IDLE_STEP
	player.play()
	create_tween().tween_property(player, "position:z", -200.0 + 20.0 * 9.0, 9.0)
	await record(1.2)
	expect_near((await record(0.5)).pitch(), 1000.0 * 343.0 / 323.0, 20.0, "the pitch")


func test_mistakes_are_named() -> void:
	var player: EarshotPlayer3D = add_player(AHEAD, Propagation.ROUTES)
	player.reverb_db = -INF
	player.unit_size = 0.0
	expect_complaint("min_distance")
	player.unit_size = 1.0
	await settle(player)
	player.position.x = NAN
	await frames(2)
	expect_complaint("stays where it was")
	expect_near((await listen(player)).level(), 0.0, 0.2, "the level after those")

	var buried: EarshotPlayer3D = add_player(Vector3(10, 0, 0), Propagation.ROUTES)
	add_box(Vector3(8, -2, -2), Vector3(12, 2, 2))
	await settle(buried)
	expect_complaint("inside a solid")
	remove_child(buried)
	buried.play()
	expect_complaint("inside the scene tree")
	buried.free()


func test_a_player_inside_its_own_small_mesh_is_heard() -> void:
	var radio: MeshInstance3D = add_box(Vector3(-0.3, -0.2, -4.1), Vector3(0.3, 0.2, -3.9))
	var player: EarshotPlayer3D = add_player(radio.position, Propagation.REFLECTIONS)
	await settle(player)
	expect_near(player.get_hearing().level_db, spreading(4), 3.0, "its level")
