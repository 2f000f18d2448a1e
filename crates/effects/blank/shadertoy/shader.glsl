// Set by scene.toml. The site has no uniforms of your own: there, write `const float speed = 1.0;`.
uniform float speed;

// This runs once for each pixel, and gives its colour.
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    // From 0 to 1, across and up.
    vec2 uv = fragCoord / iResolution.xy;

    // Begin here. Red grows to the right, green grows upwards, and blue comes and goes.
    vec3 colour = vec3(uv, 0.5 + 0.5 * sin(speed * iTime));

    fragColor = vec4(colour, 1.0);
}
