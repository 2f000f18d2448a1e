// Hands the fragment stage one place for the grain and another for the lights. For Three.js.

varying vec2 vUv;
varying vec3 vObjectPosition;
varying vec3 vViewPosition;
varying vec3 vViewNormal;

void main() {
    vUv = uv;
    // No matrix has touched this, so it stays the same however the mesh moves.
    vObjectPosition = position;

    // Three.js gives its lights as the camera sees them, so the surface must be in that space too.
    vec4 seen = modelViewMatrix * vec4(position, 1.0);
    vViewPosition = seen.xyz;
    vViewNormal = normalMatrix * normal;
    gl_Position = projectionMatrix * seen;
}
