// It burns away, darkest specks first.
extern Image specks;
extern float gone;
extern vec3 ember;

vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 pixel) {
    vec4 own = Texel(picture, uv);
    float left = Texel(specks, uv * 0.6).r - gone;
    return vec4(left < 0.08 ? ember : own.rgb, own.a * step(0.0, left)) * tint;
}
