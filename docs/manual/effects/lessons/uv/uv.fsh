varying vec2 v_vTexcoord; // This pixel's UV.

void main() {
    gl_FragColor = vec4(v_vTexcoord.x, v_vTexcoord.y, 0.0, 1.0);
}
