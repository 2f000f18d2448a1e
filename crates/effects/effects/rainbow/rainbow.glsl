// Paints whatever is drawn with a turning colour wheel, but leaves pure red alone. For LÖVE.

// Phones start at medium precision, which cannot tell the pixels of a large screen apart.
#if defined(GL_ES) && defined(GL_FRAGMENT_PRECISION_HIGH)
precision highp float;
#endif

uniform float turned; // In degrees.
uniform float amount; // 0 leaves every colour as it is.

// The pure colour at a hue, which goes once round from 0 to 1: red, green, blue and red again.
vec3 pure_colour(float hue) {
    // A channel is full within a sixth of a turn of its own hue, and gone a sixth further on.
    vec3 from_own_hue = abs(fract(hue - vec3(0.0, 1.0, 2.0) / 3.0 + 0.5) - 0.5);
    return clamp(2.0 - 6.0 * from_own_hue, 0.0, 1.0);
}

mediump vec4 effect(mediump vec4 tint, Image picture, mediump vec2 uv, mediump vec2 pixel) {
    vec4 drawn = tint * Texel(picture, uv);

    // From -1 to 1 both ways. The wheel belongs to the screen, and shapes move across it.
    vec2 place = 2.0 * love_PixelCoord / love_ScreenSize.xy - 1.0;
    float saturation = length(place) / sqrt(2.0);
    // The very middle has no angle, but it is white whatever its hue.
    float angle = saturation > 0.0 ? degrees(atan(place.y, place.x)) : 0.0;
    vec3 wheel = mix(vec3(1.0), pure_colour((angle + turned) / 360.0), saturation);

    // Nearer to red than any other 8-bit colour is. `==` could fail on a rounding error.
    bool is_red = distance(drawn.rgb, vec3(1.0, 0.0, 0.0)) < 0.5 / 255.0;
    return vec4(mix(drawn.rgb, wheel, is_red ? 0.0 : amount), drawn.a);
}
