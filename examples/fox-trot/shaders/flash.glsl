// White, when it is hit.
extern float amount;

vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 pixel) {
    vec4 own = Texel(picture, uv);
    return vec4(mix(own.rgb, vec3(1.0), amount), own.a) * tint;
}
