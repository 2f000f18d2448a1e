# Draws sprites, tiles and shapes one after another, each with its own shader values, from a
# pool of Polygon2Ds. A shape is a list of x, y, x, y and so on. Angles are in degrees, clockwise.
extends RefCounted

var shader: Shader = null
var blend := CanvasItemMaterial.BLEND_MODE_MIX
var tint := Color(1, 1, 1, 1)
var texture_filter := CanvasItem.TEXTURE_FILTER_LINEAR #if 4
var texture_repeat := CanvasItem.TEXTURE_REPEAT_DISABLED #if 4

var _target: Node = null
var _camera := Transform2D.IDENTITY
var _place := Transform2D.IDENTITY
# For each target, its polygons and how many of them this frame has used.
var _pools := {}
var _used := {}
var _uniforms := {}
var _plain_materials := {}


static func new_viewport(is_float: bool) -> SubViewport:
	var viewport := SubViewport.new()
	viewport.transparent_bg = true
	viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	viewport.use_hdr_2d = is_float #if 4
	viewport.usage = SubViewport.USAGE_3D_NO_EFFECTS if is_float else SubViewport.USAGE_2D #if 3
	viewport.render_target_v_flip = true #if 3
	return viewport


static func rectangle(width: float, height: float) -> Array:
	return [0.0, 0.0, 0.0, height, width, height, width, 0.0]


static func ellipse(radius_x: float, radius_y: float, segments: float) -> Array:
	var shape := []
	for at in range(int(segments)):
		var angle: float = TAU * at / int(segments)
		shape += [radius_x * cos(angle), radius_y * sin(angle)]
	return shape


# From 0 to 1, and the same as a scene file's `random` for the same arguments.
static func random(a: float, b: float) -> float:
	var floats := StreamPeerBuffer.new()
	floats.put_float(a + 0.0)
	floats.put_float(b + 0.0)
	floats.seek(0)
	var bits: int = (floats.get_u32() + 0x9e3779b9) & 0xffffffff
	bits = ((bits ^ (bits >> 16)) * 0x7feb352d + floats.get_u32()) & 0xffffffff
	bits = ((bits ^ (bits >> 15)) * 0x846ca68b) & 0xffffffff
	bits = ((bits ^ (bits >> 16)) * 0x7feb352d) & 0xffffffff
	return ((bits ^ (bits >> 15)) >> 8) / 16777216.0


# Starts on a viewport, or on a node that is on the screen. With no colour, it keeps its pixels.
func begin(target: Node, size: Vector2, clear = null) -> void:
	if target is SubViewport:
		target.size = size
		target.render_target_update_mode = SubViewport.UPDATE_ONCE
		if clear == null:
			target.render_target_clear_mode = SubViewport.CLEAR_MODE_NEVER
	_target = target
	_used[target] = 0
	shader = null
	blend = CanvasItemMaterial.BLEND_MODE_MIX
	camera()
	place()
	if clear != null:
		tint = clear
		fill(rectangle(size.x, size.y))
	tint = Color(1, 1, 1, 1)


# Hides what the last frame drew and this one has not.
func finish() -> void:
	for target in _pools:
		for at in range(_pools[target].size()):
			_pools[target][at].visible = at < _used[target]


func set_uniform(name: String, value) -> void:
	_uniforms[shader] = _uniforms.get(shader, {})
	_uniforms[shader][name] = value


# Says where the world goes on the screen. With no arguments, the world is the screen.
func camera(
	x := 0.0,
	y := 0.0,
	degrees := 0.0,
	scale_x := 1.0,
	scale_y := 1.0,
	origin_x := 0.0,
	origin_y := 0.0
) -> void:
	_camera = _placing(Vector2(x, y), degrees, Vector2(scale_x, scale_y), Vector2(origin_x, origin_y))


# Says where the next thing goes in the world.
func place(
	x := 0.0,
	y := 0.0,
	degrees := 0.0,
	scale_x := 1.0,
	scale_y := 1.0,
	origin_x := 0.0,
	origin_y := 0.0
) -> void:
	_place = _placing(Vector2(x, y), degrees, Vector2(scale_x, scale_y), Vector2(origin_x, origin_y))


