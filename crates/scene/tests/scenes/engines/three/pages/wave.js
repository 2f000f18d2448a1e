import { HalfFloatType, SRGBColorSpace, Uniform } from 'three';
import { BlendFunction, Effect, EffectComposer, EffectPass, RenderPass } from 'postprocessing';
import { backdrop } from './lib/backdrop.js';

const fragment = `uniform float reach; varying float vSide;
  void mainUv(inout vec2 uv) { uv.y += reach * sin(uv.x * WAVES * aspect); }
  void mainImage(const in vec4 inputColor, const in vec2 uv, out vec4 outputColor) {
    outputColor = vec4(HueToRGB(fract(RGBToHSL(inputColor.rgb).x + 0.3)) * vSide, inputColor.a);
  }`;
const vertexShader = `varying float vSide; void mainSupport(const in vec2 uv) { vSide = uv.x * 80.0 * texelSize.x; }`;

class Wave extends Effect {
  constructor({ reach = 0.1, waves = 4 } = {}) {
    super('Wave', fragment, {
      blendFunction: BlendFunction.SCREEN,
      vertexShader,
      defines: new Map([['WAVES', waves.toFixed(1)]]),
      uniforms: new Map([['reach', new Uniform(reach)]]),
    });
    this.blendMode.opacity.value = 0.75;
  }
}

export async function draw(renderer) {
  const [scene, camera] = await backdrop(SRGBColorSpace);
  const composer = new EffectComposer(renderer, { frameBufferType: HalfFloatType });
  composer.addPass(new RenderPass(scene, camera));
  composer.addPass(new EffectPass(camera, new Wave({ waves: 6 })));
  composer.render();
}
