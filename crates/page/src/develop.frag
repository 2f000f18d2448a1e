// Averages each pixel's samples. A canvas wants colour that is multiplied by its alpha.

uniform sampler2D screen;
uniform vec4 job[3];
out vec4 colour;

#define HEIGHT job[0].x
#define SIDE int(job[0].y)
#define IS_CANVAS_UP (job[1].x != 0.0)
#define IS_SCREEN_UP (job[1].y != 0.0)
#define IS_OPAQUE (job[2].x != 0.0)
#define IS_OVER_CHEQUERS (job[2].y != 0.0)
#define IS_PREMULTIPLIED (job[2].z != 0.0)

void main() {
    vec2 pixel = floor(gl_FragCoord.xy);
    if (IS_CANVAS_UP) pixel.y = HEIGHT - 1.0 - pixel.y;
    ivec2 first = ivec2(pixel.x, IS_SCREEN_UP ? HEIGHT - 1.0 - pixel.y : pixel.y) * SIDE;
    vec4 sum = vec4(0.0);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            vec4 own = clamp(texelFetch(screen, first + ivec2(x, y), 0), 0.0, 1.0);
            if (IS_OPAQUE) own.a = 1.0;
            sum += vec4(IS_PREMULTIPLIED ? min(own.rgb, own.a) : own.rgb * own.a, own.a);
        }
    }
    colour = sum / float(SIDE * SIDE);
    float grey = mod(floor(pixel.x / 8.0) + floor(pixel.y / 8.0), 2.0) == 0.0 ? 0.8 : 0.6;
    if (IS_OVER_CHEQUERS) colour += vec4(vec3(grey), 1.0) * (1.0 - colour.a);
}
