uint packUnorm4x8(vec4 value) {
    uvec4 bytes = uvec4(round(clamp(value, 0.0, 1.0) * 255.0));
    return bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24;
}
vec4 unpackUnorm4x8(uint word) {
    return vec4(uvec4(word) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
}
uint packSnorm4x8(vec4 value) {
    uvec4 bytes = uvec4(ivec4(round(clamp(value, -1.0, 1.0) * 127.0))) & 255u;
    return bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24;
}
vec4 unpackSnorm4x8(uint word) {
    return max(vec4(ivec4(word) << ivec4(24, 16, 8, 0) >> 24) / 127.0, -1.0);
}
