precision highp float;
precision highp int;
precision mediump sampler3D;

#define HW_PERFORMANCE 1

uniform vec3 iResolution;
uniform float iTime;
uniform float iTimeDelta;
uniform float iFrameRate;
uniform int iFrame;
uniform vec4 iMouse;
uniform vec4 iDate;
uniform float iSampleRate;
uniform vec3 iChannelResolution[4];
uniform float iChannelTime[4];

// Retired, and still in many shaders.
uniform float iGlobalTime;
#define iGlobalFrame iFrame
#define iGlobalDelta iTimeDelta
