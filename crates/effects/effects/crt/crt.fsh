// An old television: bulging glass, scanlines, coloured stripes and dark corners. For GameMaker.
// Draw the finished frame (a surface, so that UVs run from 0 to 1) through it, with linear filtering.

// A phone's default precision cannot tell the pixels of a large screen apart.
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#endif

varying vec2 v_vTexcoord;
varying vec4 v_vColour;

const float TAU = 6.2831853;

uniform vec2 u_size;   // Of what is drawn on the screen, in pixels.
uniform float u_lines; // How many scanlines there are. The game's own height suits best.

// Each of these is off at 0.
uniform float u_curve;
uniform float u_scanlines;
uniform float u_stripes;
uniform float u_vignette;

void main() {
    // From -1 to 1. Each way is stretched more, the further the pixel is along the other.
    vec2 place = 2.0 * v_vTexcoord - 1.0;
    place *= 1.0 + u_curve * place.yx * place.yx;
    vec2 uv = 0.5 + 0.5 * place;

    // Lines too fine for the screen would show as broad false bands, so they fade out first.
    float shown = smoothstep(2.0, 3.0, u_size.y / u_lines);
    float phase = TAU * fract(uv.y * u_lines);
    // Reading nearer to the middle of each line keeps rows crisp, while the filter softens them sideways.
    uv.y += shown * sin(phase) / (TAU * u_lines);
    vec3 colour = texture2D(gm_BaseTexture, uv).rgb;
    colour *= 1.0 - shown * u_scanlines * cos(phase);

    // Each column of the screen favours one channel. They do not bend, or they too would make bands.
    float column = mod(floor(v_vTexcoord.x * u_size.x) + 0.5, 3.0);
    vec3 favoured = step(abs(column - vec3(0.5, 1.5, 2.5)), vec3(0.5));
    colour *= 1.0 + u_stripes * (3.0 * favoured - 1.0);

    colour *= 1.0 - u_vignette * 0.5 * dot(place, place);

    // The glass ends in a soft edge, one pixel wide.
    vec2 on_glass = clamp((1.0 - abs(place)) * 0.5 * u_size + 0.5, 0.0, 1.0);
    gl_FragColor = v_vColour * vec4(colour * on_glass.x * on_glass.y, 1.0);
}
