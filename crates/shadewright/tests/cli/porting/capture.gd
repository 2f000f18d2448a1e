# Runs the project's scene with its clock stopped at 0, saves what it draws, and quits.
extends SceneTree

# A viewport shows what another drew a frame earlier.
const FRAMES := 4


func _initialize() -> void:
	Engine.time_scale = 0.0
	var main: Node = load("res://main.tscn").instance()
	root.add_child(main)
	for _frame in range(FRAMES):
		yield(VisualServer, "frame_post_draw")
		main.set_process_input(false)
		main.set("pointer", null)
	var picture := root.get_texture().get_data()
	picture.flip_y()
	picture.convert(Image.FORMAT_RGB8)
	quit(picture.save_png("res://drawn.png"))
