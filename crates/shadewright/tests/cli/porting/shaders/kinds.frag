// A uniform of each kind, under names that host languages keep for themselves.
uniform float end; // = 0.3
uniform float self; // = 0.2
uniform vec2 function; // = 0.2, 0.1
uniform mat2 turn; // = 0.8, 0.6, -0.6, 0.8
uniform mat3 mixer; // = 0.5, 0.2, 0, 0, 1, 0, 0.1, 0, 1
uniform mat4 grade; // = 0.5, 0.2, 0, 0, 0, 1, 0, 0, 0.1, 0, 1, 0, 0.1, 0.2, 0, 1
uniform ivec2 cell; // = 3, 4
uniform bvec2 flags; // = false, true
uniform vec2 u_resolution;

void main() {
    vec2 UV = turn * gl_FragCoord.xy / u_resolution + function;
    float TIME = end * self + 0.05 * float(cell.y) + (flags.y && !flags.x ? 0.2 : 0.0);
    gl_FragColor = grade * vec4(mixer * vec3(UV, TIME), 1.0);
}
