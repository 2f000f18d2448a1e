import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { show } from './kit.js';
import { vertexShader, inputs } from './lib/stages.js';

const { scene } = await new GLTFLoader().loadAsync('kite.gltf');
scene.traverse((child) => {
  if (child.isMesh) {
    child.material = new THREE.ShaderMaterial({
      uniforms: { paint: { value: child.material.map } },
      vertexShader,
      fragmentShader: `${inputs}uniform sampler2D paint;
        void main() { gl_FragColor = vec4(texture2D(paint, vUv).rg, vUv.y, 1.0); }`,
    });
  }
});
scene.position.x = 0.3;
export const draw = (renderer) => show(renderer, [scene]);
