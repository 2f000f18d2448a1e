attribute vec4 colour;
varying vec4 v_colour;
varying vec3 v_place;
varying vec3 v_normal;
varying vec2 v_uv;

void main() {
    vec4 place = modelMatrix * vec4(position, 1.0);
    v_colour = colour;
    v_place = place.xyz;
    v_normal = (vec4(normalMatrix * normal, 0.0) * viewMatrix).xyz;
    v_uv = uv;
    gl_Position = projectionMatrix * viewMatrix * place;
}
