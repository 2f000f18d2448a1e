// Floods the bottom of the frame with water, which mirrors what is above it. For GameMaker.
// Draw the finished frame (a surface, so that UVs run from 0 to 1) through this shader.

// Angles here reach the hundreds, where a phone's default precision is too coarse.
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#endif

varying vec2 v_vTexcoord;
varying vec4 v_vColour;

// These are in the art's pixels.
uniform vec2 u_size;    // Of the frame.
uniform float u_scroll; // The camera's x, which keeps the ripples in their place in the room.
uniform float u_level;  // From the top of the frame down to the water.
uniform float u_ripple; // How far the nearest ripples move the picture.

uniform float u_phase;  // From 0 to 2 pi, and round again.
uniform float u_mirror; // How much is reflected at the far bank.
uniform float u_murk;   // How much the water's colour hides what is under it.
uniform float u_foam;   // How bright the bank's edge and the glints are.
uniform vec3 u_colour;

vec3 frame_at(vec2 pixel) {
    return texture2D(gm_BaseTexture, clamp(pixel, vec2(0.5), u_size - 0.5) / u_size).rgb;
}

void main() {
    vec4 frame = texture2D(gm_BaseTexture, v_vTexcoord);

    // Taking the middle of the art's pixel keeps the water as blocky as the sprites.
    vec2 pixel = floor(v_vTexcoord * u_size) + 0.5;
    float level = floor(u_level + 0.5);
    float depth = max(pixel.y - level, 0.0);
    float nearness = depth / max(u_size.y - level, 1.0);

    // Ripples crowd together towards the bank. Whole multiples of the phase let it wrap unseen.
    float x = pixel.x + u_scroll;
    float row = 9.0 * sqrt(depth);
    float wave = 0.6 * sin(row - 2.0 * u_phase + sin(x / 23.0)) + 0.4 * sin(0.6 * row + x / 11.0 + u_phase);
    float shift = floor(u_ripple * wave * (0.3 + 0.7 * nearness) + 0.5);

    vec3 under = mix(frame_at(pixel + vec2(shift, 0.0)), u_colour, u_murk);
    vec3 above = frame_at(vec2(pixel.x + shift, level - depth));
    // Far water is seen at a glancing angle, and reflects most. Above the frame there is nothing to reflect.
    float mirror = u_mirror * (1.0 - 0.5 * nearness) * clamp((level - depth) / 8.0, 0.0, 1.0);
    vec3 water = mix(under, above, mirror);

    bool is_foam = depth < 1.6 + sin(x / 5.0 + u_phase) * sin(x / 13.0 - u_phase);
    water = mix(water, vec3(1.0), u_foam * (is_foam ? 1.0 : 0.6 * smoothstep(0.88, 1.0, wave)));

    gl_FragColor = v_vColour * (pixel.y < level ? frame : vec4(water, 1.0));
}
