// Space winds round the middle.
extern float twist;

vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 pixel) {
    vec2 offset = uv - 0.5;
    float turn = twist * max(1.0 - 1.6 * length(offset), 0.0);
    mat2 rotation = mat2(cos(turn), sin(turn), -sin(turn), cos(turn));
    return Texel(picture, 0.5 + rotation * offset) * vec4(vec3(1.0 + 0.4 * turn), 1.0) * tint;
}
