#include <common>

uniform sampler2D tDiffuse;
uniform float amount; // = 0.4
varying vec2 vUv;

void main() {
    vec4 texel = texture2D(tDiffuse, vUv + vec2(0.0, 0.1 * sin(PI * vUv.x)));
    gl_FragColor = vec4(mix(texel.rgb, vec3(luminance(texel.rgb), saturate(pow2(vUv.y)), 0.0), amount), 1.0);
}
