// Draws sprites, tiles, shapes and meshes one after another, as a 2D engine would.
// Places are in pixels from the top left. Angles are in degrees, clockwise.
// A shape is a list of x, y, x, y and so on.

import * as THREE from "three";
import { Passes } from "./passes.js";

/** @param {number[]} placing The x and y, the angle, the scale's x and y, then the origin's. */
function transform([x = 0, y = 0, degrees = 0, scaleX = 1, scaleY = 1, originX = 0, originY = 0]) {
  const angle = THREE.MathUtils.degToRad(degrees);
  return new THREE.Matrix3()
    .makeTranslation(x, y)
    .multiply(new THREE.Matrix3().makeRotation(angle))
    .multiply(new THREE.Matrix3().makeScale(scaleX, scaleY))
    .multiply(new THREE.Matrix3().makeTranslation(-originX, -originY));
}

/** @param {number[]} shape */
function pointsOf(shape) {
  return Array.from({ length: shape.length / 2 }, (_, at) => new THREE.Vector2(shape[2 * at], shape[2 * at + 1]));
}

/** @param {number[]} rectangle Its left, top, width and height. */
function cornersOf([x, y, width, height]) {
  return pointsOf([x, y, x, y + height, x + width, y, x + width, y + height]);
}

export class Painter extends Passes {
  #toClip = new THREE.Matrix3();
  #camera = new THREE.Matrix3();
  #place = new THREE.Matrix3();
  /** @type {THREE.Camera} */
  #view = new THREE.PerspectiveCamera();
  #size = new THREE.Vector2();
  /** @type {THREE.Light[]} */
  #lights = [];
  #hasBegun = false;
  #white = new THREE.DataTexture(new Uint8Array([255, 255, 255, 255]), 1, 1);

  /** @param {THREE.WebGLRenderer} renderer */
  constructor(renderer) {
    super(renderer);
    this.#white.needsUpdate = true;
    // Colours reach the screen as the shaders wrote them.
    renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
  }

  /**
   * @param {THREE.WebGLRenderTarget | null} target
   * @param {number[]} [clear]
   */
  begin(target, clear) {
    super.begin(target, clear);
    this.renderer.clearDepth();
    const { width, height } = target ?? this.renderer.domElement;
    this.#size.set(width, height);
    this.#toClip.set(2 / width, 0, -1, 0, -2 / height, 1, 0, 0, 1);
    this.#hasBegun = true;
  }

  /** @param {number[]} placing Where the world goes on the screen. */
  camera(...placing) {
    this.#camera = transform(placing);
  }

  /** @param {number[]} placing Where the next thing goes in the world. */
  place(...placing) {
    this.#place = transform(placing);
  }

  /**
   * @param {THREE.Texture<{width: number, height: number}>} texture
   * @param {number} width
   * @param {number} height
   * @param {number[]} region The left, top, width and height of the part that is drawn.
   */
  sprite(texture, width, height, ...region) {
    const whole = [0, 0, texture.image.width, texture.image.height];
    this.#quads(texture, [[[0, 0, width, height], region.length > 0 ? region : whole].map(cornersOf)]);
  }

  /**
   * @param {THREE.Texture<{width: number, height: number}>} texture
   * @param {number[][]} map Rows of tiles' numbers, with -1 for none. As in Tiled, a number's top bits flip it.
   * @param {number} width
   * @param {number} height
   */
  tiles(texture, map, width, height) {
    const across = Math.floor(texture.image.width / width);
    /** @type {(number: number, column: number, row: number) => THREE.Vector2[][]} */
    const quad = (number, column, row) => {
      const [flipX, flipY, isTurned] = [31, 30, 29].map((bit) => (number >>> bit) & 1);
      const [wide, high] = isTurned ? [height, width] : [width, height];
      const place = ({ x, y }) =>
        new THREE.Vector2(
          column * width + wide * Math.abs(flipX - (isTurned ? y : x)),
          (row + 1) * height + high * (Math.abs(flipY - (isTurned ? x : y)) - 1),
        );
      const index = number & 0xfffffff;
      const part = [(index % across) * width, Math.floor(index / across) * height, width, height];
      return [cornersOf([0, 0, 1, 1]).map(place), cornersOf(part)];
    };
    const quads = map.flatMap((numbers, row) =>
      numbers.flatMap((number, column) => (number < 0 ? [] : [quad(number, column, row)])),
    );
    this.#quads(texture, quads);
  }

  /** @param {number[]} shape */
  fill(shape) {
    const points = pointsOf(shape);
    this.#draw(this.#white, points, [], THREE.ShapeUtils.triangulateShape([...points], []).flat());
  }

