// Both stages read one uniform, and their default precisions differ.
uniform float gain; // = 0.7
varying float across;

#ifdef VERTEX
vec4 position(mat4 transform, vec4 corner) {
    across = gain * VertexTexCoord.x;
    return transform * corner;
}
#endif

#ifdef PIXEL
vec4 effect(vec4 tint, Image image, vec2 uv, vec2 pixel) {
    return vec4(Texel(image, uv).rgb * gain + across * 0.3, 1.0);
}
#endif
