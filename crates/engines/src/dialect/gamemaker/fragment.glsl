precision mediump float;

uniform sampler2D gm_BaseTexture;
uniform bool gm_PS_FogEnabled;
uniform vec4 gm_FogColour;
uniform bool gm_AlphaTestEnabled;
uniform float gm_AlphaRefValue;

void DoAlphaTest(vec4 colour) {
    if (gm_AlphaTestEnabled && colour.a <= gm_AlphaRefValue) discard;
}

void DoFog(inout vec4 colour, float amount) {
    if (gm_PS_FogEnabled) colour = mix(colour, gm_FogColour, clamp(amount, 0.0, 1.0));
}
