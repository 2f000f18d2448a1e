import * as THREE from 'three';
import { show } from './kit.js';
import { vertexShader, inputs } from './lib/stages.js';

const faces = ['cloth', 'weave', 'weave', 'cloth', 'weave', 'cloth'].map((name) => `${name}.png`);
const sky = await new THREE.CubeTextureLoader().setPath('/').loadAsync(faces);
const material = new THREE.ShaderMaterial({
  side: THREE.BackSide,
  uniforms: { sky: { value: sky } },
  vertexShader,
  fragmentShader: `${inputs}uniform samplerCube sky; void main() { gl_FragColor = textureCube(sky, vWorld); }`,
});
export const draw = (renderer) => show(renderer, [new THREE.Mesh(new THREE.BoxGeometry(20, 20, 20), material)], [0.5, 0.2, 4]);
