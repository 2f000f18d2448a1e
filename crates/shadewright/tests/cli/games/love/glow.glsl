extern float gain;
extern vec3 glow;
extern vec2 size;
extern mat2 turn;
extern float steps[3];
extern Image ramp;

vec4 effect(vec4 colour, Image image, vec2 uv, vec2 pixel) {
    vec3 own = Texel(image, turn * uv).rgb * gain + glow * pixel.x / size.x;
    vec3 striped = Texel(ramp, uv * vec2(STRIPES, 1.0)).rgb * (steps[0] + steps[2]);
    return vec4(own + striped, 1.0) * colour;
}
