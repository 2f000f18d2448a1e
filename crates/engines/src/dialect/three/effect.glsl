#define packFloatToRGBA packDepthToRGBA
#define unpackRGBAToFloat unpackRGBAToDepth
#define sRGBToLinear sRGBTransferEOTF

uniform sampler2D inputBuffer;
uniform sampler2D depthBuffer;

float readDepth(vec2 place) {
    return texture2D(depthBuffer, place).r;
}

float getViewZ(float depth) {
    return -cameraNear * cameraFar / mix(cameraFar, cameraNear, depth);
}

vec3 RGBToHCV(vec3 rgb) {
    float most = max(rgb.r, max(rgb.g, rgb.b));
    float chroma = most - min(rgb.r, min(rgb.g, rgb.b));
    vec3 sixths = (rgb.gbr - rgb.brg) / (chroma + 1e-7) + vec3(0.0, 2.0, 4.0);
    float sixth = most == rgb.r ? sixths.x : most == rgb.g ? sixths.y : sixths.z;
    return vec3(fract(sixth / 6.0), chroma, most);
}

vec3 RGBToHSL(vec3 rgb) {
    vec3 hcv = RGBToHCV(rgb);
    float lightness = hcv.z - hcv.y / 2.0;
    return vec3(hcv.x, hcv.y / (1.000001 - abs(2.0 * lightness - 1.0)), lightness);
}

vec3 HueToRGB(float hue) {
    return clamp(abs(6.0 * hue - vec3(3.0, 2.0, 4.0)) * vec3(1.0, -1.0, -1.0) + vec3(-1.0, 2.0, 2.0), 0.0, 1.0);
}

vec3 HSLToRGB(vec3 hsl) {
    return hsl.z + hsl.y * (1.0 - abs(2.0 * hsl.z - 1.0)) * (HueToRGB(hsl.x) - 0.5);
}
