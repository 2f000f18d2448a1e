// Pictures and surfaces in the form that a sampler reads. A strip is a 2D texture of layers below each other.

/** @import { Blobs, Dimension, Direction, Format, Numbers, Sampling, Texture } from "./playback.js" */
/** @import { Device, DeviceTexture, Resource, TextureShape } from "./device.js" */
/** @typedef {(source: DeviceTexture, job: Numbers, target: DeviceTexture) => void} Blit */
/** @typedef {{ texture: DeviceTexture, extent: Numbers }} Strip */

const KEYBOARD_EXTENT = [256, 3, 1];
const FACES = 6;

/**
 * Keeps what was asked for since the last sweep.
 * @template K
 * @template {Resource} T
 */
export class Pool {
  /** @type {Map<K, T>} */
  kept = new Map();
  /** @type {Set<K>} */
  wanted = new Set();

  /** @param {K} key @param {() => T} make */
  get(key, make) {
    const found = this.kept.get(key) ?? make();
    this.kept.set(key, found);
    this.wanted.add(key);
    return found;
  }

  sweep() {
    for (const [key, resource] of this.kept) {
      if (!this.wanted.has(key)) {
        resource.free();
        this.kept.delete(key);
      }
    }
    this.wanted.clear();
  }
}

/** @type {(extent: Numbers, format: Format) => TextureShape} */
export const stripShape = ([width, height, layers = 1], format) => ({
  dimension: "2d",
  extent: [width, height * layers, 1],
  levels: 1,
  format,
});

export class Textures {
  /** @type {Pool<string, DeviceTexture>} */
  pool = new Pool();
  /** What has been made of surfaces for this pass. @type {Map<string, DeviceTexture>} */
  current = new Map();

  /** @param {Device} device @param {Blit} resample */
  constructor(device, resample) {
    this.device = device;
    this.resample = resample;
  }

  /** @param {string} key @param {TextureShape} shape */
  texture(key, shape) {
    return this.pool.get(key + JSON.stringify(shape), () => this.device.texture(shape));
  }

  /**
   * @param {Texture} texture @param {Dimension} dimension
   * @param {{ surfaces: DeviceTexture[], targets: number[], rows: Direction, blobs: Blobs, keys: number[] }} pass
   * @returns {DeviceTexture}
   */
  of(texture, dimension, { surfaces, targets, rows, blobs, keys }) {
    const { source } = texture;
    const key = JSON.stringify([
      source,
      dimension,
      texture.rows,
      texture.mipmaps,
      texture.smallest,
      "keyboard" in source && keys,
    ]);
    if ("surface" in source) {
      const stored = surfaces[source.surface];
      const isAsStored = dimension === "2d" && !texture.mipmaps && texture.rows === rows;
      if (isAsStored && !targets.includes(source.surface)) return stored;
      const made = this.current.get(key) ?? this.ofSurface(key, stored, rows, texture, dimension);
      this.current.set(key, made);
      return made;
    }
    return this.pool.get(key, () => {
      const [extent, format] =
        "blob" in source ? [source.extent, source.format] : [KEYBOARD_EXTENT, /** @type {const} */ ("rgba8unorm")];
      const lit = () =>
        new Uint8Array(new Uint32Array(256 * 3).map((_, at) => (keys.includes(at) ? 0xff0000ff : 0xff000000)).buffer);
      const strip = { texture: this.texture(key, stripShape(extent, format)), extent };
      this.device.write(strip.texture, ("blob" in source && blobs.get(source.blob)) || lit());
      return this.fill(key, strip, texture, this.device.texture(shapeFor(strip, texture, dimension)));
    });
  }

  /** @param {string} key @param {DeviceTexture} stored @param {Direction} rows @param {Sampling} sampling @param {Dimension} dimension */
  ofSurface(key, stored, rows, sampling, dimension) {
    const [width, height] = stored.extent;
    let strip = { texture: stored, extent: stored.extent };
    if (dimension === "2d" && !sampling.mipmaps)
      return this.resampled(key, strip, strip.extent, { turnsOver: sampling.rows !== rows }).texture;
    if (rows === "up") strip = this.resampled(key, strip, strip.extent, { turnsOver: true });
    if (dimension === "cube" && height === FACES * width) strip.extent = [width, width, FACES];
    return this.fill(key, strip, sampling, this.texture(`${key} whole`, shapeFor(strip, sampling, dimension)));
  }

  /** Makes every level from a strip whose top row is first. @param {string} key @param {Strip} first @param {Sampling} sampling @param {DeviceTexture} texture */
  fill(key, first, { mipmaps, rows }, texture) {
    let strip =
      first.extent.join() === texture.extent.join()
        ? first
        : this.resampled(`${key} fitted`, first, texture.extent, {});
    for (let level = 0; level < texture.levels; level++) {
      if (level > 0) {
        const half = strip.extent.map((side, axis) =>
          axis < 2 || texture.dimension === "3d" ? Math.max(side >> 1, 1) : side,
        );
        strip = this.resampled(`${key} level`, strip, half, {
          crops: mipmaps === "cropped",
          blurs: mipmaps === "blurred",
        });
      }
      const turnsOver = rows === "up" && texture.dimension !== "cube";
      const ready = turnsOver ? this.resampled(`${key} turned`, strip, strip.extent, { turnsOver }) : strip;
      this.device.copy(ready.texture, texture, level, ready.extent);
    }
    return texture;
  }

  /** @param {string} key @param {Strip} from @param {Numbers} extent @param {{ turnsOver?: boolean, crops?: boolean, blurs?: boolean }} how */
  resampled(key, from, extent, { turnsOver = false, crops = false, blurs = false }) {
    const texture = this.texture(key + extent, stripShape(extent, from.texture.format));
    const read = from.extent.map((side, axis) => (crops && axis < 2 ? Math.max(side & ~1, 1) : side));
    this.resample(from.texture, [...read, from.extent[1], ...extent, 0, Number(turnsOver), Number(blurs)], texture);
    return { texture, extent };
  }
}

/** @type {(strip: Strip, sampling: Sampling, dimension: Dimension) => TextureShape} */
function shapeFor(strip, { mipmaps, smallest }, dimension) {
  const side = Math.min(strip.extent[0], strip.extent[1]);
  const extent = dimension === "cube" ? [side, side, FACES] : strip.extent;
  const longest = Math.max(...extent.slice(0, dimension === "3d" ? 3 : 2));
  const levels = mipmaps ? 32 - Math.clz32(Math.max(Math.floor(longest / smallest), 1)) : 1;
  return { dimension, extent, levels, format: strip.texture.format };
}
