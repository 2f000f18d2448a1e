// A map in brown ink, scorched at its edges.
extern vec3 paper;

vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 pixel) {
    vec4 own = Texel(picture, uv);
    float light = dot(own.rgb, vec3(0.3, 0.59, 0.11));
    vec2 inside = 4.0 * uv * (1.0 - uv);
    float scorch = smoothstep(0.0, 0.35, inside.x * inside.y);
    return vec4(mix(vec3(0.25, 0.13, 0.05), paper, sqrt(light) * scorch), own.a) * tint;
}
