uniform sampler2D TEXTURE;
uniform sampler2D NORMAL_TEXTURE : hint_normal;
uniform vec2 SCREEN_PIXEL_SIZE;

const vec4 FRAGCOORD = gl_FragCoord;
const vec2 SCREEN_UV = gl_FragCoord.xy * SCREEN_PIXEL_SIZE;
// Only points have one of their own, and an item is drawn as triangles.
const vec2 POINT_COORD = vec2(godot_release == 3 ? 0.0 : 0.5);
vec4 COLOR;
vec3 NORMAL = vec3(0.0, 0.0, 1.0);

// Shaders that Godot 4 has half converted still use it.
#if godot_release == 3 || godot_assumes_SCREEN_TEXTURE
uniform sampler2D SCREEN_TEXTURE : hint_screen_texture, filter_linear_mipmap;
#endif

#if godot_release == 3
vec3 NORMALMAP = vec3(0.0, 0.0, 1.0);
float NORMALMAP_DEPTH = 1.0;
#else
uniform sampler2D SPECULAR_SHININESS_TEXTURE : hint_default_white;
const vec4 SPECULAR_SHININESS = vec4(1.0);
uniform vec4 REGION_RECT;
vec2 VERTEX = gl_FragCoord.xy;
vec2 SHADOW_VERTEX = gl_FragCoord.xy;
vec3 LIGHT_VERTEX = vec3(gl_FragCoord.xy, 0.0);
vec3 NORMAL_MAP = vec3(0.0, 0.0, 1.0);
float NORMAL_MAP_DEPTH = 1.0;
#endif
