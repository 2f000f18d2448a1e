#ifdef GL_ES
precision highp float;
#endif

uniform vec2 u_resolution; // The picture's size in pixels. This and the time are filled in by name.
uniform float u_time;      // In seconds.
uniform float u_speed;     // Set by scene.toml.

// This runs once for each pixel, and gives its colour.
void main() {
    // From 0 to 1, across and up.
    vec2 uv = gl_FragCoord.xy / u_resolution;

    // Begin here. Red grows to the right, green grows upwards, and blue comes and goes.
    vec3 colour = vec3(uv, 0.5 + 0.5 * sin(u_speed * u_time));

    gl_FragColor = vec4(colour, 1.0);
}
