// LÖVE must not take this for a vertex stage: vec4 position(mat4 m, vec4 p)
#define AWAY(p, y) length(p - y)

float ripple(vec2 p);
float pick(int at) { return float[3](0.1, 0.3, 0.2)[at]; }

float layers(vec2 p) {
    float sum, i;
    for (sum *= i; i++ < 5.; p *= 1.3, sum += .05) {
        if (i == 2.) continue;
        sum += ripple(p) / 9.;
    }
    return sum;
}

float ripple(vec2 p) {
    if (AWAY(p.x, -.7) < .03) discard;
    return sin(9. * reflect(p, vec2(.6, .8)).y + iTime);
}

void mainImage(out vec4 O, vec2 I) {
    ivec2 odd = ivec2(I) / 20 & 1;
    int k;
    for (k = 0; k < 2; k++) O.b += pick(odd.x + odd.y);
    switch (odd.x) {
        case 0: O.g = .3; break;
        default: O.g = .6;
    }
    (odd.y & 0xF) < 1 ? O.g += .1 : O.g -= .1;
    O.b += .2 * (-mat2(.6, .8, -.8, .6) * I / iResolution.x).x;
    O.r = (odd.x < 1 ^^ odd.y < 1 ? 3E-1 : .4) + layers((I + I - iResolution.xy) / iResolution.y);
}
