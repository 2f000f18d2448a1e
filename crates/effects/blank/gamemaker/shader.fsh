// The fragment stage runs once for each pixel, and gives its colour.

varying vec2 v_vTexcoord; // Where the pixel is on the texture.
varying vec4 v_vColour;   // The sprite's blend colour and alpha.

uniform float u_amount; // Set by scene.toml here, and by shader_set_uniform_f in a game.

void main() {
    vec4 colour = texture2D(gm_BaseTexture, v_vTexcoord);

    // Begin here. These two lines fade the picture to grey.
    float grey = (colour.r + colour.g + colour.b) / 3.0;
    colour.rgb = mix(colour.rgb, vec3(grey), u_amount);

    gl_FragColor = v_vColour * colour;
}
