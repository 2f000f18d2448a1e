extern number fade = 0.75; // How much of the picture is left.
extern vec2 shift = vec2(0.0, 0.25);
extern Image mask;

const number HALF = 1 / 2.0;
vec2 middle = love_ScreenSize.xy * HALF;

float round(float x) { return floor(x + HALF); }

vec4 effect(vec4 color, Image texture, vec2 texture_coords, vec2 screen_coords) {
    vec4 sample = Texel(texture, texture_coords + shift * HALF) * color;
    if (distance(screen_coords, middle) < 20) return vec4(1, 0, 0, 1);
    sample.rgb *= fade * round(pow(Texel(mask, texture_coords).r, 2) * 4 + 1.1) / 4;
    return vec4(sample.rg, screen_coords.y / love_ScreenSize.y, 1);
}
