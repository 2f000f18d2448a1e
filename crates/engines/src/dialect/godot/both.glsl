precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DArray;
precision highp sampler3D;
precision highp samplerCube;
precision highp isampler2D;
precision highp isampler2DArray;
precision highp isampler3D;
precision highp usampler2D;
precision highp usampler2DArray;
precision highp usampler3D;
#if godot_mediump
precision mediump float;
precision mediump int;
#endif

// A shader may have a `main` of its own, which Godot does not call.
#define main main_

uniform float TIME;
uniform vec2 TEXTURE_PIXEL_SIZE;
const bool AT_LIGHT_PASS = false;
varying vec2 UV;

#if godot_release == 3
varying vec4 MODULATE;
varying vec4 godot_vertex_colour;
#else
varying vec4 godot_colour;

const float PI = 3.14159265358979;
const float TAU = 6.28318530717959;
const float E = 2.71828182845905;

#define RENDERER_COMPATIBILITY 0
#define RENDERER_MOBILE 1
#define RENDERER_FORWARD_PLUS 2
#ifndef CURRENT_RENDERER
#define CURRENT_RENDERER RENDERER_FORWARD_PLUS
#endif

#define dFdxCoarse dFdx
#define dFdxFine dFdx
#define dFdyCoarse dFdy
#define dFdyFine dFdy
#define fwidthCoarse fwidth
#define fwidthFine fwidth
#endif
