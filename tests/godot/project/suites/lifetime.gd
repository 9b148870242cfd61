extends "../suite.gd"
## Pausing, buses, listeners, scene changes, and nodes that go while they play.

const Propagation := EarshotPlayer3D.Propagation
const AHEAD: Vector3 = Vector3(0, 0, -1)
const NO_CLICK: float = 0.02


func test_a_freed_player_fades() -> void:
	var player: EarshotPlayer3D = add_player(AHEAD, Propagation.REFLECTIONS)
	await listen(player)
	expect_under((await record(0.3, func() -> void: player.free())).click(), NO_CLICK, "the click")
	expect_under((await record(0.1)).level(), -100.0, "the level afterwards")


func test_stopping_does_not_wait_for_the_frame_to_end() -> void:
	var player: EarshotPlayer3D = add_player(AHEAD, Propagation.DISTANCE)
	await listen(player)
	player.stop()
	hold_frame(2.0 * DRIVER_SECONDS)
	expect_under(AudioServer.get_bus_peak_volume_left_db(0, 0), -80.0, "the peak in that frame")


func test_a_script_is_replaced_while_it_plays() -> void:
	var player: EarshotPlayer3D = add_player(AHEAD, Propagation.DISTANCE)
	await listen(player)
	player.set_script(EarshotAmbience3D)
	expect_under((await listen(player)).level(), -80.0, "the old script's level")
	player.stream = Sounds.tone()
	player.play()
	expect((await listen(player)).level() > -3.0, "the new script plays")


func test_nodes_come_and_go_at_random() -> void:
	var dice: RandomNumberGenerator = RandomNumberGenerator.new()
	dice.seed = 7
	var streams: Array[AudioStream] = [Sounds.tone(), Sounds.tone(0.02), Sounds.noise(0.2)]
	var nodes: Array[Node3D] = []
	for step: int in 1500:
		var place: Vector3 = Vector3(dice.randf_range(2, 9), dice.randf(), dice.randf_range(-9, 9))
		var node: Node3D = nodes[dice.randi() % nodes.size()] if nodes else null
		match dice.randi() % 8 if node else 0:
			0, 1:
				nodes.append(add_player(place, dice.randi_range(0, 3), streams[dice.randi() % 3]))
				nodes[-1].call(&"play")
			2:
				nodes.append(add_box(place, place + Vector3(0.2, 2, 2)))
			3, 4:
				nodes.erase(node)
				node.free()
			5:
				node.reparent([self, level][dice.randi() % 2])
			6:
				node.position = place
			7:
				node.set(
					["stream_paused", "playing", "visible"][dice.randi() % 3], dice.randf() < 0.5
				)
		if step % 15 == 0:
			await frames(1)
	expect(world.get_stats()["sounds"] > 0, "some sounds play")
	for node: Node3D in nodes:
		node.free()
	camera.position.y = 100.0  # a jump cuts the reverb
	await frames(2)
	await record(0.5)
	expect_under((await record(0.1)).level(), -80.0, "the level once all have gone")
	expect(world.get_stats()["sounds"] == 0 and world.get_stats()["meshes"] == 0, "nothing is left")


func test_pausing_keeps_the_place() -> void:
	var player: EarshotPlayer3D = add_player(AHEAD, Propagation.DISTANCE, Sounds.tone(30.0))
	player.play()
	for pause: Callable in [get_tree().set_pause, player.set_stream_paused]:
		await listen(player)
		expect_under(
			(await record(0.3, pause.bind(true))).click(), NO_CLICK, "the click at pausing"
		)
		var place: float = player.get_playback_position()
		expect_under((await record(0.2)).level(), -100.0, "the level while paused")
		expect(player.get_playback_position() == place and not player.playing, "it is held")
		expect_under(
			(await record(0.3, pause.bind(false))).click(), NO_CLICK, "the click at resuming"
		)
		expect(player.get_playback_position() > place and player.playing, "it plays on")
	player.process_mode = Node.PROCESS_MODE_ALWAYS
	get_tree().paused = true
	expect_near((await listen(player)).level(), 0.0, 0.2, "the level of a player that always runs")
	get_tree().paused = false


func test_buses_are_followed() -> void:
	AudioServer.add_bus()
	AudioServer.set_bus_name(1, "Quiet")
	AudioServer.set_bus_volume_db(1, -10.0)
	var player: EarshotPlayer3D = add_player(AHEAD, Propagation.DISTANCE, Sounds.tone(30.0))
	player.play()
	await listen(player)
	expect_under((await record(0.3, player.set_bus.bind(&"Quiet"))).click(), NO_CLICK, "the click")
	expect_near((await listen(player)).level(), -10.0, 0.2, "the level on the quiet bus")
	expect_near((await record(0.2)).pitch(), 1000.0, 10.0, "the pitch with two buses")
	player.bus = &"Missing"
	expect_near((await listen(player)).level(), 0.0, 0.2, "the level on a bus that is missing")
	AudioServer.remove_bus(1)


func test_headphones_can_be_switched_while_playing() -> void:
	var player: EarshotPlayer3D = add_player(Vector3.RIGHT, Propagation.DISTANCE)
	var held: EarshotPlayer3D = add_player(Vector3.RIGHT, Propagation.DISTANCE)
	expect((await listen(player)).right_over_left() > 20.0, "stereo pans hard")
	held.stream_paused = true
	await record(2.0 * DRIVER_SECONDS)
	var switch: Callable = ProjectSettings.set_setting.bind("earshot/output/headphones", true)
	expect_under((await record(0.3, switch)).click(), NO_CLICK, "the click")
	# A head shades 1 kHz by only a few decibels.
	expect_near(
		(await listen(player)).right_over_left(), 5.0, 4.0, "the difference between the ears"
	)
	expect(held.has_stream_playback(), "a paused sound outlasts the switch")
	ProjectSettings.set_setting("earshot/output/headphones", false)


