extends "../suite.gd"
## What a game hears of walls, corners, doors and rooms.

const Propagation := EarshotPlayer3D.Propagation


func test_a_wall_takes_its_loss_once() -> void:
	var player: EarshotPlayer3D = add_player(Vector3(0, 0, -4), Propagation.REFLECTIONS)
	expect_near((await listen(player)).level(), spreading(4), 0.2, "the level in the open")
	add_room(Vector3(-1, -1, -5), Vector3(1, 1, -3))
	level.material = flat_material(30.0)
	player.propagation = Propagation.ROUTES
	player.reverb_db = -INF
	expect_near((await listen(player)).level(), spreading(4) - 30.0, 0.3, "the level behind a wall")
	expect(player.get_hearing().route_status == EarshotRoute.Status.UNREACHABLE, "it has no route")


func test_sound_comes_round_a_corner() -> void:
	add_box(Vector3(-60, -60, -3.05), Vector3(3, 60, -2.95))
	level.material = flat_material(80.0)
	var player: EarshotPlayer3D = add_player(Vector3(0, 0, -6), Propagation.ROUTES)
	player.reverb_db = -INF
	var heard: Recording = await listen(player)
	var length: float = 2.0 * Vector2(3, 2.95).length() + 0.1
	expect_near(player.get_hearing().route_length, length, 0.1, "the route's length")
	# Maekawa's barrier, which is given against the straight line.
	var fresnel_number: float = 2.0 * (length - 6.0) / 0.343
	var barrier: float = 10.0 * log(3.0 + 20.0 * fresnel_number) / log(10.0)
	expect_near(heard.level(), spreading(6) - barrier, 3.0, "the level")
	expect(heard.right_over_left() > 6.0, "it comes from the corner, on the right")


func test_a_door_opens() -> void:
	add_room(Vector3(-3, -1.5, -6), Vector3(3, 1.5, 2))
	add_box(Vector3(-3, -1.5, -2.1), Vector3(-0.8, 1.5, -1.9))
	add_box(Vector3(0.8, -1.5, -2.1), Vector3(3, 1.5, -1.9))
	level.material = flat_material(80.0)
	var door: EarshotDoor3D = EarshotDoor3D.new()
	door.material = flat_material(20.0)
	door.position = Vector3(-0.8, 0, -2)
	level.add_child(door)
	add_box(Vector3(0, -1.5, -0.02), Vector3(1.6, 1.5, 0.02), door)
	var player: EarshotPlayer3D = add_player(Vector3(0, 0, -4), Propagation.ROUTES)
	player.reverb_db = -INF
	expect_near((await listen(player)).level(), spreading(4) - 20.0, 0.5, "the level when shut")

	door.openness = 0.5
	expect_near((await listen(player)).level(), spreading(4) - 3.0, 0.5, "the level when half open")
	door.openness = 0.0
	await settle(player)
	var swing: Tween = create_tween()
	swing.tween_property(door, "rotation_degrees:y", 100.0, 0.5)
	var opening: Recording = await record(0.1, func() -> void: await swing.finished)
	expect_under(opening.click(), 0.02, "the click as it swings")
	expect_near((await listen(player)).level(), spreading(4), 0.5, "the level when swung open")


func test_a_room_rings_after_the_player_is_freed() -> void:
	add_room(Vector3(-4, -2, -4), Vector3(4, 2, 2))
	level.material = flat_material(80.0, 0.15)
	ProjectSettings.set_setting("earshot/propagation/air_absorption", false)
	var player: EarshotPlayer3D = add_player(
		Vector3(1, 0, -3), Propagation.REFLECTIONS, Sounds.noise(0.05)
	)
	player.finished.connect(player.queue_free)
	var probe: EarshotPlayer3D = add_player(player.position, Propagation.REFLECTIONS)
	probe.volume_db = -70.0
	await settle(probe)
	probe.free()
	var heard: Recording = await record(1.2, player.play)
	ProjectSettings.set_setting("earshot/propagation/air_absorption", true)
	expect(not is_instance_valid(player), "the player has gone")

	# Eyring's formula, for 192 cubic metres and 208 square metres.
	var decay_time: float = 0.161 * 192.0 / (-208.0 * log(1.0 - 0.15))
	var start: float = heard.onset()
	var fall: float = heard.level(start + 0.2, start + 0.4) - heard.level(start + 0.6, start + 0.8)
	expect_near(0.4 * 60.0 / fall, decay_time, 0.2 * decay_time, "the decay time")
	# The diffuse field has 16 pi (1 - a) / (S a) of the energy at 1 m. The noise has two thirds of
	# the tone's power.
	var energy: float = (0.1 + 16.0 * PI * 0.85 / (208.0 * 0.15)) * 0.05 * 2.0 / 3.0
	expect_near(linear_to_db(heard.tone_seconds() / energy) / 2.0, 0.0, 2.0, "the energy, in dB")


