attribute vec2 godot_position;
attribute vec2 godot_uv;
attribute vec4 godot_tint;

vec2 VERTEX;
vec4 COLOR;
float POINT_SIZE = 1.0;
#ifdef godot_instance_custom
const vec4 INSTANCE_CUSTOM = godot_instance_custom;
#else
const vec4 INSTANCE_CUSTOM = vec4(0.0);
#endif
const int INSTANCE_ID = 0;
// Godot counts a quad's corners anticlockwise from the top left.
const int VERTEX_ID = gl_VertexID & 3 ^ gl_VertexID >> 1 & 1;

#if godot_release == 3
uniform mat4 WORLD_MATRIX;
uniform mat4 PROJECTION_MATRIX;
const mat4 EXTRA_MATRIX = mat4(1.0);
#else
uniform mat4 MODEL_MATRIX;
uniform mat4 CANVAS_MATRIX;
uniform mat4 SCREEN_MATRIX;
const vec4 CUSTOM0 = vec4(0.0);
const vec4 CUSTOM1 = vec4(0.0);
#endif
