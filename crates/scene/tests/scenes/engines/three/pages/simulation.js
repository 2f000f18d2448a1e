import * as THREE from 'three';
import { GPUComputationRenderer } from 'three/addons/misc/GPUComputationRenderer.js';
import { show } from './kit.js';

export function draw(renderer) {
  const gpu = new GPUComputationRenderer(4, 4, renderer);
  const [heat, flow] = [gpu.createTexture(), gpu.createTexture()];
  for (let at = 0; at < 16; at++) heat.image.data[at * 4] = at / 16;
  const heating = gpu.addVariable('heat', `void main() {
    vec2 uv = gl_FragCoord.xy / resolution;
    gl_FragColor = vec4(texture2D(heat, uv + vec2(0.25, 0.0)).r, texture2D(flow, uv).r, 0.0, 1.0);
  }`, heat);
  const flowing = gpu.addVariable('flow', `uniform float rate;
  void main() { gl_FragColor = texture2D(flow, gl_FragCoord.xy / resolution) + rate * gl_FragCoord.y; }`, flow);
  flowing.material.uniforms.rate = { value: 0.1 };
  heating.wrapS = heating.wrapT = THREE.RepeatWrapping;
  gpu.setVariableDependencies(heating, [heating, flowing]);
  gpu.setVariableDependencies(flowing, [flowing]);
  gpu.init();
  const material = new THREE.ShaderMaterial({
    uniforms: { state: { value: null } },
    vertexShader: `varying vec2 vUv; void main() { vUv = uv; gl_Position = vec4(position.xy, 0.0, 1.0); }`,
    fragmentShader: `uniform sampler2D state; varying vec2 vUv; void main() { gl_FragColor = texture2D(state, vUv); }`,
  });
  // As many frames as the test draws.
  for (let frame = 0; frame < 3; frame++) gpu.compute();
  material.uniforms.state.value = gpu.getCurrentRenderTarget(heating).texture;
  show(renderer, [new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material)]);
}