func test_the_listener_is_chosen() -> void:
	var player: EarshotPlayer3D = add_player(Vector3(2, 0, 0), Propagation.DISTANCE)
	var godots: AudioListener3D = AudioListener3D.new()
	godots.position.x = 6.0
	add_child(godots)
	godots.make_current()
	var heard: Recording = await listen(player)
	expect_near(heard.level(), spreading(4), 0.2, "the level at an AudioListener3D")

	var ours: EarshotListener3D = EarshotListener3D.new()
	ours.position.x = 10.0
	add_child(ours)
	heard = await listen(player)
	expect_near(heard.level(), spreading(8), 0.2, "the level at an EarshotListener3D")
	expect_under(heard.right_over_left(), -20.0, "its balance")
	ours.third_person = true
	heard = await listen(player)
	expect_near(heard.level(), spreading(8), 0.2, "the level in third person")
	expect(heard.right_over_left() > 20.0, "the camera has the sound on its right")

	ours.free()
	godots.free()
	camera.rotation.y = PI
	expect_under((await listen(player)).right_over_left(), -20.0, "the turned camera's balance")
	camera.free()
	await frames(2)
	await record(2.0 * DRIVER_SECONDS)
	expect_under((await record(0.2)).level(), -100.0, "the level with no listener")
	expect(not world.is_mapped(), "nothing is mapped for no listener")
	await until(func() -> bool: return not complaints.texts.is_empty(), "it warned")
	expect_complaint("no listener")


func test_scenes_change() -> void:
	var tree: SceneTree = get_tree()
	tree.current_scene = null  # so that the tests themselves stay
	for distance: float in [2.0, 8.0]:
		var scene: Node3D = Node3D.new()
		scene.add_child(Camera3D.new())
		var player: EarshotPlayer3D = EarshotPlayer3D.new()
		player.stream = Sounds.tone()
		player.autoplay = true
		player.position.z = distance
		scene.add_child(player)
		tree.change_scene_to_node(scene)
		await tree.scene_changed
		expect_near((await listen(player)).level(), spreading(distance), 0.2, "the scene's level")
	tree.unload_current_scene()


func test_another_world_3d_is_apart() -> void:
	var viewport: SubViewport = SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport)
	var elsewhere: EarshotGeometry3D = EarshotGeometry3D.new()
	viewport.add_child(elsewhere)
	add_box(Vector3(-9, -9, -0.6), Vector3(9, 9, -0.4), elsewhere)
	var other_id: int = EarshotWorld.of(elsewhere).get_instance_id()
	var player: EarshotPlayer3D = add_player(AHEAD, Propagation.OCCLUSION)
	expect_near((await listen(player)).level(), 0.0, 0.2, "the level beside another world's wall")
	viewport.free()
	await until(func() -> bool: return not is_instance_id_valid(other_id), "its world was freed")


func test_a_viewport_changes_its_world() -> void:
	add_box(Vector3(-9, -9, -0.6), Vector3(9, 9, -0.4))
	level.material = flat_material(10.0)
	var player: EarshotPlayer3D = add_player(AHEAD, Propagation.OCCLUSION, Sounds.tone())
	player.reverb_db = -INF
	player.play()
	await listen(player)
	# Godot complains if a viewport's old world is freed as it is replaced.
	var worlds: Array[World3D] = [get_world_3d(), World3D.new()]
	get_viewport().world_3d = worlds[1]
	world = EarshotWorld.of(self)
	expect_near((await listen(player)).level(), -10.0, 0.2, "the level in the new world")
	get_viewport().world_3d = worlds[0]


func test_the_first_sound_on_a_bus_is_whole() -> void:
	add_player(AHEAD, Propagation.DISTANCE).volume_db = -INF
	var player: EarshotPlayer3D = add_player(AHEAD, Propagation.DISTANCE, Sounds.tone(0.01))
	AudioServer.add_bus()
	AudioServer.set_bus_name(1, "New")
	player.bus = &"New"
	await record(2.0 * DRIVER_SECONDS)  # until the last test's sounds have faded
	var heard: Recording = await record(0.4, func() -> void: player.play.call_deferred())
	expect_near(heard.tone_seconds(), 0.01, 0.0005, "the seconds that are heard")
	AudioServer.remove_bus(1)


func test_sounds_past_the_limit_wait_for_a_voice() -> void:
	ProjectSettings.set_setting("earshot/output/max_voices", 1)
	await frames(2)
	var first: EarshotPlayer3D = add_player(AHEAD, Propagation.DISTANCE)
	var second: EarshotPlayer3D = add_player(2.0 * AHEAD, Propagation.DISTANCE)
	expect_near((await listen(second)).level(), 0.0, 0.2, "the level of the first alone")
	expect_complaint("max_voices")
	expect(world.get_stats()["unheard_sounds"] == 1, "the second is counted")
	first.stop()
	await until(func() -> bool: return world.get_stats()["unheard_sounds"] == 0, "it got a voice")
	expect_near((await listen(second)).level(), spreading(2), 0.2, "the level of the second")
	ProjectSettings.set_setting("earshot/output/max_voices", 512)