func test_rain_stays_outdoors() -> void:
	var rain: EarshotAmbience3D = EarshotAmbience3D.new()
	rain.stream = Sounds.noise()
	rain.size = Vector3(100, 40, 100)
	rain.rotation.y = 0.5
	rain.outdoors = true
	rain.fade_distance = 1000.0
	rain.propagation = Propagation.ROUTES
	rain.reverb_db = -INF
	rain.autoplay = true
	add_child(rain)
	var open: Recording = await listen(rain)
	expect_near(open.level(), linear_to_db(2.0 / 3.0) / 2.0, 1.0, "the level in the rain")
	expect_near(open.right_over_left(), 0.0, 1.0, "its balance")
	add_room(Vector3(-2, -1, -2), Vector3(2, 1, 2))
	level.material = flat_material(25.0)
	expect_near((await listen(rain)).level(), open.level() - 25.0, 1.5, "the level in a hut")


func test_an_ambience_turns_and_moves_with_its_node() -> void:
	var river: EarshotAmbience3D = EarshotAmbience3D.new()
	river.stream = Sounds.tone()
	river.size = Vector3(100, 2, 2)
	river.position = Vector3(30, 0, 0)
	river.fade_distance = 10.0
	river.autoplay = true
	add_child(river)
	await settle(river)
	expect_near(river.get_hearing().level_db, 0.0, 0.1, "the level inside")
	river.rotation.y = PI / 4.0  # its nearest edge is now 20 m away
	await settle(river)
	expect_under(river.get_hearing().level_db, -100.0, "the level beyond its fade")
	river.shape = EarshotAmbience3D.Shape.SPHERE
	river.radius = 31.0
	await settle(river)
	expect_near(river.get_hearing().level_db, 0.0, 0.1, "the level inside the sphere")


func test_guards_hear_and_find_routes() -> void:
	add_box(Vector3(-60, -60, -3.05), Vector3(3, 60, -2.95))
	add_room(Vector3(-11, -1, -11), Vector3(-9, 1, -9))
	level.material = flat_material(60.0)
	var noise: Vector3 = Vector3(0, 0, -6)
	await until(world.is_mapped, "the level was mapped")
	var heard: Array[EarshotHearing] = await world.hear(
		noise, [Vector3(0, 0, -16), Vector3.ZERO, Vector3(-10, 0, -10)], -6.0
	)
	expect_near(heard[0].level_db, spreading(10) - 6.0, 0.2, "the level in sight")
	expect(heard[1].route_status == EarshotRoute.Status.FOUND, "the second guard has a route")
	expect_near(heard[1].direction.x, sqrt(0.5), 0.05, "the way to the corner")
	expect_near(heard[2].level_db, spreading(sqrt(116.0)) - 66.0, 0.5, "the level in a cell")
	expect_under((await world.hear(noise, [Vector3(0, 0, -16)], 0.0, 9.0))[0].level_db, -100, "far")
	expect((await world.hear(noise, [])).is_empty(), "no ears hear nothing")

	var route: EarshotRoute = await world.find_route(noise, Vector3.ZERO)
	expect_near(route.length, 2.0 * Vector2(3, 2.95).length() + 0.1, 0.1, "the route's length")
	expect(route.points[0] == noise and route.points[-1] == Vector3.ZERO, "it joins the ends")
	route = await world.find_route(noise, Vector3(-10, 0, -10))
	expect(route.status == EarshotRoute.Status.UNREACHABLE, "the cell has no route")

	heard = await world.hear(Vector3(NAN, 0, 0), [Vector3.ZERO])
	expect_complaint("must be finite")
	expect(heard[0].level_db == EarshotHearing.SILENT_DB, "a refused sound is silent")


func test_routes_and_labels_are_drawn() -> void:
	add_box(Vector3(-60, -60, -3.05), Vector3(3, 60, -2.95))
	var player: EarshotPlayer3D = add_player(Vector3(0, 0, -6), Propagation.ROUTES)
	player.name = "Café"
	player.reverb_db = -INF
	var drawer: EarshotDebugDraw3D = EarshotDebugDraw3D.new()
	drawer.position = Vector3(5, 5, 5)
	level.add_child(drawer)
	await settle(player)
	var canvas: MeshInstance3D = drawer.get_child(0, true)
	var ends: PackedVector3Array = canvas.mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]
	var nearest: float = INF
	for end: Vector3 in canvas.global_transform * ends:
		nearest = minf(nearest, end.distance_to(Vector3(3, 0, -3)))
	expect_under(nearest, 0.2, "the gap between the lines and the corner")
	var texts: String = ""
	for label: Label3D in canvas.get_children():
		texts += label.text
	expect("not playing" not in texts, "only what plays is labelled")
	expect("Café" in texts, "a label names the player")
	expect(world.get_stats()["meshes"] == 1, "the drawing is no part of the level")
