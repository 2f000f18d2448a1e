// One direction of a Gaussian blur. For GameMaker. Run it across, then down, with linear filtering.

#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#endif

varying vec2 v_vTexcoord;

const int TAPS = 6;

uniform vec2 u_step;    // From one sample to the next, in UV: a pixel of the surface that is drawn on.
uniform float u_spread; // The standard deviation, in those steps. At most half of TAPS.

void main() {
    vec3 sum = vec3(0.0);
    float weights = 0.0;
    for (int i = -TAPS; i <= TAPS; i++) {
        float deviations = float(i) / max(u_spread, 0.1);
        float weight = exp(-0.5 * deviations * deviations);
        vec3 colour = texture2D(gm_BaseTexture, v_vTexcoord + float(i) * u_step).rgb;
        // A colour's square is about its amount of light. Averaging that keeps a small lamp's glow bright.
        sum += weight * colour * colour;
        weights += weight;
    }
    gl_FragColor = vec4(sqrt(sum / weights), 1.0);
}
