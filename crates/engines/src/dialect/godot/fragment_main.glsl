#undef main

// The shader's own definition, if it has one, stands.
void fragment() {}

out vec4 godot_result;

void main() {
#if godot_release == 3
    COLOR = godot_vertex_colour;
#else
    COLOR = godot_colour;
#endif
#if godot_release != 3 || !godot_assumes_COLOR
    COLOR *= texture(TEXTURE, UV);
#endif
#if godot_assumes_NORMAL
    NORMAL.xy = texture(NORMAL_TEXTURE, UV).xy * 2.0 - 1.0;
    NORMAL.z = sqrt(max(0.0, 1.0 - dot(NORMAL.xy, NORMAL.xy)));
    if (godot_release != 3) NORMAL.y = -NORMAL.y;
#endif
    fragment();
    godot_result = COLOR;
    if (render_mode(light_only)) godot_result.a = 0.0;
#if godot_release == 3 && !godot_assumes_MODULATE
    godot_result *= MODULATE;
#endif
}
