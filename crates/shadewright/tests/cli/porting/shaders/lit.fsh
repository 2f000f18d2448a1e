varying vec2 v_vTexcoord;
varying vec4 v_vColour;
varying vec2 v_room;

uniform vec3 u_lamps[2];
uniform bool u_dim; // = true

void main() {
    gl_FragColor = v_vColour * texture2D(gm_BaseTexture, v_vTexcoord);
    gl_FragColor.rgb *= u_dim ? 0.5 : 1.0;
    gl_FragColor.rg += 0.3 * v_room + u_lamps[1].xy;
}
