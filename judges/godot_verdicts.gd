# The main scene of godot_verdicts.py: it has Godot, and then the driver, compile each shader.
extends Node

# Linking and drawing would have SwiftShader make machine code, which takes far longer.
const DRAW_NOTHING := """
const gl = WebGL2RenderingContext.prototype;
for (const name of ['drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced'])
	gl[name] = () => {};
gl.linkProgram = gl.useProgram = gl.uniformBlockBinding = () => {};
gl.getProgramParameter = (program, name) => name == gl.LINK_STATUS ? true : 0;
gl.getUniformBlockIndex = () => gl.INVALID_INDEX;
"""

var sprite := Sprite2D.new()
var mesh := MeshInstance3D.new()
var particles := GPUParticles2D.new()
var environment := Environment.new()


func _ready() -> void:
	JavaScriptBridge.eval(DRAW_NOTHING)
	RenderingServer.render_loop_enabled = false
	build_scene()
	var window := JavaScriptBridge.get_interface("window")
	var cases: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://cases.json"))
	await get_tree().process_frame
	RenderingServer.force_draw(false, 0.1)
	window.report("start", "", false)
	for title: String in cases:
		var shader := Shader.new()
		shader.take_over_path("res://" + title)
		shader.code = cases[title]
		shader.get_shader_uniform_list()
		if not JavaScriptBridge.eval("errors.some(line => /SHADER ERROR|shader type/.test(line))"):
			await draw_with(shader)
		window.report(title, "", false)
	window.report("end", "", true)


func build_scene() -> void:
	sprite.texture = ImageTexture.create_from_image(Image.create(2, 2, false, Image.FORMAT_RGBA8))
	mesh.mesh = QuadMesh.new()
	mesh.position.z = -2.0
	environment.background_mode = Environment.BG_SKY
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	var camera := Camera3D.new()
	camera.environment = environment
	var lights := [DirectionalLight2D.new(), DirectionalLight3D.new()]
	for node: Node in [sprite, mesh, particles, camera] + lights:
		add_child(node)


# The driver sees a shader only when something is drawn with it.
func draw_with(shader: Shader) -> void:
	var material := ShaderMaterial.new()
	material.shader = shader
	var mode := shader.get_mode()
	sprite.material = material if mode == Shader.MODE_CANVAS_ITEM else null
	mesh.material_override = material if mode == Shader.MODE_SPATIAL else null
	particles.process_material = material if mode == Shader.MODE_PARTICLES else null
	environment.sky = null
	if mode == Shader.MODE_SKY:
		environment.sky = Sky.new()
		environment.sky.sky_material = material
	RenderingServer.force_draw(false, 0.1)
	await get_tree().process_frame
