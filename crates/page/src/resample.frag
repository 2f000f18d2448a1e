// A strip is a texture's layers below each other. This filters by hand, since a device need not filter floats.

uniform sampler2D strip;
uniform vec4 job[3];
out vec4 colour;

// The extent that is read, and the rows from one of its layers to the next.
#define SOURCE job[0].xyz
#define PITCH job[0].w
#define TARGET job[1].xyz
#define TURNS_OVER (job[2].x != 0.0)
#define BLURS (job[2].y != 0.0)

vec4 texel(vec2 place, float layer) {
    vec3 inside = min(vec3(place, layer), SOURCE - 1.0);
    float row = TURNS_OVER ? PITCH - 1.0 - inside.y : inside.y;
    return texelFetch(strip, ivec2(inside.x, inside.z * PITCH + row), 0);
}

vec4 bilinear(vec2 centre, float layer) {
    vec2 place = max(centre * SOURCE.xy / TARGET.xy - 0.5, 0.0), first = floor(place), along = place - first;
    vec4 upper = mix(texel(first, layer), texel(first + vec2(1, 0), layer), along.x);
    vec4 lower = mix(texel(first + vec2(0, 1), layer), texel(first + 1.0, layer), along.x);
    return mix(upper, lower, along.y);
}

void main() {
    float layer = floor(gl_FragCoord.y / TARGET.y);
    vec2 centre = gl_FragCoord.xy - vec2(0.0, layer * TARGET.y);
    if (BLURS) {
        colour = vec4(0.0);
        for (int nth = 0; nth < BLUR.length(); nth++) colour += bilinear(centre + BLUR[nth].xy, layer) * BLUR[nth].z;
    } else if (SOURCE.z > TARGET.z) {
        float depth = max((layer + 0.5) * SOURCE.z / TARGET.z - 0.5, 0.0);
        colour = mix(bilinear(centre, floor(depth)), bilinear(centre, floor(depth) + 1.0), fract(depth));
    } else if (SOURCE.xy != TARGET.xy) {
        colour = bilinear(centre, mod(layer, SOURCE.z));
    } else {
        colour = texel(floor(centre), mod(layer, SOURCE.z));
    }
}
