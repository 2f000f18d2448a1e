// Endless islands from fractal noise: a weighted average of one noise at many sizes. Plain GLSL.

// The noise counts whole numbers into the millions, which medium precision cannot.
#ifdef GL_ES
precision highp float;
#endif

const int MOST_OCTAVES = 8;
const float PRIME = 1019.0;

uniform vec2 u_resolution;
uniform vec2 u_place;        // The middle of the picture, in cells of the first octave.
uniform float u_cells;       // How many of those fit in the picture's height.
uniform float u_rows;        // How many of the map's pixels do.
uniform float u_octaves;
uniform float u_persistence; // Each octave's weight, against the one before.
uniform float u_sea_level;
uniform bool u_painted;      // Without it, height is shown as a grey.

// It is given at most twice PRIME, so a float holds the square exactly.
float scramble(float whole) {
    return mod(whole * whole, PRIME);
}

// From 0 to 1, and unrelated to the next cell's. Whole numbers make it the same on every GPU.
float random(vec2 cell) {
    float first = scramble(cell.x + 601.0);
    return scramble(scramble(first + cell.y) + cell.x) * (1.0 / PRIME);
}

// A random height at each corner of a grid, and smooth slopes between them.
float hills(vec2 place) {
    vec2 cell = mod(floor(place), PRIME);
    vec2 blend = smoothstep(0.0, 1.0, fract(place));
    float below = mix(random(cell), random(cell + vec2(1.0, 0.0)), blend.x);
    float above = mix(random(cell + vec2(0.0, 1.0)), random(cell + 1.0), blend.x);
    return mix(below, above, blend.y);
}

// From 0 to 1, however many octaves there are and whatever their weights.
float height_at(vec2 place) {
    float sum = 0.0;
    float weights = 0.0;
    float weight = 1.0;
    // WebGL and older phones want a constant bound, so the real one is a `break`.
    for (int i = 1; i <= MOST_OCTAVES; i++) {
        sum += weight * hills(place);
        weights += weight;
        if (float(i) >= u_octaves) break;
        // Twice as fine, and turned so that the grids do not line up.
        place = mat2(1.6, 1.2, -1.2, 1.6) * place + 7.0;
        weight *= u_persistence;
    }
    return sum / weights;
}

vec3 terrain(float above_sea) {
    if (above_sea < -0.17) return vec3(0.10, 0.27, 0.62);
    if (above_sea < -0.09) return vec3(0.13, 0.40, 0.76);
    if (above_sea < -0.04) return vec3(0.18, 0.60, 0.85);
    if (above_sea < -0.008) return vec3(0.40, 0.84, 0.88);
    if (above_sea < 0.0) return vec3(0.92, 1.00, 0.97);
    if (above_sea < 0.025) return vec3(0.97, 0.86, 0.60);
    if (above_sea < 0.085) return vec3(0.55, 0.80, 0.33);
    if (above_sea < 0.14) return vec3(0.29, 0.64, 0.30);
    if (above_sea < 0.19) return vec3(0.16, 0.47, 0.32);
    if (above_sea < 0.26) return vec3(0.56, 0.51, 0.58);
    return vec3(0.93, 0.94, 1.00);
}

void main() {
    vec2 from_middle = (gl_FragCoord.xy - 0.5 * u_resolution) / u_resolution.y;
    // Snapping to the map's own pixels keeps coasts from shimmering as it scrolls.
    float pixel = u_cells / u_rows;
    vec2 place = pixel * (floor(from_middle * u_rows) + floor(u_place / pixel + 0.5));
    float height = height_at(place);

    // Land that falls away towards the sun, at the top left, is lit.
    float slope = (height - height_at(place + vec2(-pixel, pixel))) / pixel;
    float above_sea = height - u_sea_level;
    float sunlight = clamp(slope, -1.0, 1.0) * smoothstep(0.0, 0.2, above_sea);
    vec3 map = terrain(above_sea) * (1.0 + sunlight * vec3(0.5, 0.42, 0.25));

    gl_FragColor = vec4(u_painted ? map : vec3(height), 1.0);
}
