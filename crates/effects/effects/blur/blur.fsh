// One direction of a blur: a weighted average of a row of samples. For GameMaker.
// Run it across onto a surface, then down onto another or the screen, with linear filtering.

#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#endif

varying vec2 v_vTexcoord;
varying vec4 v_vColour;

// Samples on each side of the middle one. To reach more pixels than this, blur a smaller copy.
const int TAPS = 9;

uniform vec2 u_reach;       // From the middle sample to the last, in UV.
uniform float u_split;      // Left of this UV the blur is a box, and right of it Gaussian.
uniform float u_spread;     // The Gaussian's standard deviation, as a fraction of the reach.
uniform float u_highlights; // Extra weight for bright samples, which makes lamps bloom.

// The only difference between the two blurs. `along` runs from -1 to 1.
float weight_at(float along) {
    float deviations = along / max(u_spread, 0.01);
    return v_vTexcoord.x < u_split ? 1.0 : exp(-0.5 * deviations * deviations);
}

void main() {
    vec4 sum = vec4(0.0);
    float weights = 0.0;
    for (int i = -TAPS; i <= TAPS; i++) {
        float along = float(i) / float(TAPS);
        vec4 colour = texture2D(gm_BaseTexture, v_vTexcoord + along * u_reach);
        float brightness = dot(colour.rgb, colour.rgb) / 3.0;
        float weight = weight_at(along) * (1.0 + u_highlights * brightness);
        sum += weight * colour;
        weights += weight;
    }
    // Dividing by the weights' own total keeps a flat colour as it is, whatever they are.
    gl_FragColor = v_vColour * sum / weights;
}
