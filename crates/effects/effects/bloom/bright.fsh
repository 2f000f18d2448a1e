// The first pass of a bloom: keeps what is bright, on a smaller surface. For GameMaker.

#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#endif

varying vec2 v_vTexcoord;

uniform vec2 u_texel;      // One pixel of the surface that is drawn on, in UV.
uniform float u_threshold; // Nothing darker than this glows.
uniform float u_softness;  // How much brighter a pixel must be to glow in full.

vec3 bright_at(vec2 offset) {
    vec3 colour = texture2D(gm_BaseTexture, v_vTexcoord + offset * u_texel).rgb;
    // By the strongest channel, a pure blue lamp glows as a white one does.
    float brightness = max(colour.r, max(colour.g, colour.b));
    return colour * clamp((brightness - u_threshold) / max(u_softness, 0.001), 0.0, 1.0);
}

void main() {
    // With one sample, a small lamp would flicker as it moved.
    vec3 upper = bright_at(vec2(-0.25, -0.25)) + bright_at(vec2(0.25, -0.25));
    vec3 lower = bright_at(vec2(-0.25, 0.25)) + bright_at(vec2(0.25, 0.25));
    gl_FragColor = vec4((upper + lower) / 4.0, 1.0);
}
