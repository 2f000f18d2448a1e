// Lays one picture over another inside a shader, the plain way or the corrected way. For GameMaker.

varying vec2 v_vTexcoord;
varying vec4 v_vColour;

const int MOST_LAYERS = 8;

uniform sampler2D s_top;
uniform vec4 u_top_tint;
uniform bool u_corrected;
uniform float u_layers; // How many copies of the top picture are stacked.
uniform vec2 u_drift;   // How far each copy is moved from the one below, in UV.

// What bm_normal does. Alpha is mixed like a colour, so a faint top wears a solid bottom thin.
vec4 blend_plain(vec4 bottom, vec4 top) {
    return mix(bottom, top, top.a);
}

// The same colour, but alpha moves towards the two alphas together, so it can only grow.
vec4 blend_corrected(vec4 bottom, vec4 top) {
    float together = min(bottom.a + top.a, 1.0);
    return vec4(mix(bottom.rgb, top.rgb, top.a), mix(bottom.a, together, top.a));
}

void main() {
    vec4 colour = v_vColour * texture2D(gm_BaseTexture, v_vTexcoord);
    // WebGL and older phones want a constant bound, so the real one is a `break`.
    for (int i = 0; i < MOST_LAYERS; i++) {
        if (float(i) >= u_layers) break;
        vec4 top = u_top_tint * texture2D(s_top, v_vTexcoord + float(i) * u_drift);
        colour = u_corrected ? blend_corrected(colour, top) : blend_plain(colour, top);
    }
    gl_FragColor = colour;
}
