// A lantern that shows the world as it is, in a night that shows its negative. For GameMaker.
// Draw the finished frame (a surface, so that UVs run from 0 to 1) through this shader.

// The static counts whole numbers into the millions, which a phone's default precision cannot.
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#endif

varying vec2 v_vTexcoord;
varying vec4 v_vColour;

uniform bool u_inversion;
uniform bool u_diffusion;
uniform bool u_aberration;
uniform bool u_ring;

uniform vec2 u_size;    // The surface, in pixels.
uniform vec2 u_lantern; // From 0 to 1 across and down the surface.
uniform float u_seed;   // A whole number. Each gives other static.

// These are fractions of the surface's width.
uniform float u_radius;
uniform float u_reach;
uniform float u_scatter;
uniform float u_zoom;

uniform float u_ring_pull;
uniform float u_ring_fray;

const float PRIME = 2039.0;

float scramble(float whole) {
    float rest = mod(whole, PRIME);
    return mod(rest * rest, PRIME);
}

// From 0 to 1, and unrelated to the next pixel's. Whole numbers make it the same on every GPU.
float random(vec2 pixel) {
    float first = scramble(pixel.x * 157.0 + pixel.y * 113.0 + u_seed * 59.0);
    return scramble(scramble(first + pixel.y * 31.0) + pixel.x * 17.0) / PRIME;
}

// The picture, enlarged about its middle until `margin` is lost on every side.
vec3 enlarged(float margin) {
    return texture2D(gm_BaseTexture, mix(vec2(margin), vec2(1.0 - margin), v_vTexcoord)).rgb;
}

void main() {
    // A step down in UV is shorter than a step across. Without this, the circle is an oval.
    vec2 from_lantern = (v_vTexcoord - u_lantern) * vec2(1.0, u_size.y / u_size.x);
    float away = length(from_lantern);
    float jitter = u_scatter * random(floor(v_vTexcoord * u_size));

    // Aberration: red is read as it is, green a little enlarged, and blue twice as much.
    float zoom = u_aberration ? u_zoom : 0.0;
    vec3 colour = v_vColour.rgb * vec3(enlarged(0.0).r, enlarged(zoom).g, enlarged(2.0 * zoom).b);

    // The ring: each channel gets a circle of its own. Green's leans right and blue's down.
    vec3 outside = vec3(away > u_radius ? 1.0 : 0.0);
    vec3 own_radius = u_radius + u_ring_pull * vec3(0.0, from_lantern);
    vec3 outside_own = vec3(greaterThan(vec3(away + u_ring_fray * jitter), own_radius));
    vec3 fringe = u_ring ? abs(outside_own - outside) : vec3(0.0);

    // Inversion: the negative, outside the circle. The fringe turns a channel over once more.
    vec3 inverted = abs((u_inversion ? outside : vec3(0.0)) - fringe);
    colour = mix(colour, 1.0 - colour, inverted);

    // Diffusion: the further out a pixel is, the less jitter it takes to push it into the dark.
    if (u_diffusion && away + jitter > u_reach) colour = vec3(0.0);

    gl_FragColor = vec4(colour, 1.0);
}
