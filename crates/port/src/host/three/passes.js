// Draws pictures over the whole of one render target after another.

import * as THREE from "three";

export class Passes {
  /** @type {THREE.ShaderMaterial | null} With none, a picture is drawn times the tint. */
  material = null;
  tint = [1, 1, 1, 1];
  /** @type {THREE.WebGLRenderTarget | null} What stands for the screen. */
  screen = null;
  renderer;

  /** @type {THREE.MaterialParameters} */
  #blending = { blending: THREE.NoBlending };
  #quad = Object.assign(new THREE.Mesh(new THREE.PlaneGeometry(2, 2)), { frustumCulled: false });
  #plain = new THREE.ShaderMaterial({
    uniforms: { map: { value: null }, tint: { value: null } },
    vertexShader: "varying vec2 vUv; void main() { vUv = uv; gl_Position = vec4(position, 1.0); }",
    fragmentShader: `uniform sampler2D map; uniform vec4 tint; varying vec2 vUv;
      void main() { gl_FragColor = tint * texture2D(map, vUv); }`,
  });

  /** @param {THREE.WebGLRenderer} renderer */
  constructor(renderer) {
    this.renderer = renderer;
  }

  /**
   * Draws over what the game has drawn, and leaves its renderer as it was.
   * @param {() => void} draw
   */
  over(draw) {
    const { renderer } = this;
    const { autoClear } = renderer;
    const [colour, alpha] = [renderer.getClearColor(new THREE.Color()), renderer.getClearAlpha()];
    this.screen = renderer.getRenderTarget();
    renderer.autoClear = false;
    draw();
    renderer.autoClear = autoClear;
    renderer.setRenderTarget(this.screen);
    renderer.setClearColor(colour, alpha);
  }

  /**
   * @param {THREE.WebGLRenderTarget | null} target
   * @param {number[]} [clear]
   */
  begin(target, clear) {
    this.renderer.setRenderTarget(target ?? this.screen);
    if (clear) {
      const space = target ? THREE.LinearSRGBColorSpace : this.renderer.outputColorSpace;
      this.renderer.setClearColor(new THREE.Color().setRGB(clear[0], clear[1], clear[2], space), clear[3]);
      this.renderer.clear();
    }
  }

  /** @param {THREE.MaterialParameters} blending */
  blend(blending) {
    this.#blending = blending;
  }

  /** @param {THREE.Texture} texture */
  cover(texture) {
    this.#quad.material = this.prepared(texture, false);
    this.renderer.render(this.#quad, new THREE.Camera());
  }

  /**
   * The material that the next thing is drawn with.
   * @param {THREE.Texture} texture
   * @param {boolean} isSolid
   */
  prepared(texture, isSolid) {
    this.#plain.uniforms.map.value = texture;
    this.#plain.uniforms.tint.value = this.tint;
    return Object.assign(this.material ?? this.#plain, {
      transparent: true,
      premultipliedAlpha: false,
      ...this.#blending,
      depthTest: isSolid,
      depthWrite: true,
      side: isSolid ? THREE.FrontSide : THREE.DoubleSide,
      forceSinglePass: true,
    });
  }

  /**
   * A texture of depths, which a shadow sampler needs, from a picture's red.
   * @param {THREE.Texture<{width: number, height: number}>} texture
   */
  depths(texture) {
    const { width, height } = texture.image;
    const depthTexture = Object.assign(new THREE.DepthTexture(width, height), {
      compareFunction: THREE.LessEqualCompare,
      magFilter: texture.magFilter,
      minFilter: texture.magFilter,
    });
    this.material = this.#plain.clone();
    this.material.uniforms.map.value = texture;
    this.material.fragmentShader = `uniform sampler2D map; varying vec2 vUv;
      void main() { gl_FragDepth = texture2D(map, vUv).r; gl_FragColor = vec4(1.0); }`;
    this.over(() => {
      this.begin(new THREE.WebGLRenderTarget(width, height, { depthTexture }), [0, 0, 0, 0]);
      this.#quad.material = this.prepared(texture, true);
      this.renderer.render(this.#quad, new THREE.Camera());
    });
    this.material = null;
    return depthTexture;
  }

  /**
   * From 0 to 1, and the same as a scene file's `random` for the same arguments.
   * @param {number} a
   * @param {number} b
   */
  static random(a, b) {
    const [first, second] = new Int32Array(new Float32Array([a + 0, b + 0]).buffer);
    let bits = (first + 0x9e3779b9) | 0;
    bits = (Math.imul(bits ^ (bits >>> 16), 0x7feb352d) + second) | 0;
    bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
    bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
    return ((bits ^ (bits >>> 15)) >>> 8) / 2 ** 24;
  }
}
