// As the Compatibility renderer has them.
const bool OUTPUT_IS_SRGB = true;
const float CLIP_SPACE_FAR = -1.0;
uniform vec2 VIEWPORT_SIZE;
uniform mat4 MODEL_MATRIX;
uniform mat4 VIEW_MATRIX;
uniform mat4 godot_projection;
// Depth runs from far to near.
const mat4 godot_reversed = mat4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1);
const mat4 PROJECTION_MATRIX = godot_reversed * godot_projection;
vec4 COLOR;

#if godot_is_vertex
attribute vec3 godot_position;
attribute vec3 godot_normal;
attribute vec2 godot_uv;
attribute vec4 godot_tint;
vec3 VERTEX;
vec3 NORMAL;
vec4 POSITION;
float POINT_SIZE = 1.0;
#else
const vec4 FRAGCOORD = vec4(gl_FragCoord.xy, 1.0 - gl_FragCoord.z, gl_FragCoord.w);
const vec2 SCREEN_UV = gl_FragCoord.xy / VIEWPORT_SIZE;
const bool FRONT_FACING = gl_FrontFacing;
vec3 ALBEDO = vec3(1.0);
float ALPHA = 1.0;
#endif
