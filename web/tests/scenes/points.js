// Points, which a GPU draws as squares.
import * as THREE from "three";

const material = new THREE.ShaderMaterial({
  vertexShader: `void main() {
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    gl_PointSize = 24.0 + 16.0 * position.y;
  }`,
  fragmentShader: `void main() {
    if (length(gl_PointCoord - 0.5) > 0.5) discard;
    gl_FragColor = vec4(gl_PointCoord, 1.0, 1.0);
  }`,
});
new THREE.Scene().add(new THREE.Points(new THREE.SphereGeometry(1, 12, 8), material));
