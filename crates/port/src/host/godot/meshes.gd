# Draws meshes one after another, from a pool of MeshInstance3Ds. Angles are in degrees.
extends "painter.gd"

var _eye: Camera3D = null
var _instances := []
var _instances_used := 0


# Reads an OBJ file of triangles that lies beside a script. Its every `v` has a `vt` and a `vn`.
static func load_mesh(script: Script, file: String) -> ArrayMesh:
	var path := script.resource_path.get_base_dir().path_join(file)
	var tool := SurfaceTool.new()
	var place := Vector3.ZERO
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	for line in FileAccess.get_file_as_string(path).split("\n", false):
		var words := line.split(" ")
		var all := line.split_floats(" ")
		match words[0]:
			"v":
				place = Vector3(all[1], all[2], all[3])
				tool.set_color(Color(all[4], all[5], all[6]) if all.size() > 6 else Color.WHITE)
			"vt":
				tool.set_uv(Vector2(all[1], 1.0 - all[2]))
			"vn":
				tool.set_normal(Vector3(all[1], all[2], all[3]))
				tool.add_vertex(place)
			"f":
				# In Godot a front face runs clockwise.
				for corner in [1, 3, 2]:
					tool.add_index(int(words[corner].get_slice("/", 0)) - 1)
	return tool.commit()


# What is flat would hide the meshes, so the screen's colour is the camera's background.
func begin(target: Node, size: Vector2, clear = null) -> void:
	if target is SubViewport:
		super(target, size, clear)
		return
	super(target, size)
	if not _eye:
		_eye = Camera3D.new()
		_eye.environment = Environment.new()
		_eye.environment.background_mode = Environment.BG_COLOR
		target.add_child(_eye)
	_eye.environment.background_color = clear
	_instances_used = 0


func finish() -> void:
	super()
	for at in range(_instances.size()):
		_instances[at].visible = at < _instances_used


# Places the camera. One with a height has no perspective.
func view(
	eye: Array, target: Array, up: Array, fov: float, near: float, far: float, height := 0.0
) -> void:
	_eye.look_at_from_position(_vector(eye), _vector(target), _vector(up))
	if height:
		_eye.set_orthogonal(height, near, far)
	else:
		_eye.set_perspective(fov, near, far)


func mesh(
	shape: Mesh, _texture: Texture2D, at: Array, degrees: Array, scale: Array, origin: Array
) -> void:
	if _instances_used == _instances.size():
		_instances.append(MeshInstance3D.new())
		_target.add_child(_instances[-1])
	var item: MeshInstance3D = _instances[_instances_used]
	var turn := Basis.from_euler(_vector(degrees) * PI / 180.0, EULER_ORDER_XYZ)
	var placed := Transform3D(turn * Basis.from_scale(_vector(scale)), _vector(at))
	item.transform = placed.translated_local(-_vector(origin))
	item.mesh = shape
	# The shader may put its vertices anywhere.
	item.extra_cull_margin = 16384.0
	item.material_override = material
	material.render_priority = mini(_instances_used, Material.RENDER_PRIORITY_MAX)
	_instances_used += 1


static func _vector(lanes: Array) -> Vector3:
	return Vector3(lanes[0], lanes[1], lanes[2])
