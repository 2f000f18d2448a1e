varying vec3 v_place;
varying vec3 v_normal;
varying vec3 v_eye;
varying vec2 v_uv;

void main() {
    v_normal = normalMatrix * normal;
    v_place = (modelViewMatrix * vec4(position, 1.0)).xyz;
    v_eye = cameraPosition - (modelMatrix * vec4(position, 1.0)).xyz;
    v_uv = uv;
    gl_Position = projectionMatrix * vec4(v_place, 1.0);
}
