// Integers, arrays, tables, and loops that are left from deep inside.
uniform int limit; // 9
uniform vec3 palette[4];
const float WEIGHTS[5] = float[](0.1, 0.5, 0.2, 0.9, 0.7);

float search(int start) {
    for (int i = 0; i < limit; i++) {
        for (int j = start; j < limit; j++) {
            if (i * j == 12) return float(i) / 9.0;
            if (j > i + 3) break;
        }
    }
    return 0.05;
}

void mainImage(out vec4 colour, in vec2 at) {
    ivec2 cell = ivec2(at) / 40 - 8;
    float sums[8];
    for (int i = 0; i < 8; i++) sums[(i + cell.x) & 7] = WEIGHTS[(i + abs(cell.y)) % 5];
    uint bits = (uint(cell.x) * 2654435761u) >> uint(cell.y + 16);
    float infinity = uintBitsToFloat(0x7f800000u);
    colour = vec4(search(abs(cell.x) % 7), min(sums[cell.y & 7], infinity), float(bits % 11u) / 10.0, 1.0);
    colour.r += float(cell.x / (cell.y | 1) + (cell.x >> 1)) / 64.0 + atan(float(cell.y), 3.0) * 0.1;
    colour.rgb = mix(colour.rgb, palette[cell.x & 3], 0.25);
}
