varying vec2 v_vTexcoord;

void main() {
    vec3 night = vec3(0.1, 0.1, 0.4);
    vec3 glow = vec3(1.0, 0.6, 0.3);
    vec3 sky = mix(night, glow, v_vTexcoord.y);
    gl_FragColor = vec4(sky, 1.0);
}
