# Draws each shader as `mod.rs` describes, and says which lines of `verdicts.txt` compile.
extends SceneTree

const SIZE: Vector2 = Vector2(256, 192)


func _init() -> void:
	for line in _read("res://verdicts.txt").split("\n", false):
		print("verdict ", _compiles(line.substr(1)))
	var views: Dictionary = {}
	for name in _read("res://names.txt").split("\n", false):
		var code: String = _read("res://%s.shader" % name)
		views[name + "-screen"] = _view(code, false)
		views[name + "-surface"] = _view(code, true)
	yield(VisualServer, "frame_post_draw")
	yield(VisualServer, "frame_post_draw")
	for name in views:
		var image: Image = views[name].get_texture().get_data()
		image.convert(Image.FORMAT_RGBA8 if views[name].transparent_bg else Image.FORMAT_RGB8)
		if not views[name].render_target_v_flip:
			image.flip_y()
		image.save_png("res://%s.png" % name)
	quit()


func _read(path: String) -> String:
	var file: File = File.new()
	file.open(path, File.READ)
	return file.get_as_text()


# A shader that is refused has no parameters.
func _compiles(code: String) -> bool:
	var shader: Shader = Shader.new()
	shader.code = "shader_type canvas_item; uniform float probe; " + code
	return not VisualServer.shader_get_param_list(shader.get_rid()).empty()


func _sprite() -> Sprite:
	var image: Image = Image.new()
	image.load("res://pattern.png")
	var texture: ImageTexture = ImageTexture.new()
	texture.create_from_image(image, Texture.FLAG_FILTER)
	var sprite: Sprite = Sprite.new()
	sprite.texture = texture
	sprite.position = SIZE / 2
	return sprite


func _view(code: String, is_surface: bool) -> Viewport:
	var view: Viewport = Viewport.new()
	view.transparent_bg = is_surface
	view.render_target_v_flip = is_surface
	view.usage = Viewport.USAGE_2D
	view.hdr = false
	view.size = SIZE
	view.render_target_update_mode = Viewport.UPDATE_ALWAYS
	root.add_child(view)

	var behind: Sprite = _sprite()
	behind.scale = Vector2(8, 6)
	view.add_child(behind)

	var shader: Shader = Shader.new()
	shader.code = code
	var material: ShaderMaterial = ShaderMaterial.new()
	material.shader = shader
	var sprite: Sprite = _sprite()
	sprite.material = material
	sprite.rotation_degrees = 20
	sprite.scale = Vector2(5, 4)
	sprite.modulate = Color8(255, 192, 128, 224)
	view.add_child(sprite)
	return view
