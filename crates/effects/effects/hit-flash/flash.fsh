// Floods a sprite with one colour, for the moment of a hit. For GameMaker.
// It reads only the texel under it, so it needs to know nothing of the sprite's page.

varying vec2 v_vTexcoord;
varying vec4 v_vColour;

uniform vec3 u_colour;
uniform float u_amount; // 0 is the sprite as it is, and 1 is all flash.
uniform float u_lines;  // 1 spares the art's dark lines, and 0 floods them too.

void main() {
    vec4 art = texture2D(gm_BaseTexture, v_vTexcoord);
    float brightness = dot(art.rgb, vec3(0.2126, 0.7152, 0.0722));
    float spared = u_lines * (1.0 - smoothstep(0.15, 0.25, brightness));

    // The flash comes after the tint, so it is as bright on a darkened sprite.
    vec4 tinted = v_vColour * art;
    gl_FragColor = vec4(mix(tinted.rgb, u_colour, u_amount * (1.0 - spared)), tinted.a);
}