  /**
   * @param {number[]} shape
   * @param {number} width
   * @param {boolean} closed
   */
  stroke(shape, width, closed) {
    const points = pointsOf(shape);
    const count = points.length;
    const normals = points.map((point, at) => {
      const along = points[(at + 1) % count].clone().sub(point).normalize();
      return new THREE.Vector2(-along.y, along.x);
    });
    const edge = points.flatMap((point, at) => {
      const before = normals[closed || at > 0 ? (at + count - 1) % count : at];
      const after = closed || at + 1 < count ? normals[at] : before;
      const mitre = before.clone().add(after).multiplyScalar(width / 2 / (1 + before.dot(after)));
      return [point.clone().add(mitre), point.clone().sub(mitre)];
    });
    const sides = Array.from({ length: closed ? count : count - 1 }, (_, at) => at);
    const indices = sides.flatMap((at) => [0, 1, 2, 2, 1, 3].map((corner) => (2 * at + corner) % edge.length));
    this.#draw(this.#white, edge, [], indices);
  }

  /**
   * Adds a light for this frame. Call it before `begin`.
   * @param {"ambient" | "directional" | "point"} kind
   * @param {number[]} colour
   * @param {number} intensity
   */
  light(kind, colour, intensity, position = [0, 0, 0], range = 0, decay = 2) {
    if (this.#hasBegun) {
      this.#lights = [];
      this.#hasBegun = false;
    }
    const Kind = { ambient: THREE.AmbientLight, directional: THREE.DirectionalLight, point: THREE.PointLight }[kind];
    const light = new Kind(new THREE.Color().fromArray(colour), intensity, range, decay);
    light.position.fromArray(position);
    this.#lights.push(light);
  }

  /**
   * Places the camera of meshes. One with a height has no perspective.
   * @param {number[]} eye
   * @param {number[]} target
   * @param {number[]} up
   * @param {number} fov
   * @param {number} near
   * @param {number} far
   * @param {number} [height]
   */
  view(eye, target, up, fov, near, far, height) {
    const aspect = this.#size.x / this.#size.y;
    const top = (height ?? 0) / 2;
    this.#view = height
      ? new THREE.OrthographicCamera(-top * aspect, top * aspect, top, -top, near, far)
      : new THREE.PerspectiveCamera(fov, aspect, near, far);
    this.#view.position.fromArray(eye);
    this.#view.up.fromArray(up);
    this.#view.lookAt(new THREE.Vector3().fromArray(target));
  }

  /**
   * @param {THREE.BufferGeometry} geometry
   * @param {THREE.Texture} texture
   * @param {number[]} position
   * @param {number[]} degrees
   * @param {number[]} scale
   * @param {number[]} origin
   * @param {THREE.MaterialParameters} [state]
   */
  mesh(geometry, texture, position, degrees, scale, origin, state) {
    const mesh = new THREE.Mesh(geometry, Object.assign(this.prepared(texture, true), state));
    mesh.position.fromArray(origin).negate();
    mesh.frustumCulled = false;
    const placed = new THREE.Group().add(mesh);
    placed.position.fromArray(position);
    placed.rotation.setFromVector3(new THREE.Vector3().fromArray(degrees.map(THREE.MathUtils.degToRad)));
    placed.scale.fromArray(scale);
    this.renderer.render(new THREE.Scene().add(placed, ...this.#lights), this.#view);
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  static rectangle(width, height) {
    return [0, 0, 0, height, width, height, width, 0];
  }

  /**
   * @param {number} radiusX
   * @param {number} radiusY
   * @param {number} segments
   */
  static ellipse(radiusX, radiusY, segments) {
    const count = Math.floor(segments);
    const angles = Array.from({ length: count }, (_, at) => (2 * Math.PI * at) / count);
    return angles.flatMap((angle) => [radiusX * Math.cos(angle), radiusY * Math.sin(angle)]);
  }

  /**
   * @param {THREE.Texture<{width: number, height: number}>} texture
   * @param {THREE.Vector2[][][]} quads For each, its corners and the texels that are at them.
   */
  #quads(texture, quads) {
    const points = quads.flatMap(([place]) => place);
    const texels = quads.flatMap(([, part]) => part);
    const uvs = texels.flatMap(({ x, y }) => [x / texture.image.width, 1 - y / texture.image.height]);
    const indices = quads.flatMap((_, at) => [0, 1, 2, 2, 1, 3].map((corner) => 4 * at + corner));
    this.#draw(texture, points, uvs, indices);
  }

  /**
   * @param {THREE.Texture} texture
   * @param {THREE.Vector2[]} points
   * @param {number[]} uvs
   * @param {number[]} indices
   */
  #draw(texture, points, uvs, indices) {
    const toClip = this.#toClip.clone().multiply(this.#camera).multiply(this.#place);
    const geometry = new THREE.BufferGeometry().setFromPoints(points.map((point) => point.applyMatrix3(toClip)));
    geometry.setAttribute("uv", new THREE.Float32BufferAttribute(uvs.length > 0 ? uvs : 2 * points.length, 2));
    const mesh = new THREE.Mesh(geometry.setIndex(indices), this.prepared(texture, false));
    mesh.frustumCulled = false;
    this.renderer.render(mesh, new THREE.Camera());
    geometry.dispose();
  }
}
