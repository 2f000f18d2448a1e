// A glint sweeps across.
extern highp float time;

vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 pixel) {
    vec4 own = Texel(picture, uv);
    float sweep = 2.0 * fract(time * 0.3) - 0.3;
    float glint = step(abs(uv.x + 0.4 * uv.y - sweep), 0.07);
    return vec4(own.rgb + 0.6 * glint, own.a) * tint;
}
