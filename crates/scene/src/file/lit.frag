// A matt surface under the lights of Three.js r71, which are in world space.
uniform sampler2D tDiffuse;
uniform vec4 tint;
uniform vec3 ambientLightColor;
#if MAX_DIR_LIGHTS > 0
uniform vec3 directionalLightDirection[MAX_DIR_LIGHTS];
uniform vec3 directionalLightColor[MAX_DIR_LIGHTS];
#endif
#if MAX_POINT_LIGHTS > 0
uniform vec3 pointLightPosition[MAX_POINT_LIGHTS];
uniform vec3 pointLightColor[MAX_POINT_LIGHTS];
uniform float pointLightDistance[MAX_POINT_LIGHTS];
uniform float pointLightDecay[MAX_POINT_LIGHTS];
#endif
varying vec4 v_colour;
varying vec3 v_place;
varying vec3 v_normal;
varying vec2 v_uv;

void main() {
    vec3 facing = normalize(gl_FrontFacing ? v_normal : -v_normal);
    vec3 light = ambientLightColor;
#ifdef NO_LIGHTS
    light += 0.2 + 0.8 * abs(dot(facing, normalize(cameraPosition - v_place)));
#endif
#if MAX_DIR_LIGHTS > 0
    for (int i = 0; i < MAX_DIR_LIGHTS; i++) {
        light += directionalLightColor[i] * max(dot(facing, directionalLightDirection[i]), 0.0);
    }
#endif
#if MAX_POINT_LIGHTS > 0
    for (int i = 0; i < MAX_POINT_LIGHTS; i++) {
        vec3 towards = pointLightPosition[i] - v_place;
        float strength = max(dot(facing, normalize(towards)), 0.0);
        if (pointLightDistance[i] > 0.0 && pointLightDecay[i] > 0.0) {
            strength *= pow(max(1.0 - length(towards) / pointLightDistance[i], 0.0), pointLightDecay[i]);
        }
        light += pointLightColor[i] * strength;
    }
#endif
    gl_FragColor = texture2D(tDiffuse, v_uv) * v_colour * tint * vec4(light, 1.0);
}
