// A clear pixel beside a solid one gets ink.
extern vec3 ink;
extern vec2 texel;

vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 pixel) {
    vec4 own = Texel(picture, uv);
    vec2 across = vec2(texel.x, 0.0), down = vec2(0.0, texel.y);
    float near = Texel(picture, uv + across).a + Texel(picture, uv - across).a
        + Texel(picture, uv + down).a + Texel(picture, uv - down).a;
    return mix(vec4(ink, min(near, 1.0)), own, own.a) * tint;
}
