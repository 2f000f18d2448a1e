// A GameMaker shader: a shock wave that spreads from a point, and bends the picture as it passes.
varying vec2 v_vTexcoord;

uniform highp float u_time;
uniform vec2 u_resolution;
uniform vec3 u_source;   // = 0.5, 0.6, 0.15 - the centre's UV, and the radius at time 0
uniform float u_bend;    // = 0.02 in 0..0.1
uniform vec3 u_glow;     // = #66ccff

void main() {
    vec2 outward = (v_vTexcoord - u_source.xy) * vec2(1.0, u_resolution.y / u_resolution.x);
    float away = length(outward);
    float radius = u_source.z + 0.25 * mod(u_time, 2.0);
    float wave = 1.0 - smoothstep(0.0, 0.05, abs(away - radius));
    vec4 colour = texture2D(gm_BaseTexture, v_vTexcoord - u_bend * wave * outward / radius);
    gl_FragColor = vec4(colour.rgb + 0.5 * wave * wave * u_glow, colour.a);
}
