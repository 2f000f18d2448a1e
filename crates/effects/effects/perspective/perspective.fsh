// Tilts a flat picture away into the distance, with one division. For GameMaker.
// The picture needs a texture page of its own, and `gpu_set_texrepeat(true)`.

// The far UVs are large, and a phone's default precision would make them lumpy.
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#endif

varying vec2 v_vTexcoord;
varying vec4 v_vColour;

uniform vec2 u_size;    // Of what is drawn, in pixels.
uniform float u_fit;    // How many pixels the picture spans in the middle: the height, or the width.
uniform vec2 u_away;    // The way to the distance, of length 1. (0, -1) is up, and makes a floor.
uniform float u_ratio;  // 0 is flat. The horizon lies u_fit / u_ratio pixels from the middle.
uniform vec2 u_scroll;  // In UV.
uniform bool u_repeat;
uniform vec4 u_haze;    // The colour of the distance, and how much of it there is.

void main() {
    vec2 from_middle = (v_vTexcoord - 0.5) * u_size;

    // How many pixels the picture spans here. The fewer, the further away it looks.
    float span = u_fit - u_ratio * dot(from_middle, u_away);
    // At the horizon the span reaches 0, and past it there is nothing to divide by.
    vec2 uv = from_middle / max(span, 1.0) + 0.5;
    vec4 colour = v_vColour * texture2D(gm_BaseTexture, uv + u_scroll);

    float remoteness = clamp(1.0 - span / u_fit, 0.0, 1.0);
    colour.rgb = mix(colour.rgb, u_haze.rgb, u_haze.a * remoteness);

    bool on_picture = u_repeat || all(lessThanEqual(abs(uv - 0.5), vec2(0.5)));
    gl_FragColor = span > 1.0 && on_picture ? colour : vec4(0.0);
}
