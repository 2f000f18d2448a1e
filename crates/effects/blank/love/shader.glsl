uniform float amount; // Set by scene.toml here, and by shader:send in a game.

// This runs once for each pixel, and gives its colour. `uv` is where the pixel is on the picture.
vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 pixel) {
    vec4 colour = Texel(picture, uv);

    // Begin here. These two lines fade the picture to grey.
    float grey = (colour.r + colour.g + colour.b) / 3.0;
    colour.rgb = mix(colour.rgb, vec3(grey), amount);

    return tint * colour;
}
