// Copyright notice: this line stays first.

#define TURN 6.2831853
#define SQUARE(x) ((x) * (x))

const vec3 INKS[3] = vec3[](vec3(1.0, 0.2, 0.1), vec3(0.1, 0.8, 0.3), vec3(0.2, 0.3, 1.0));
float depth;

mat2 turned(float angle) {
    return mat2(cos(angle), -sin(angle), sin(angle), cos(angle));
}

float band(float x) { return 0.5 + 0.5 * tanh(4.0 * sin(x)); }
float band(vec2 p) { return band(p.x) * band(p.y); }

// Each column has a pattern of its own.
float pattern(int column, vec2 p) {
    switch (column % 3) {
        case 0:
            depth += 0.25;
            return band(p * TURN);
        case 1:
            p = inverse(turned(iTime + 0.4)) * p;
        default:
            depth += SQUARE(p.y);
            break;
    }
    return round(3.0 * fract(p.y + 0.01)) / 3.0;
}

void mainImage(out vec4 paint, in vec2 at) {
    vec2 uv = at / iResolution.xy;
    int column = int(uv.x * 4.0);
    if (uv.y > 0.9) {
        paint = texelFetch(iChannel0, ivec2(at) / 2, 0);
        return;
    }
    float sum;
    int steps = 0;
    while (steps < column + 2) {
        sum += 0.1;
        steps++;
    }
    for (int i = 0; i < INKS.length(); i++) {
        if (i == (column & 1)) paint.rgb += INKS[i] * pattern(column, uv);
    }
    paint.rgb = mix(paint.rgb, textureLod(iChannel0, uv * 0.5, 0.0).rgb, sum) + 0.1 * depth;
    paint.b += 20.0 * dFdy(uv.y);
}
