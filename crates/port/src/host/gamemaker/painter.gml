// Sprites, tiles and shapes, placed in a world that a camera looks at, in the drawing colour.
// A shape is a list of x, y, x, y and so on. Angles are in degrees, clockwise.

global.painter_view = matrix_build_identity();

/// @param {Real} _x
/// @param {Real} _y
/// @param {Real} _degrees
/// @param {Real} _scale_x
/// @param {Real} _scale_y
/// @param {Real} _origin_x
/// @param {Real} _origin_y
/// @return {Array<Real>}
function painter_matrix(_x, _y, _degrees, _scale_x, _scale_y, _origin_x, _origin_y) {
    var _scaled = matrix_build(-_origin_x * _scale_x, -_origin_y * _scale_y, 0, 0, 0, 0, _scale_x, _scale_y, 1);
    return matrix_multiply(_scaled, matrix_build(_x, _y, 0, 0, 0, -_degrees, 1, 1, 1));
}

/// @desc Says where the world goes on the screen. With no arguments, the world is the screen.
function painter_camera(_x = 0, _y = 0, _degrees = 0, _scale_x = 1, _scale_y = 1, _origin_x = 0, _origin_y = 0) {
    global.painter_view = painter_matrix(_x, _y, _degrees, _scale_x, _scale_y, _origin_x, _origin_y);
    matrix_set(matrix_world, global.painter_view);
}

/// @desc Says where the next thing goes in the world.
function painter_place(_x = 0, _y = 0, _degrees = 0, _scale_x = 1, _scale_y = 1, _origin_x = 0, _origin_y = 0) {
    var _own = painter_matrix(_x, _y, _degrees, _scale_x, _scale_y, _origin_x, _origin_y);
    matrix_set(matrix_world, matrix_multiply(_own, global.painter_view));
}

/// @desc Draws a sprite at that size, or the part of it that the last four arguments give.
/// @param {Asset.GMSprite} _sprite
/// @param {Real} _width
/// @param {Real} _height
function painter_sprite(_sprite, _width, _height, _left = 0, _top = 0, _across = undefined, _down = undefined) {
    _across ??= sprite_get_width(_sprite);
    _down ??= sprite_get_height(_sprite);
    draw_sprite_part_ext(_sprite, 0, _left, _top, _across, _down, 0, 0, _width / _across, _height / _down,
        draw_get_colour(), draw_get_alpha());
}

/// @desc The same for a surface.
/// @param {Id.Surface} _surface
/// @param {Real} _width
/// @param {Real} _height
function painter_surface(_surface, _width, _height, _left = 0, _top = 0, _across = undefined, _down = undefined) {
    _across ??= surface_get_width(_surface);
    _down ??= surface_get_height(_surface);
    draw_surface_part_ext(_surface, _left, _top, _across, _down, 0, 0, _width / _across, _height / _down,
        draw_get_colour(), draw_get_alpha());
}

/// @param {Asset.GMSprite} _sprite
/// @param {Array<Array<Real>>} _map Rows of tiles' numbers, with -1 for none. As in Tiled, a number's top bits flip it.
/// @param {Real} _width
/// @param {Real} _height
function painter_tiles(_sprite, _map, _width, _height) {
    var _across = sprite_get_width(_sprite) div _width;
    for (var _row = 0; _row < array_length(_map); _row++) {
        for (var _column = 0; _column < array_length(_map[_row]); _column++) {
            var _number = _map[_row][_column];
            if (_number < 0) continue;
            var _index = _number & $FFFFFFF;
            var _flip_x = (_number >> 31) & 1;
            var _flip_y = (_number >> 30) & 1;
            var _turned = (_number >> 29) & 1;
            var _colour = draw_get_colour();
            draw_sprite_general(_sprite, 0, (_index mod _across) * _width, (_index div _across) * _height, _width, _height,
                _column * _width + _flip_x * (_turned ? _height : _width),
                (_row + 1) * _height - (1 - _flip_y) * (_turned ? _width : _height),
                1 - 2 * (_turned ? _flip_y : _flip_x), _turned ? 2 * _flip_x - 1 : 1 - 2 * _flip_y, -90 * _turned,
                _colour, _colour, _colour, _colour, draw_get_alpha());
        }
    }
}

/// @param {Real} _width
/// @param {Real} _height
/// @return {Array<Real>}
function painter_rectangle(_width, _height) {
    return [0, 0, 0, _height, _width, _height, _width, 0];
}

/// @param {Real} _radius_x
/// @param {Real} _radius_y
/// @param {Real} _segments
/// @return {Array<Real>}
function painter_ellipse(_radius_x, _radius_y, _segments) {
    var _points = [];
    _segments = floor(_segments);
    for (var _at = 0; _at < _segments; _at++) {
        array_push(_points, _radius_x * cos(2 * pi * _at / _segments), _radius_y * sin(2 * pi * _at / _segments));
    }
    return _points;
}

/// @desc Draws a strip of triangles. GameMaker cuts a primitive short at about 1,000 vertices, so this takes several.
/// @param {Array<Real>} _points
function painter_strip(_points) {
    var _length = array_length(_points);
    for (var _start = 0; _start + 4 < _length; _start += 1000) {
        draw_primitive_begin(pr_trianglestrip);
        for (var _at = _start; _at < min(_start + 1004, _length); _at += 2) {
            draw_vertex(_points[_at], _points[_at + 1]);
        }
        draw_primitive_end();
    }
}

/// @desc Fills a shape whose every corner can be seen from its middle.
/// @param {Array<Real>} _points
function painter_fill(_points) {
    var _length = array_length(_points);
    var _middle_x = 0;
    var _middle_y = 0;
    for (var _at = 0; _at < _length; _at += 2) {
        _middle_x += 2 * _points[_at] / _length;
        _middle_y += 2 * _points[_at + 1] / _length;
    }
    var _strip = [];
    for (var _at = 0; _at <= _length; _at += 2) {
        array_push(_strip, _points[_at mod _length], _points[(_at + 1) mod _length], _middle_x, _middle_y);
    }
    painter_strip(_strip);
}

/// @param {Array<Real>} _points
/// @param {Real} _width
/// @param {Bool} _closed
function painter_stroke(_points, _width, _closed) {
    var _count = array_length(_points) div 2;
    var _strip = [];
    for (var _step = 0; _step < _count + _closed; _step++) {
        var _at = 2 * (_step mod _count);
        var _last = 2 * ((_step + _count - 1) mod _count);
        var _next = 2 * ((_step + 1) mod _count);
        var _before = point_direction(_points[_last], _points[_last + 1], _points[_at], _points[_at + 1]);
        var _after = point_direction(_points[_at], _points[_at + 1], _points[_next], _points[_next + 1]);
        if (!_closed && _step == 0) _before = _after;
        if (!_closed && _step == _count - 1) _after = _before;
        var _half_turn = angle_difference(_after, _before) / 2;
        var _mitre = _width / 2 / dcos(_half_turn);
        var _side_x = lengthdir_x(_mitre, _before + _half_turn + 90);
        var _side_y = lengthdir_y(_mitre, _before + _half_turn + 90);
        array_push(_strip, _points[_at] + _side_x, _points[_at + 1] + _side_y);
        array_push(_strip, _points[_at] - _side_x, _points[_at + 1] - _side_y);
    }
    painter_strip(_strip);
}
