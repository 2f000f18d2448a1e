// Lights a tile layer from a surface of lights. For GameMaker, with lit.vsh.
// A layer has no blend colour to darken it with, so this shader does that too.

varying vec2 v_vTexcoord;
varying vec4 v_vColour;
varying vec2 v_light_uv;

uniform sampler2D s_lights;
uniform vec3 u_ambient;   // What white looks like away from any lamp.
uniform float u_strength; // Less for what is further from the lamps.
uniform float u_boost;    // Makes up for squaring the brightness.
uniform float u_night;    // 0 by day, when lamps do nothing, and 1 at night.
uniform vec3 u_weights;   // How much red, green and blue count as brightness. They add up to 1.

void main() {
    vec4 surface = v_vColour * texture2D(gm_BaseTexture, v_vTexcoord);
    vec3 darkened = surface.rgb * u_ambient;

    // Pale things throw back more light than dark ones. Squaring keeps outlines dark.
    float brightness = dot(darkened, u_weights);
    float response = u_boost * u_strength * brightness * brightness;
    vec3 light = u_night * texture2D(s_lights, v_light_uv).rgb;

    // Alpha passes through, so no light falls on the empty space around the art.
    gl_FragColor = vec4(darkened + response * light, surface.a);
}
