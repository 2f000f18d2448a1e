shader_type canvas_item;
global uniform vec4 dusk : source_color;
global uniform sampler2D map;
global uniform vec2 wind;
uniform vec3 inks[3] : source_color;
uniform vec2 pairs[2];
uniform float levels[3];
uniform ivec3 counts;
uniform bvec2 switches;
uniform bool is_on;
uniform mat2 flat_turn;
uniform mat3 turn;
uniform mat4 move;
uniform float strength;
uniform vec4 colour : source_color;
uniform sampler2D noise : hint_default_black;
uniform sampler2D sheets[2];

void fragment() {
	vec3 rows[16] = {
		dusk.rgb, texture(map, vec2(UV.x, 0.3)).rgb, vec3(wind, 0.0), inks[int(UV.x * 3.0)],
		vec3(pairs[1], levels[1]), vec3(counts) / 8.0, vec3(vec2(switches), float(is_on)),
		vec3(flat_turn[0], flat_turn[1].x), turn[0], turn[2], move[1].xyz, move[3].xyz,
		vec3(strength, colour.r, colour.a), texture(noise, UV).rgb, texture(sheets[1], UV).rgb, vec3(levels[2])
	};
	COLOR = vec4(rows[int(UV.y * 16.0)], 1.0);
}
