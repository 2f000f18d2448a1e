import * as THREE from 'three';
import { show } from './kit.js';

const material = new THREE.ShaderMaterial({
  transparent: true, depthTest: false, blending: THREE.CustomBlending,
  blendSrc: THREE.OneFactor, blendDst: THREE.OneMinusSrcColorFactor,
  uniforms: { size: { value: 14 * window.devicePixelRatio } },
  vertexShader: `uniform float size;
    void main() { gl_PointSize = size; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }`,
  fragmentShader: `void main() { gl_FragColor = vec4(0.1, 0.2, 0.05, 1.0); }`,
});
export const draw = (renderer) => {
  renderer.setClearColor('rgb(60, 10, 90)');
  show(renderer, [new THREE.Points(new THREE.PlaneGeometry(4, 3, 5, 4), material)]);
};
