// Moves each corner of a sprite outwards, to make room for its outline. For GameMaker.
// The UVs move as far as the corners do, so the art stays where it was.

attribute vec3 in_Position;
attribute vec4 in_Colour;
attribute vec2 in_TextureCoord;

varying vec2 v_vTexcoord;
varying vec4 v_vColour;

uniform vec2 u_middle; // Of the sprite on its page, in UV.
uniform vec2 u_margin; // The room to make on each side, in UV.

// The same margin in the room. The corners arrive scaled and turned, so these must be too.
uniform vec2 u_across; // Towards the art's right.
uniform vec2 u_down;   // Towards its bottom.

void main() {
    vec2 outwards = sign(in_TextureCoord - u_middle);
    vec2 moved = in_Position.xy + outwards.x * u_across + outwards.y * u_down;
    gl_Position = gm_Matrices[MATRIX_WORLD_VIEW_PROJECTION] * vec4(moved, in_Position.z, 1.0);
    v_vTexcoord = in_TextureCoord + outwards * u_margin;
    v_vColour = in_Colour;
}
