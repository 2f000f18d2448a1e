attribute vec3 in_Position;     // This corner's place in the level, in pixels.
attribute vec4 in_Colour;       // Its tint.
attribute vec2 in_TextureCoord; // Its UV.

varying vec2 v_vTexcoord;
varying vec4 v_vColour;

uniform float u_lean; // In pixels.

void main() {
    vec3 place = in_Position;
    place.x += u_lean * (1.0 - in_TextureCoord.y);
    gl_Position = gm_Matrices[MATRIX_WORLD_VIEW_PROJECTION] * vec4(place, 1.0);
    v_vTexcoord = in_TextureCoord;
    v_vColour = in_Colour;
}
