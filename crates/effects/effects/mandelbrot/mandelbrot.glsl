// The Mandelbrot set, over whatever is drawn. For LÖVE.

// Phones start at medium precision, which cannot tell neighbouring pixels apart.
#if defined(GL_ES) && defined(GL_FRAGMENT_PRECISION_HIGH)
precision highp float;
#endif

const int MOST_ITERATIONS = 2000;
const int COLOURS = 8;
// Any point further out than 2 is lost. Waiting until 16 makes the smoothing seamless.
const float ESCAPE_SQUARED = 256.0;

uniform vec2 centre;
uniform float width;
uniform float iterations;
uniform bool smoothing;
uniform float cycle;
uniform vec3 inside;
uniform vec4 palette[COLOURS];

// How many steps of z = z * z + c it takes to escape, or -1 for a point that stays.
float steps_to_escape(vec2 c) {
    vec2 z = vec2(0.0);
    // WebGL and older phones want a constant bound, so the real one is a `break`.
    for (int i = 0; i < MOST_ITERATIONS; i++) {
        if (float(i) >= iterations) break;
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        float distance_squared = dot(z, z);
        if (distance_squared >= ESCAPE_SQUARED) {
            // 0 for a point that only just got out, 1 for one that nearly did a step sooner.
            float overshoot = log2(log2(distance_squared) / log2(ESCAPE_SQUARED));
            return max(float(i + 1) - (smoothing ? overshoot : 0.0), 0.0);
        }
    }
    return -1.0;
}

// The palette as a ring, on which `turns` of 0 and 1 are the same place.
vec3 palette_at(float turns) {
    vec3 colour = vec3(0.0);
    // Only a loop's counter may index an array everywhere, so each entry gets a weight,
    // which is 0 for all but the nearest two.
    for (int i = 0; i < COLOURS; i++) {
        float gap = abs(fract(turns - float(i) / float(COLOURS) + 0.5) - 0.5) * float(COLOURS);
        colour += palette[i].rgb * max(1.0 - gap, 0.0);
    }
    return colour;
}

mediump vec4 effect(mediump vec4 tint, Image picture, mediump vec2 uv, mediump vec2 pixel) {
    // Dividing both axes by the screen's width keeps the set in shape. The plane's y goes up.
    vec2 from_middle = (love_PixelCoord - 0.5 * love_ScreenSize.xy) / love_ScreenSize.x;
    float steps = steps_to_escape(centre + width * vec2(from_middle.x, -from_middle.y));
    return vec4(steps < 0.0 ? inside : palette_at(steps / cycle), 1.0) * tint;
}
