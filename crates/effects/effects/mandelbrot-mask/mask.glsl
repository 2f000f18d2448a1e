// The Mandelbrot set, fixed to the screen. Whatever is drawn is a window onto it. For LÖVE.

// Phones start at medium precision, which cannot tell neighbouring pixels apart.
#if defined(GL_ES) && defined(GL_FRAGMENT_PRECISION_HIGH)
precision highp float;
#endif

const int MOST_ITERATIONS = 500;
const float ESCAPE_SQUARED = 256.0;

uniform vec4 window; // The part of the plane that is shown: left, top, width and height.
uniform float iterations;
uniform vec3 ramp;   // After how many steps red, green and blue are full.
uniform vec3 inside; // The colour of the set itself.

// How many steps of z = z * z + c it takes to escape. A point that stays uses them all.
float steps_to_escape(vec2 c) {
    vec2 z = vec2(0.0);
    float steps = 0.0;
    // WebGL and older phones want a constant bound, so the real one is a `break`.
    for (int i = 0; i < MOST_ITERATIONS; i++) {
        if (steps >= iterations || dot(z, z) >= ESCAPE_SQUARED) break;
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        steps += 1.0;
    }
    return steps;
}

mediump vec4 effect(mediump vec4 tint, Image picture, mediump vec2 uv, mediump vec2 pixel) {
    // Only the place on the screen counts, so the set stays still while the shapes move.
    vec2 on_screen = love_PixelCoord / love_ScreenSize.xy;
    float steps = steps_to_escape(window.xy + window.zw * on_screen);
    return tint * vec4(steps < iterations ? min(steps / ramp, 1.0) : inside, 1.0);
}
