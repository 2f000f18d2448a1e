// Smooth chromatic aberration: a weighted average with a weight for each sample and channel.
// For GameMaker. Draw the finished frame through it, with linear filtering.

#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#endif

varying vec2 v_vTexcoord;
varying vec4 v_vColour;

const int MOST_SAMPLES = 64;

uniform vec2 u_centre;    // The one place that stays sharp, in UV.
uniform float u_strength; // How much larger blue is drawn than red.
uniform float u_samples;  // At least 3.
uniform bool u_spectrum;  // Without it all channels weigh alike, which is a zoom blur.

// The colour of the light that a sample stands for: red at 0, green at 0.5 and blue at 1.
vec3 spectrum(float along) {
    return max(1.0 - 3.0 * abs(along - vec3(1.0, 3.0, 5.0) / 6.0), 0.0);
}

void main() {
    float samples = clamp(floor(u_samples), 3.0, float(MOST_SAMPLES));
    vec3 sum = vec3(0.0);
    vec3 weights = vec3(0.0);
    // WebGL and older phones want a constant bound, so the real one is a `break`.
    for (int i = 0; i < MOST_SAMPLES; i++) {
        if (float(i) >= samples) break;
        float along = (float(i) + 0.5) / samples;
        // Reading nearer to the centre draws the picture larger.
        vec2 uv = mix(v_vTexcoord, u_centre, u_strength * along);
        vec3 weight = u_spectrum ? spectrum(along) : vec3(1.0);
        sum += weight * texture2D(gm_BaseTexture, uv).rgb;
        weights += weight;
    }
    // Each channel is divided by its own total, so white stays white.
    gl_FragColor = v_vColour * vec4(sum / weights, 1.0);
}
