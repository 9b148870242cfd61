extends "../suite.gd"
## The demo project's scene, played by its own keys.

var _demo: Node3D


func test_the_door_the_cave_and_the_guard() -> void:
	camera.free()
	_demo = (load("res://demo/main.tscn") as PackedScene).instantiate()
	add_child(_demo)
	var walker: Node3D = _demo.get_node("Walker")
	var tune: EarshotPlayer3D = _demo.get_node("Radio/Tune")
	var rain: EarshotPlayer3D = _demo.get_node("Rain")
	expect((await listen(rain)).level() > -30.0, "the rain is heard")
	var outdoors: float = rain.get_hearing().level_db

	var guard: Node3D = _demo.get_node("Guard")
	var gap: float = guard.position.distance_to(walker.position)
	_press(KEY_SPACE)
	await until(
		func() -> bool: return guard.position.distance_to(walker.position) < gap - 1.0,
		"the guard came to see"
	)

	walker.position = Vector3(-4, 0.92, -12)
	await settle(tune)
	var shut: float = tune.get_hearing().level_db
	expect_under(rain.get_hearing().level_db, outdoors - 2.0, "the rain's level in the hall")
	var room_decay: float = tune.get_hearing().decay_time
	_press(KEY_E)
	await until(
		func() -> bool: return tune.get_hearing().level_db > shut + 10.0, "the door let it in"
	)

	walker.position = Vector3(19, 0.92, -10)
	var drips: EarshotPlayer3D = _demo.get_node("Drips")
	await settle(drips)
	expect(drips.get_hearing().decay_time > 2.0 * room_decay, "the cave rings longer than a room")
	_press(KEY_SPACE)
	var loudest: float = 0.0
	for frame: Vector2 in (await record(1.0)).frames:
		loudest = maxf(loudest, maxf(absf(frame.x), absf(frame.y)))
	expect(loudest > 0.1 and loudest < 1.0, "a clap in the cave peaks at %.2f" % loudest)


func _press(key: Key) -> void:
	var event: InputEventKey = InputEventKey.new()
	event.physical_keycode = key
	event.pressed = true
	get_viewport().push_input(event)
