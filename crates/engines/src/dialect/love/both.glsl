#define extern uniform
#define number float
#define Image sampler2D
#define ArrayImage sampler2DArray
#define CubeImage samplerCube
#define VolumeImage sampler3D
#define DepthImage sampler2DShadow
#define DepthArrayImage sampler2DArrayShadow
#define DepthCubeImage samplerCubeShadow
#define LOVE_HIGHP_OR_MEDIUMP highp

uniform mat4 ViewSpaceFromLocal;
uniform mat4 ClipSpaceFromView;
uniform mat4 ClipSpaceFromLocal;
uniform mat3 ViewNormalFromLocal;
uniform vec4 love_ScreenSize;
#define TransformMatrix ViewSpaceFromLocal
#define ProjectionMatrix ClipSpaceFromView
#define TransformProjectionMatrix ClipSpaceFromLocal
#define NormalMatrix ViewNormalFromLocal

varying vec4 VaryingTexCoord;
varying vec4 VaryingColor;

// Each curve is written for a vec3, and this gives it the other two overloads.
#define LOVE_OVERLOADS(f) float f(float c) { return f(vec3(c)).r; } vec4 f(vec4 c) { return vec4(f(c.rgb), c.a); }

vec3 gammaToLinearPrecise(vec3 c) {
    return mix(c / 12.92, pow((max(c, 0.0) + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045)));
} LOVE_OVERLOADS(gammaToLinearPrecise)

vec3 linearToGammaPrecise(vec3 c) {
    return mix(1.055 * pow(max(c, 0.0), vec3(1.0 / 2.4)) - 0.055, c * 12.92, lessThan(c, vec3(0.0031308)));
} LOVE_OVERLOADS(linearToGammaPrecise)

vec3 gammaToLinearFast(vec3 c) {
    return c * (c * (c * 0.305306011 + 0.682171111) + 0.012522878);
} LOVE_OVERLOADS(gammaToLinearFast)

vec3 linearToGammaFast(vec3 c) {
    return max(1.055 * pow(max(c, 0.0), vec3(0.41666666)) - 0.055, 0.0);
} LOVE_OVERLOADS(linearToGammaFast)

vec3 gammaToLinear(vec3 c) {
    return gammaToLinearFast(c);
} LOVE_OVERLOADS(gammaToLinear)

vec3 linearToGamma(vec3 c) {
    return linearToGammaFast(c);
} LOVE_OVERLOADS(linearToGamma)

// Gamma-correct rendering is off.
#define gammaCorrectColor
#define gammaCorrectColorFast
#define gammaCorrectColorPrecise
#define unGammaCorrectColor
#define unGammaCorrectColorFast
#define unGammaCorrectColorPrecise
