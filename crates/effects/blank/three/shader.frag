// The fragment stage runs once for each pixel, and gives its colour.

varying vec3 vNormal; // The way that the surface faces, as the camera sees it.

uniform vec3 paint; // Set by scene.toml here, and by the material's `uniforms` in a game.

void main() {
    // Begin here. This lights what faces up and to the right.
    float light = 0.6 + 0.4 * dot(normalize(vNormal), vec3(0.48, 0.8, 0.36));

    gl_FragColor = vec4(paint * light, 1.0);
}
