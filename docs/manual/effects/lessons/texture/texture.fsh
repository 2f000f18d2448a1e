varying vec2 v_vTexcoord;

void main() {
    vec2 uv = vec2(1.0 - v_vTexcoord.x, v_vTexcoord.y);
    gl_FragColor = texture2D(gm_BaseTexture, uv);
}
