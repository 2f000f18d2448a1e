import { DoubleSide, Mesh, MirroredRepeatWrapping, NearestFilter, PlaneGeometry, ShaderMaterial, TextureLoader, Vector2 } from 'three';
import { vertexShader, inputs } from './stages.js';

const settings = { stripes: 3 };

export class Flag {
  constructor(scene, { width, height }) {
    const cloth = new TextureLoader().load('/cloth.png', (texture) => {
      texture.wrapS = texture.wrapT = MirroredRepeatWrapping;
      texture.minFilter = texture.magFilter = NearestFilter;
      texture.flipY = false;
    });
    this.uniforms = {
      cloth: { value: cloth }, phase: { value: 0 }, drift: { value: 0.25 },
      screen: { value: new Vector2() }, stripes: { value: settings.stripes || 1 },
    };
    this.uniforms.screen.value.set(width, height).multiplyScalar(2);
    const fragmentShader = `${inputs}
      uniform sampler2D cloth; uniform float phase, drift, stripes; uniform vec2 screen;
      void main() {
        vec2 texel = texture2D(cloth, vUv * 1.5).rg;
        gl_FragColor = vec4(texel.r * (0.6 + 0.4 * sin(vWorld.x * stripes + phase)), texel.g * drift, gl_FragCoord.x / screen.x, 1.0);
      }`;
    this.mesh = new Mesh(new PlaneGeometry(2.4, 1.8), new ShaderMaterial({ uniforms: this.uniforms, vertexShader, fragmentShader, side: DoubleSide }));
    scene.add(this.mesh);
  }

  furl() {
    this.uniforms.stripes.value = 20;
  }

  update(time, delta) {
    this.uniforms.phase.value = time * 2;
    this.uniforms.drift.value += delta / 4;
    this.mesh.rotation.y = Math.sin(time) * 0.5 + Math.PI;
  }
}
