// The last pass of a bloom: lays two sizes of glow over the frame. For GameMaker.

#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#endif

varying vec2 v_vTexcoord;
varying vec4 v_vColour;

uniform sampler2D s_near; // A tight glow.
uniform sampler2D s_far;  // A wide one.
uniform float u_near;     // The strength of each.
uniform float u_far;

void main() {
    vec4 frame = texture2D(gm_BaseTexture, v_vTexcoord);
    vec3 glow = u_near * texture2D(s_near, v_vTexcoord).rgb + u_far * texture2D(s_far, v_vTexcoord).rgb;
    // Glow takes a channel part of the way to 1, so bright art does not burn out to flat white.
    gl_FragColor = v_vColour * vec4(mix(vec3(1.0), frame.rgb, exp(-glow)), frame.a);
}
