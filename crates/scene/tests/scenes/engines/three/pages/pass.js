import * as THREE from 'three';
import { EffectComposer } from 'three/addons/postprocessing/EffectComposer.js';
import { RenderPass } from 'three/addons/postprocessing/RenderPass.js';
import { ShaderPass } from 'three/addons/postprocessing/ShaderPass.js';
import { backdrop } from './lib/backdrop.js';
import { vertexShader, inputs } from './lib/stages.js';

const Tint = {
  uniforms: { tDiffuse: { value: null }, tint: { value: null }, bands: { value: [{ at: 0.3, gain: 0.5 }, { at: 0.7, gain: 1.2 }] } },
  vertexShader,
  fragmentShader: `${inputs}struct Band { float at, gain; };
    uniform sampler2D tDiffuse; uniform vec3 tint; uniform Band bands[2];
    void main() {
      float gain = vUv.x < bands[0].at ? bands[0].gain : vUv.x > bands[1].at ? bands[1].gain : 1.0;
      gl_FragColor = vec4(texture2D(tDiffuse, vUv).rgb * gain + tint, 1.0);
    }`,
};
export async function draw(renderer) {
  const composer = new EffectComposer(renderer);
  const pass = new ShaderPass(Tint);
  pass.uniforms.tint.value = new THREE.Vector3(0.2, 0, -0.1);
  composer.addPass(new RenderPass(...(await backdrop(THREE.NoColorSpace))));
  composer.addPass(pass);
  composer.render();
}
