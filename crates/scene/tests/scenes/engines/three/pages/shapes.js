import * as THREE from 'three';
import { show } from './kit.js';
import { vertexShader, inputs } from './lib/stages.js';

const material = new THREE.ShaderMaterial({
  vertexShader,
  fragmentShader: `${inputs}void main() { gl_FragColor = vec4(vUv, 0.5 + 0.3 * vNormal.x + 0.2 * vNormal.y, 1.0); }`,
});
const shapes = [
  new THREE.PlaneGeometry(1.6, 1.2, 3, 2),
  new THREE.BoxGeometry(1.2, 0.8, 1, 2, 1, 3),
  new THREE.SphereGeometry(0.9, 7, 5),
  new THREE.SphereGeometry(0.9, 6, 4, 0.5, 4, 0.4, 2),
  new THREE.CircleGeometry(0.9, 7, 0.3, 5),
  new THREE.RingGeometry(0.3, 0.9, 6, 2),
  new THREE.TorusGeometry(0.6, 0.3, 5, 7),
  new THREE.TorusKnotGeometry(0.5, 0.2, 24, 5),
  new THREE.CylinderGeometry(0.5, 0.8, 1.2, 6, 2),
  new THREE.ConeGeometry(0.8, 1.4, 5).rotateX(-1.6).translate(0, 0.1, 0),
  new THREE.IcosahedronGeometry(0.9, 1),
  new THREE.IcosahedronGeometry(0.9),
  new THREE.OctahedronGeometry(0.9, 2),
  new THREE.TetrahedronGeometry(1),
  new THREE.CylinderGeometry(0.6, 0.6, 1, 8, 1, true).scale(1.2, 1, 0.7),
];
const meshes = shapes.map((shape, at) => {
  const mesh = new THREE.Mesh(shape, material);
  mesh.position.set((at % 5) * 1.9 - 3.8, 2.2 - Math.floor(at / 5) * 2.2, 0);
  mesh.rotation.set(0.5, at % 2 ? -0.9 : 0.4, 0.1);
  return mesh;
});
export const draw = (renderer) => show(renderer, meshes, [0, 0, 8.5]);
