#version 300 es
precision highp float;
layout(std140) uniform Scene { mat3x2 turn; ivec2 cells[3]; } scene;
uniform highp sampler2DArray layers;
uniform highp usampler2D counts;
flat in uint kind;
centroid in vec2 uv;
layout(location = 0) out vec4 colour;
layout(location = 1) out uvec2 bits;
struct Hit { float t; bvec2 sides; };
const float table[] = float[](0.5f, 1., 2e1);
const Hit none = Hit(-1.0, bvec2(true, false));
const int size = table.length() + int(abs(-2.0)) % 3;

uint hash(uint x) { x ^= x >> 16; x *= 0x7feb352dU; return x << 1 | ~x & 1u; }
float[2] halves(const float x) { float whole; return float[2](modf(x, whole), whole); }

void main() {
    Hit hit = none;
    float kept[size];
    int i = 0;
    do { kept[i] = halves(uv[i & 1])[0]; } while (++i < size);
    switch (int(kind)) {
        case 0: hit.t = table[i % 3];
        case 1 + 1: hit.sides = not(hit.sides); break;
        default: while (bool more = i-- > 0) { if (hit == none ^^ more) return; }
    }
    vec2 at = scene.turn * inverse(mat3(2)) * vec3(scene.cells[1], (i, 1));
    colour = textureLod(layers, vec3(at, 0), 1.0) + textureGrad(layers, at.xyx, dFdx(at), dFdy(at));
    bits = texelFetch(counts, textureSize(counts, 0) - 1, 0).rg + hash(floatBitsToUint(kept[2]));
}
