// Copies a picture to one whose mipmaps are made as Godot's are: "blurred" for its screen, and
// "cropped" for an imported picture, of which an odd side loses its last texel.

import * as THREE from "three";

const material = new THREE.ShaderMaterial({
  uniforms: { larger: { value: null }, texel: { value: new THREE.Vector2() }, isCropped: { value: false } },
  vertexShader: "varying vec2 vUv; void main() { vUv = uv; gl_Position = vec4(position, 1.0); }",
  fragmentShader: `uniform sampler2D larger; uniform vec2 texel; uniform bool isCropped; varying vec2 vUv;
    void main() {
      if (isCropped) {
        vec2 kept = 2.0 / texel / vec2(textureSize(larger, 0));
        gl_FragColor = textureLod(larger, vec2(vUv.x * kept.x, 1.0 - (1.0 - vUv.y) * kept.y), 0.0);
        return;
      }
      vec4 sum = vec4(0.0);
      for (float y = -1.0; y < 1.5; y += 1.0) {
        for (float x = -1.0; x < 1.5; x += 1.0) {
          vec2 reach = vec2(x, y) * texel;
          sum += textureLod(larger, vUv + reach, 0.0) / ((1.0 + abs(x)) * (1.0 + abs(y)));
          if (x * y != 0.0) sum += textureLod(larger, vUv + 0.5 * reach, 0.0);
        }
      }
      gl_FragColor = sum / 8.0;
    }`,
  blending: THREE.NoBlending,
  depthTest: false,
});
const quad = Object.assign(new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material), { frustumCulled: false });

/** @type {WeakMap<THREE.Texture, {copy: THREE.FramebufferTexture, levels: THREE.WebGLRenderTarget[]}>} */
const made = new WeakMap();

/**
 * A picture's copy, and a target for each level, since no target can be drawn on itself.
 * @param {THREE.Texture<{width: number, height: number}>} picture
 */
function targets(picture) {
  const { width, height } = picture.image;
  const old = made.get(picture);
  if (old?.levels[0].width === width && old.levels[0].height === height) {
    return old;
  }
  for (const each of old ? [old.copy, ...old.levels] : []) {
    each.dispose();
  }
  const { magFilter, wrapS, wrapT } = picture;
  const isSharp = magFilter === THREE.NearestFilter;
  const minFilter = isSharp ? THREE.NearestMipmapLinearFilter : THREE.LinearMipmapLinearFilter;
  const copy = Object.assign(new THREE.FramebufferTexture(width, height), { magFilter, minFilter, wrapS, wrapT });
  const levels = Array.from(
    { length: 32 - Math.clz32(Math.max(width, height)) },
    (_, at) => new THREE.WebGLRenderTarget(width >> at || 1, height >> at || 1, { depthBuffer: false }),
  );
  made.set(picture, { copy, levels });
  return { copy, levels };
}

/**
 * @param {THREE.WebGLRenderer} renderer
 * @param {THREE.Texture<{width: number, height: number}>} picture
 * @param {"blurred" | "cropped"} kind
 */
export function mipmapped(renderer, picture, kind) {
  const { copy, levels } = targets(picture);
  const before = renderer.getRenderTarget();
  for (const [at, target] of levels.entries()) {
    material.uniforms.larger.value = at > 0 ? levels[at - 1].texture : picture;
    material.uniforms.texel.value.set(1 / target.width, 1 / target.height).multiplyScalar(Math.sign(at));
    material.uniforms.isCropped.value = kind === "cropped" && at > 0;
    renderer.setRenderTarget(target);
    renderer.render(quad, new THREE.Camera());
    renderer.copyTextureToTexture(target.texture, copy, null, null, 0, at);
  }
  renderer.setRenderTarget(before);
  return copy;
}
