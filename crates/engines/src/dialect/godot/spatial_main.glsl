#undef main

// The shader's own definition, if it has one, stands.
#if godot_is_vertex
void vertex() {}

void main() {
    VERTEX = godot_position;
    NORMAL = godot_normal;
    UV = godot_uv;
    COLOR = godot_tint;
    vertex();
    godot_colour = COLOR;
#if !godot_assumes_POSITION
    POSITION = PROJECTION_MATRIX * (VIEW_MATRIX * (MODEL_MATRIX * vec4(VERTEX, 1.0)));
#endif
    gl_Position = godot_reversed * POSITION;
}
#else
void fragment() {}

out vec4 godot_result;

void main() {
    COLOR = godot_colour;
    fragment();
    // Colour is made linear by a cubic and encoded again by a power, which together darken what is dark.
    vec3 godot_light = ALBEDO * (ALBEDO * (ALBEDO * 0.305306011 + 0.682171111) + 0.012522878);
    godot_result = vec4(max(1.055 * pow(max(godot_light, 0.0), vec3(1.0 / 2.4)) - 0.055, 0.0), ALPHA);
}
#endif
