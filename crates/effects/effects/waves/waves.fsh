// One layer of sea, whose surface is a weighted average of sines. For GameMaker.
// Draw it on something whose UVs run from 0 to 1, such as a surface.

// Angles here reach the hundreds, where a phone's default precision is too coarse.
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#endif

varying vec2 v_vTexcoord;

const int MOST_WAVES = 16;

uniform float u_waves;    // How many sines are averaged.
uniform float u_emphasis; // 0 weighs them all alike, and 1 by their length.
uniform float u_phase;    // How far they have rolled, in radians.
uniform bool u_stripes;   // Shows the average as a grey, in place of the sea.

// These are in the art's pixels.
uniform vec4 u_view;    // Left, top, width and height of what is drawn.
uniform float u_level;  // Where calm water would lie.
uniform float u_height; // How far above that the highest crest could reach.

uniform vec3 u_shallow;
uniform vec3 u_deep;
uniform vec3 u_foam;

// From -1 to 1, however many sines there are and whatever their weights.
float swell(float x) {
    float sum = 0.0;
    float weights = 0.0;
    // WebGL and older phones want a constant bound, so the real one is a `break`.
    for (int i = 1; i <= MOST_WAVES; i++) {
        float stretch = float(i);
        float weight = pow(stretch, u_emphasis);
        // Every other sine rolls the other way, so that the sea heaves and does not just slide.
        float direction = 1.0 - 2.0 * mod(stretch, 2.0);
        sum += weight * sin(x / stretch + direction * u_phase);
        weights += weight;
        if (stretch >= u_waves) break;
    }
    return sum / weights;
}

void main() {
    // Taking the middle of the art's pixel keeps the sea as blocky as the sprites.
    vec2 pixel = floor(u_view.xy + u_view.zw * v_vTexcoord) + 0.5;
    // Most of the picture is above the highest crest, and needs no sines.
    if (pixel.y < u_level - abs(u_height) && !u_stripes) {
        gl_FragColor = vec4(0.0);
        return;
    }
    float average = swell(pixel.x);
    float depth = pixel.y - (u_level - u_height * average);

    // Four shades, with a chequer of pixels where one meets the next.
    float chequer = mod(pixel.x + pixel.y, 2.0);
    float shade = min(floor(depth / 6.0 + 0.3 * chequer) / 3.0, 1.0);
    // Foam lies thickest on the crests.
    vec3 water = depth < 1.2 + 3.0 * max(average, 0.0) ? u_foam : mix(u_shallow, u_deep, shade);

    vec4 sea = vec4(water, depth < 0.0 ? 0.0 : 1.0);
    gl_FragColor = u_stripes ? vec4(vec3(0.5 + 0.5 * average), 1.0) : sea;
}
