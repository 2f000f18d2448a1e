#define MATRIX_VIEW 0
#define MATRIX_PROJECTION 1
#define MATRIX_WORLD 2
#define MATRIX_WORLD_VIEW 3
#define MATRIX_WORLD_VIEW_PROJECTION 4
#define MATRICES_MAX 5
#define MAX_VS_LIGHTS 8

uniform mat4 gm_Matrices[5];
uniform bool gm_VS_FogEnabled;
uniform float gm_FogStart;
uniform float gm_RcpFogRange;
uniform bool gm_LightingEnabled;
uniform vec4 gm_AmbientColour;
uniform vec4 gm_Lights_Colour[8];
uniform vec4 gm_Lights_Direction[8];
uniform vec4 gm_Lights_PosRange[8];

float CalcFogFactor(vec4 place) {
    return gm_VS_FogEnabled ? ((gm_Matrices[3] * place).z - gm_FogStart) * gm_RcpFogRange : 0.0;
}

vec4 DoDirLight(vec3 inward, vec4 direction, vec4 colour) {
    return colour * max(0.0, min(dot(inward, direction.xyz), direction.w));
}

vec4 DoPointLight(vec3 place, vec3 inward, vec4 light, vec4 colour) {
    float gap = distance(place, light.xyz);
    if (gap >= light.w) return vec4(0.0);
    return colour * max(0.0, dot(inward, (place - light.xyz) / gap)) * light.w / gap;
}

vec4 DoLighting(vec4 colour, vec4 place, vec3 normal) {
    if (!gm_LightingEnabled) return colour;
    vec3 world = (gm_Matrices[2] * place).xyz;
    vec3 inward = -normalize((gm_Matrices[2] * vec4(normal, 0.0)).xyz);
    vec4 light = vec4(0.0);
    for (int n = 0; n < 8; n++) {
        light += DoDirLight(inward, gm_Lights_Direction[n], gm_Lights_Colour[n]);
        light += DoPointLight(world, inward, gm_Lights_PosRange[n], gm_Lights_Colour[n]);
    }
    return vec4(min(light * colour + gm_AmbientColour, 1.0).rgb, colour.a);
}
