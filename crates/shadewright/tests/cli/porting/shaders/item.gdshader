shader_type canvas_item;

uniform vec4 ink : source_color = vec4(1.0, 0.5, 0.0, 1.0);
uniform float reach : hint_range(0.0, 8.0) = 4.0;
varying float height;

void vertex() {
    height = UV.y * 0.5;
}

void fragment() {
    vec4 below = texture(TEXTURE, UV + vec2(0.0, reach * TEXTURE_PIXEL_SIZE.y));
    COLOR.rgb = mix(COLOR.rgb * below.g, ink.rgb, height) + 0.2 * SCREEN_UV.y * sin(TIME + PI / 2.0);
}
