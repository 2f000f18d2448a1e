// Everything but a flickering circle is in the dark.
extern vec2 centre;
extern float reach;
extern vec3 flame;
extern highp float time;

vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 pixel) {
    float flicker = 1.0 + 0.04 * sin(time * 11.0);
    float away = length((uv - centre) * vec2(16.0 / 9.0, 1.0));
    float light = 1.0 - smoothstep(0.0, reach * flicker, away);
    vec3 lit = mix(vec3(0.1, 0.1, 0.25), flame, light);
    return Texel(picture, uv) * vec4(lit, 1.0) * tint;
}
