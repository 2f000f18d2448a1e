// GameMaker's usual vertex stage, which also finds each corner's place on the light surface.

attribute vec3 in_Position;
attribute vec4 in_Colour;
attribute vec2 in_TextureCoord;

varying vec2 v_vTexcoord;
varying vec4 v_vColour;
varying vec2 v_light_uv;

// The part of the light surface that the camera sees: left, top, width and height, from 0 to 1.
// That is (0, 0, 1, 1) for a surface that moves with the screen.
uniform vec4 u_light_view;

void main() {
    vec4 clip = gm_Matrices[MATRIX_WORLD_VIEW_PROJECTION] * vec4(in_Position, 1.0);
    gl_Position = clip;
    v_vTexcoord = in_TextureCoord;
    v_vColour = in_Colour;

    // Clip space runs from -1 to 1 with y up, and a surface from 0 to 1 with y down.
    // (GameMaker's HTML5 target draws on surfaces with y down. Drop the minus sign there.)
    vec2 on_screen = 0.5 + 0.5 * vec2(clip.x, -clip.y) / clip.w;
    v_light_uv = u_light_view.xy + u_light_view.zw * on_screen;
}
