// Burns a sprite away in patches, with a glowing edge. For GameMaker.

// The noise counts whole numbers into the millions, which a phone's default precision cannot.
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#endif

varying vec2 v_vTexcoord;
varying vec4 v_vColour;

uniform vec4 u_place; // The sprite on its page, as if not cropped: left, top, width and height, in UV.
uniform vec2 u_size;  // The sprite, in pixels.

uniform float u_amount; // 0 is whole, and 1 is gone.
uniform float u_patch;  // The size of a hole, in the sprite's pixels.
uniform float u_edge;   // The share of the burning for which a pixel glows.
uniform float u_seed;   // A whole number. Each gives other holes.
uniform vec3 u_hot;     // The colour of a pixel that is about to go.
uniform vec3 u_warm;    // And of one that has just caught.

const float PRIME = 2039.0;

float scramble(float whole) {
    float rest = mod(whole, PRIME);
    return mod(rest * rest, PRIME);
}

// From 0 to 1, and unrelated to the next cell's. Whole numbers make it the same on every GPU.
float random(vec2 cell) {
    float first = scramble(cell.x * 157.0 + cell.y * 113.0 + u_seed * 59.0 + 601.0);
    return scramble(scramble(first + cell.y * 31.0) + cell.x * 17.0) / PRIME;
}

// A random height at each corner of a grid, and smooth slopes between them.
float hills(vec2 place) {
    vec2 cell = floor(place);
    vec2 blend = smoothstep(0.0, 1.0, fract(place));
    float upper = mix(random(cell), random(cell + vec2(1.0, 0.0)), blend.x);
    float lower = mix(random(cell + vec2(0.0, 1.0)), random(cell + 1.0), blend.x);
    return mix(upper, lower, blend.y);
}

void main() {
    vec4 colour = v_vColour * texture2D(gm_BaseTexture, v_vTexcoord);

    // Counted from the sprite's own corner, the holes are the same wherever it is packed.
    vec2 pixel = floor((v_vTexcoord - u_place.xy) / u_place.zw * u_size);
    float fuel = 0.85 * hills(pixel / max(u_patch, 1.0)) + 0.15 * random(pixel);

    // The fire starts an edge's width below 0, so that nothing glows until it is lit.
    float left = fuel - mix(-u_edge, 1.0, u_amount);
    if (left < u_edge) colour.rgb = mix(u_hot, u_warm, max(left, 0.0) / max(u_edge, 0.001));
    gl_FragColor = left < 0.0 ? vec4(0.0) : colour;
}