# Draws a texture at that size, or the part of it that the last four arguments give.
func sprite(
	texture: Texture2D,
	width: float,
	height: float,
	left := 0.0,
	top := 0.0,
	across := 0.0,
	down := 0.0
) -> void:
	var part := Rect2(left, top, across, down) if across else Rect2(Vector2.ZERO, texture.get_size())
	_draw(texture, _corners(Rect2(0, 0, width, height)), _corners(part), [])


# `map` is rows of tiles' numbers, with -1 for none. As in Tiled, a number's top bits flip it.
func tiles(texture: Texture2D, map: Array, width: int, height: int) -> void:
	var size := Vector2(width, height)
	var across := int(texture.get_size().x / width)
	var points := []
	var texels := []
	var faces := []
	for row in range(map.size()):
		for column in range(map[row].size()):
			var number: int = map[row][column]
			if number >= 0:
				faces.append(PackedInt32Array(range(points.size(), points.size() + 4)))
				var index := number & 0xfffffff
				var is_turned := number & (1 << 29) != 0
				var span := Vector2(height, width) if is_turned else size
				for corner in _corners(Rect2(0, 0, 1, 1)):
					texels.append((Vector2(index % across, floor(float(index) / across)) + corner) * size)
					var at: Vector2 = Vector2(corner.y, corner.x) if is_turned else corner
					at = (Vector2((number >> 31) & 1, (number >> 30) & 1) - at).abs()
					points.append(Vector2(column * width, (row + 1) * height - span.y) + at * span)
	_draw(texture, points, texels, faces)


func fill(shape: Array) -> void:
	_draw(null, _points(shape), [], [])


func stroke(shape: Array, width: float, closed: bool) -> void:
	var points := _points(shape)
	var count := points.size()
	var edge := []
	var faces := []
	for at in range(count):
		var before: Vector2 = (points[at] - points[at - 1]).normalized()
		var after: Vector2 = (points[(at + 1) % count] - points[at]).normalized()
		before = before if closed or at > 0 else after
		after = after if closed or at + 1 < count else before
		var mitre := (before + after).rotated(PI / 2) * width / 2.0 / (1.0 + before.dot(after))
		edge += [points[at] + mitre, points[at] - mitre]
		if closed or at + 1 < count:
			var next: int = 2 * ((at + 1) % count)
			faces.append(PackedInt32Array([2 * at, 2 * at + 1, next]))
			faces.append(PackedInt32Array([next, 2 * at + 1, next + 1]))
	_draw(null, edge, [], faces)


static func _placing(at: Vector2, degrees: float, scale: Vector2, origin: Vector2) -> Transform2D:
	var scaled := Transform2D(Vector2(scale.x, 0), Vector2(0, scale.y), -origin * scale)
	return Transform2D(deg_to_rad(degrees), at) * scaled


static func _corners(box: Rect2) -> Array:
	var start := box.position
	return [start, Vector2(start.x, box.end.y), box.end, Vector2(box.end.x, start.y)]


static func _points(shape: Array) -> Array:
	var points := []
	for at in range(0, shape.size(), 2):
		points.append(Vector2(shape[at], shape[at + 1]))
	return points


func _material(old: Material) -> Material:
	if shader == null:
		if not blend in _plain_materials:
			_plain_materials[blend] = CanvasItemMaterial.new()
			_plain_materials[blend].blend_mode = blend
		return _plain_materials[blend]
	var material = old if old is ShaderMaterial else ShaderMaterial.new()
	material.shader = shader
	for name in _uniforms.get(shader, {}):
		material.set_shader_parameter(name, _uniforms[shader][name])
	return material


func _draw(texture: Texture2D, points: Array, texels: Array, faces: Array) -> void:
	_pools[_target] = _pools.get(_target, [])
	var pool: Array = _pools[_target]
	if _used[_target] == pool.size():
		pool.append(Polygon2D.new())
		_target.add_child(pool[-1])
	var item: Polygon2D = pool[_used[_target]]
	_used[_target] += 1
	item.transform = _camera * _place
	item.polygon = PackedVector2Array(points)
	item.polygons = faces
	item.uv = PackedVector2Array(texels)
	item.texture = texture
	item.material = _material(item.material)
	item.modulate = tint #if 3
	item.color = tint #if 4
	item.texture_filter = texture_filter #if 4
	item.texture_repeat = texture_repeat #if 4
