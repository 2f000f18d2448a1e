#extension GL_OES_standard_derivatives : enable
#include <engine>
#ifdef GL_ES
precision mediump float;
#endif
#define STEPS 4
#define MIX(a, b) mix(a, b, 0.5) // half way
#if defined(STEPS) && STEPS * 2 > 3
const float weight = 1.0 / float(STEPS);
#elif __VERSION__ >= 300
#error unreachable
#else
const float weight = 1.;
#endif
struct Lamp { vec3 at; float reach[2]; };
uniform Lamp lamps[STEPS];
uniform sampler2D image;
uniform samplerCube sky;
varying vec2 uv;

float fall(in Lamp lamp, inout vec3 p, out bool near);
float fall(in Lamp lamp, inout vec3 p, out bool near) {
    p -= lamp.at;
    near = length(p) < lamp.reach[1] || !(p.x >= 0.0);
    return near ? 1.0 : twice(PI) / dot(p, p);
}

void main() {
    vec4 sum = Texel(image, uv.yx * mat2(1.0, 0.0, time, 1e-1));
    for (int i = 0; i < STEPS; i++) {
        bool near;
        vec3 p = vec3(uv, fwidth(uv.x));
        sum.rgb += weight * fall(lamps[i], p, near) * textureCube(sky, p, -1.0).xyz;
        if (near) continue; else if (sum.a < .01) discard;
    }
    gl_FragColor = MIX(sum, vec4(gl_FragCoord.xy, 0, 1));
}
