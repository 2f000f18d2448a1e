// Runs once for each pixel.
void main() {
    gl_FragColor = vec4(1.0, 0.5, 0.0, 1.0);
}
