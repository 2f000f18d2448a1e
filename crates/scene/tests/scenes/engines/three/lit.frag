// Every light uniform changes the picture, in r71 and in the current release.
uniform sampler2D tDiffuse;
varying vec3 v_place;
varying vec3 v_normal;
varying vec3 v_eye;
varying vec2 v_uv;

#ifdef MAX_DIR_LIGHTS
uniform vec3 ambientLightColor;
uniform vec3 directionalLightDirection[MAX_DIR_LIGHTS];
uniform vec3 directionalLightColor[MAX_DIR_LIGHTS];
uniform vec3 pointLightPosition[MAX_POINT_LIGHTS];
uniform vec3 pointLightColor[MAX_POINT_LIGHTS];
uniform float pointLightDistance[MAX_POINT_LIGHTS];
uniform float pointLightDecay[MAX_POINT_LIGHTS];

vec3 light(vec3 facing) {
    vec3 sun = (viewMatrix * vec4(directionalLightDirection[0], 0.0)).xyz;
    vec3 lamp = (viewMatrix * vec4(pointLightPosition[0], 1.0)).xyz - v_place;
    float reach = pow(max(1.0 - length(lamp) / pointLightDistance[0], 0.0), pointLightDecay[0]);
    return ambientLightColor + directionalLightColor[0] * max(dot(facing, sun), 0.0)
        + pointLightColor[0] * reach * max(dot(facing, normalize(lamp)), 0.0);
}
#else
#include <common>
#include <lights_pars_begin>

vec3 light(vec3 facing) {
    IncidentLight sun;
    IncidentLight lamp;
    getDirectionalLightInfo(directionalLights[0], sun);
    getPointLightInfo(pointLights[0], v_place, lamp);
    return ambientLightColor + sun.color * saturate(dot(facing, sun.direction))
        + lamp.color * saturate(dot(facing, lamp.direction));
}
#endif

void main() {
    vec4 texel = texture2D(tDiffuse, v_uv);
    gl_FragColor = vec4(texel.rgb * light(normalize(v_normal)) + 0.015 * v_eye, texel.a);
}
