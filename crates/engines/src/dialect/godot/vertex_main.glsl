#undef main

// The shader's own definition, if it has one, stands.
void vertex() {}

void main() {
    VERTEX = godot_position;
    UV = godot_uv;
#if godot_release == 3
    COLOR = vec4(1.0);
    MODULATE = godot_tint;
    vertex();
    godot_vertex_colour = COLOR;
    vec4 godot_place = vec4(VERTEX, 0.0, 1.0);
    if (!render_mode(skip_vertex_transform)) godot_place = WORLD_MATRIX * godot_place;
    gl_Position = PROJECTION_MATRIX * godot_place;
#else
    COLOR = godot_tint;
    if (render_mode(world_vertex_coords)) VERTEX = (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy;
    vertex();
    godot_colour = COLOR;
    vec4 godot_place = vec4(VERTEX, 0.0, 1.0);
    if (!render_mode(skip_vertex_transform) && !render_mode(world_vertex_coords)) {
        godot_place = MODEL_MATRIX * godot_place;
    }
    gl_Position = SCREEN_MATRIX * (CANVAS_MATRIX * godot_place);
#endif
}
