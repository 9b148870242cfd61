extends Node
## Runs the tests of one suite: godot -- SUITE [PART OF A TEST'S NAME]

const Suite := preload("suite.gd")


func _ready() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	var script: GDScript = load("res://suites/%s.gd" % arguments[0])
	var passed: int = 0
	var failed: int = 0
	for method: Dictionary in script.get_script_method_list():
		var test: String = method["name"]
		if not test.begins_with("test_") or (arguments.size() > 1 and arguments[1] not in test):
			continue
		var suite: Suite = script.new()
		add_child(suite)
		var faults: PackedStringArray = await suite.run(test)
		suite.free()
		for fault: String in faults:
			print("FAILED %s: %s" % [test, fault])
		passed += int(faults.is_empty())
		failed += int(not faults.is_empty())
	print("%s: %d passed, %d failed" % [arguments[0], passed, failed])
	get_tree().quit(0 if passed > 0 and failed == 0 else 1)
