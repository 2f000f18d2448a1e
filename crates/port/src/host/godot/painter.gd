# Draws sprites, tiles and shapes one after another.
# A shape is a list of x, y, x, y and so on. Angles are in degrees, clockwise.
extends "passes.gd"


static func rectangle(width: float, height: float) -> Array:
	return [0.0, 0.0, 0.0, height, width, height, width, 0.0]


static func ellipse(radius_x: float, radius_y: float, segments: float) -> Array:
	var shape := []
	for at in range(int(segments)):
		var angle: float = TAU * at / int(segments)
		shape += [radius_x * cos(angle), radius_y * sin(angle)]
	return shape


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


static func _points(shape: Array) -> Array:
	var points := []
	for at in range(0, shape.size(), 2):
		points.append(Vector2(shape[at], shape[at + 1]))
	return points
