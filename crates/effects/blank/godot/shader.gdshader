shader_type canvas_item;

// Set by scene.toml here, and by the material in a game.
uniform float amount : hint_range(0.0, 1.0) = 0.5;

// This runs once for each pixel. COLOR arrives as the picture's colour, and is what gets drawn.
void fragment() {
	// Begin here. These two lines fade the picture to grey.
	float grey = (COLOR.r + COLOR.g + COLOR.b) / 3.0;
	COLOR.rgb = mix(COLOR.rgb, vec3(grey), amount);
}
