// Below the horizon the sky is mirrored in water.
extern float horizon;
extern float swell;
extern highp float time;

vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 pixel) {
    float depth = max(uv.y - horizon, 0.0);
    float wave = sin(90.0 * sqrt(depth) - time * 3.0);
    vec2 mirrored = vec2(uv.x + swell * wave, horizon - 1.4 * depth);
    vec4 water = Texel(picture, mirrored) * vec4(0.55, 0.65, 0.9, 1.0);
    return (depth > 0.0 ? water + vec4(0.04, 0.04, 0.04, 0.0) * wave : Texel(picture, uv)) * tint;
}
