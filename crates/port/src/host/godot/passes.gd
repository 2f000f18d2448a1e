# Draws on one viewport after another, each thing with a material of its own, from a pool of
# Polygon2Ds.
extends RefCounted

var material: Material = null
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
var _plain_materials := {}


static func new_viewport(is_float: bool) -> SubViewport:
	var viewport := SubViewport.new()
	viewport.transparent_bg = true
	viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	viewport.use_hdr_2d = is_float #if 4
	viewport.usage = SubViewport.USAGE_3D_NO_EFFECTS if is_float else SubViewport.USAGE_2D #if 3
	viewport.render_target_v_flip = true #if 3
	return viewport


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
	material = null
	blend = CanvasItemMaterial.BLEND_MODE_MIX
	_camera = Transform2D.IDENTITY
	if clear != null:
		tint = clear
		cover(null, size.x, size.y)
	tint = Color(1, 1, 1, 1)


# Hides what the last frame drew and this one has not.
func finish() -> void:
	for target in _pools:
		for at in range(_pools[target].size()):
			_pools[target][at].visible = at < _used[target]


func cover(texture: Texture2D, width: float, height: float) -> void:
	var texels := _corners(Rect2(Vector2.ZERO, texture.get_size())) if texture else []
	var faces := [PackedInt32Array([0, 1, 2]), PackedInt32Array([0, 2, 3])]
	_place = Transform2D.IDENTITY
	_draw(texture, _corners(Rect2(0, 0, width, height)), texels, faces)


static func _corners(box: Rect2) -> Array:
	var start := box.position
	return [start, Vector2(start.x, box.end.y), box.end, Vector2(box.end.x, start.y)]


func _plain_material() -> Material:
	if not blend in _plain_materials:
		_plain_materials[blend] = CanvasItemMaterial.new()
		_plain_materials[blend].blend_mode = blend
	return _plain_materials[blend]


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
	item.material = material if material else _plain_material()
	item.modulate = tint #if 3
	item.color = tint #if 4
	item.texture_filter = texture_filter #if 4
	item.texture_repeat = texture_repeat #if 4
