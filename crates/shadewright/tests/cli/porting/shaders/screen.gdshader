shader_type canvas_item;

group_uniforms look;
uniform vec4 ink : source_color = vec4(0.9, 0.4, 0.1, 1.0);
uniform float bands : hint_range(0.0, 10.0, 0.5) = 3.0;
uniform sampler2D behind : hint_screen_texture, repeat_disable, filter_linear;

void fragment() {
	vec3 lower = texture(behind, SCREEN_UV + vec2(0.0, 0.25)).bgr;
	COLOR.rgb = mix(COLOR.rgb, lower * ink.rgb, 0.5 + 0.5 * sin(SCREEN_UV.y * TAU * bands));
}
