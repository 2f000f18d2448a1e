// A shock wave pushes the picture outwards, and glows.
extern float radius;
extern vec3 glow;

vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 pixel) {
    vec2 offset = (uv - 0.5) * vec2(16.0 / 9.0, 1.0);
    float away = length(offset);
    float wave = 1.0 - smoothstep(0.0, 0.08, abs(away - radius));
    vec4 own = Texel(picture, uv - 0.12 * wave * offset);
    return vec4(own.rgb + 0.6 * wave * glow, own.a) * tint;
}
