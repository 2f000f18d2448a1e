// The vertex stage runs once for each corner of the mesh, and places it.
// A ShaderMaterial declares `position`, `normal`, `uv` and the matrices for you.

varying vec3 vNormal;

void main() {
    vNormal = normalMatrix * normal;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}
