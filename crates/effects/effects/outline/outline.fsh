// Draws a line round a sprite. For GameMaker, with outline.vsh.

// A phone's default precision cannot tell the texels of a large page apart.
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#endif

varying vec2 v_vTexcoord;
varying vec4 v_vColour;

const int MOST_WIDTH = 4;

uniform vec4 u_uvs;    // The sprite on its page: left, top, right and bottom.
uniform vec2 u_texel;  // One texel of the page, in UV.
uniform float u_width; // In texels. 1 leaves the corners out, and 1.5 fills them.
uniform vec4 u_colour;

// Beyond the sprite lie its padding and its neighbours, which must count as empty.
vec4 sprite_at(vec2 uv) {
    vec2 within = (uv - u_uvs.xy) / (u_uvs.zw - u_uvs.xy);
    bool inside = all(lessThanEqual(abs(within - 0.5), vec2(0.5)));
    return texture2D(gm_BaseTexture, uv) * (inside ? 1.0 : 0.0);
}

void main() {
    vec4 own = sprite_at(v_vTexcoord);

    // The most solid texel within reach.
    float most = own.a;
    for (int y = -MOST_WIDTH; y <= MOST_WIDTH; y++) {
        for (int x = -MOST_WIDTH; x <= MOST_WIDTH; x++) {
            vec2 offset = vec2(float(x), float(y));
            if (dot(offset, offset) <= u_width * u_width) {
                most = max(most, sprite_at(v_vTexcoord + offset * u_texel).a);
            }
        }
    }

    // The line fills what the sprite leaves empty, so a soft edge fades into it.
    float rim = u_colour.a * (most - own.a);
    float alpha = own.a + rim;
    vec3 colour = mix(v_vColour.rgb * own.rgb, u_colour.rgb, rim / max(alpha, 0.001));
    gl_FragColor = vec4(colour, v_vColour.a * alpha);
}
