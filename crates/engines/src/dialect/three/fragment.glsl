#define pc_fragColor gl_FragColor

// True on the canvas, false on a render target.
uniform bool outputIsSRGB;

float luminance(vec3 colour) {
    return dot(colour, vec3(0.2126, 0.7152, 0.0722));
}

vec4 LinearTransferOETF(vec4 colour) {
    return colour;
}

vec4 sRGBTransferEOTF(vec4 colour) {
    vec3 curve = pow((colour.rgb + 0.055) / 1.055, vec3(2.4));
    return vec4(mix(colour.rgb / 12.92, curve, greaterThan(colour.rgb, vec3(0.04045))), colour.a);
}

vec4 three_encode(vec4 colour) {
    vec3 curve = 1.055 * pow(colour.rgb, vec3(0.41666)) - 0.055;
    return vec4(mix(colour.rgb * 12.92, curve, greaterThan(colour.rgb, vec3(0.0031308))), colour.a);
}

vec4 sRGBTransferOETF(vec4 colour) {
    return three_encode(colour);
}

vec4 linearToOutputTexel(vec4 colour) {
    return outputIsSRGB ? three_encode(colour) : colour;
}
