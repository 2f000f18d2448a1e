// The program's icon: a ball whose dark side breaks into pixels.
void mainImage(out vec4 colour, in vec2 at) {
    vec2 p = 2.0 * at / iResolution.xy - 1.0;
    float tile = length(max(abs(p) - 0.62, 0.0)) - 0.34;
    colour = vec4(mix(vec3(0.07, 0.08, 0.13), vec3(0.13, 0.16, 0.27), 0.5 * p.y + 0.5), tile < 0.0);

    vec2 cell = (floor(p * 5.5) + 0.5) / 5.5;
    vec2 q = (cell.x > cell.y - 0.01 ? cell : p) / 0.74;
    if (length(q) > 1.0) return;
    float light = 0.5 + 0.5 * dot(vec3(q, sqrt(1.0 - dot(q, q))), normalize(vec3(-0.62, 0.62, 0.48)));
    colour.rgb = mix(vec3(0.24, 0.36, 0.95), vec3(1.0, 0.42, 0.45), smoothstep(0.2, 0.7, light));
    colour.rgb = mix(colour.rgb, vec3(1.0, 0.88, 0.5), smoothstep(0.66, 1.0, light));
}
