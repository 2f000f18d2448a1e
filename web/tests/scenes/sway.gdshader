// Godot's own vertices, and its blurred screen.
shader_type canvas_item;
uniform sampler2D screen : hint_screen_texture, filter_linear_mipmap;

void vertex() {
	VERTEX.x += 20.0 * sin(TIME) * UV.y;
}

void fragment() {
	COLOR = vec4(mix(textureLod(screen, SCREEN_UV, 3.0).rgb, vec3(UV, 0.0), 0.3), 1.0);
}
