import * as THREE from 'three';
import { show } from './kit.js';

const geometry = new THREE.BufferGeometry();
geometry.setAttribute('position', new THREE.Float32BufferAttribute([-2, -1, 0, 2, -1.5, 0, 1.5, 1.5, 0, -1, 1, 1], 3));
geometry.setAttribute('color', new THREE.Float32BufferAttribute([1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1], 3));
const shades = new Float32Array(4);
for (let at = 0; at < shades.length; at++) shades[at] = 1 - at / 5;
geometry.setAttribute('shade', new THREE.BufferAttribute(shades, 1));
geometry.setIndex([0, 1, 2, 0, 2, 3]);
const material = new THREE.RawShaderMaterial({
  glslVersion: THREE.GLSL3,
  vertexShader: `uniform mat4 projectionMatrix, modelViewMatrix; in vec3 position, color; in float shade; out vec3 ink;
    void main() { ink = color * shade; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }`,
  fragmentShader: `precision highp float; in vec3 ink; out vec4 result; void main() { result = vec4(ink, 1.0); }`,
});
const group = new THREE.Group();
const mesh = new THREE.Mesh(geometry, material);
group.add(mesh);
group.rotation.set(0.2, 0.5, -0.3);
group.scale.setScalar(0.9);
mesh.rotation.z = 0.7;
mesh.position.y = 0.2;
export const draw = (renderer) => show(renderer, [group]);
