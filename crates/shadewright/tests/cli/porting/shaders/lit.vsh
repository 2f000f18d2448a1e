attribute vec3 in_Position;
attribute vec4 in_Colour;
attribute vec2 in_TextureCoord;

varying vec2 v_vTexcoord;
varying vec4 v_vColour;
varying vec2 v_room;

uniform float u_scale; // = 0.01

void main() {
    vec4 corner = vec4(in_Position.x, in_Position.y, in_Position.z, 1.0);
    gl_Position = gm_Matrices[MATRIX_WORLD_VIEW_PROJECTION] * corner;
    v_vColour = in_Colour;
    v_vTexcoord = in_TextureCoord;
    v_room = in_Position.xy * u_scale;
}
