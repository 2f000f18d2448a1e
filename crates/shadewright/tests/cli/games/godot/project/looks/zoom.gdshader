shader_type canvas_item;
instance uniform float gain = 1.0;
varying vec4 tint;
varying vec2 place;

void vertex() {
	tint = COLOR;
	place = VERTEX + MODEL_MATRIX[3].xy * 0.25;
}

void fragment() {
	// The left shows the picture, the middle how it is read, and the right its place.
	COLOR = texture(TEXTURE, UV) * tint;
	if (SCREEN_UV.x > 0.5) COLOR = texture(TEXTURE, UV * 0.37 + 0.81) * tint;
	if (SCREEN_UV.x > 0.75) COLOR = vec4(place / 64.0 + 0.5, sqrt(TEXTURE_PIXEL_SIZE.x) * 0.9, 1.0);
	COLOR.rgb *= gain;
}
