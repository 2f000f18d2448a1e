// Gives a sprite other colours, from a picture of palettes. For GameMaker.
// Its top row has the sprite's own colours, and each row below has their replacements.
// Draw the sprite without interpolation: a blend of two colours is in no palette.

// A phone's default precision cannot tell the texels of a large page apart.
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#endif

varying vec2 v_vTexcoord;
varying vec4 v_vColour;

const int MOST_COLOURS = 32;

uniform sampler2D s_palettes;
uniform vec4 u_palettes_place; // On their page: left, top, width and height, in UV.
uniform vec2 u_palettes_size;  // How many colours, and how many rows.
uniform float u_row;           // Between two whole numbers, it blends their rows.

vec3 palette_at(float column, float row) {
    vec2 uv = (vec2(column, clamp(row, 0.0, u_palettes_size.y - 1.0)) + 0.5) / u_palettes_size;
    return texture2D(s_palettes, u_palettes_place.xy + u_palettes_place.zw * uv).rgb;
}

void main() {
    vec4 art = texture2D(gm_BaseTexture, v_vTexcoord);

    float found = -1.0;
    // WebGL and older phones want a constant bound, so the real one is a `break`.
    for (int i = 0; i < MOST_COLOURS; i++) {
        if (float(i) >= u_palettes_size.x) break;
        // Nearer than any other 8-bit colour is. `==` could fail on a rounding error.
        if (distance(art.rgb, palette_at(float(i), 0.0)) < 0.5 / 255.0) found = float(i);
    }

    float row = floor(u_row);
    vec3 swapped = mix(palette_at(found, row), palette_at(found, row + 1.0), u_row - row);
    gl_FragColor = v_vColour * vec4(found < 0.0 ? art.rgb : swapped, art.a);
}
