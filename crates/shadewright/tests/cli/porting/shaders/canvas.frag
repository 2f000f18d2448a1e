#ifdef GL_ES
precision mediump float;
#endif

uniform vec2 u_resolution;
uniform vec2 u_mouse;
uniform float u_time;

void main() {
    vec2 st = gl_FragCoord.xy / u_resolution;
    float near = smoothstep(0.5, 0.0, distance(st, u_mouse / u_resolution));
    gl_FragColor = vec4(st.y, near, 0.5 + 0.5 * sin(u_time + 6.0 * st.x), 1.0);
}
