varying vec2 v_vTexcoord;

uniform float u_time; // In seconds.
uniform float u_sway; // The furthest that a row moves, in UV.

void main() {
    vec2 uv = v_vTexcoord;
    float wave = sin(20.0 * uv.y + u_time);
    uv.x += u_sway * wave;
    gl_FragColor = texture2D(gm_BaseTexture, uv);
}
