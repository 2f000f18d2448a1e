// Four shades, as on an old handheld.
extern vec3 shades[4];

vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 pixel) {
    vec4 own = Texel(picture, uv);
    float light = dot(own.rgb, vec3(0.3, 0.59, 0.11));
    vec3 shade = light < 0.13 ? shades[0] : light < 0.26 ? shades[1] : light < 0.45 ? shades[2] : shades[3];
    return vec4(shade, own.a) * tint;
}
