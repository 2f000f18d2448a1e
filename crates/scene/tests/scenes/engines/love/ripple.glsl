extern Image other;
extern number depth;

vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 place) {
    vec2 bent = uv + depth * sin(place.yx / 9);
    return Texel(picture, bent) * tint + 0.25 * Texel(other, gl_FragCoord.xy / love_ScreenSize.xy);
}
