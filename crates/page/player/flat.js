// The triangles of covers, sprites, tiles and shapes.

import { pixelCamera, toPixels } from "./cameras.js";
import { chained, clamp, flatRotation, IDENTITY, magnification, minus, moved, over } from "./matrices.js";
import { plus, product, scaling, STILL, stretch, times, widened } from "./matrices.js";
import { filled, pathPoints, stroked } from "./shapes.js";

/** @import { Camera, Cover, Flat, Numbers, Sheet, Space, Tiles } from "./playback.js" */
/** @import { Builder, Mesh } from "./frame.js" */
/** @typedef {{ texture: Numbers, size: Numbers, kept: Numbers[], isOnPage: boolean, toUv: Numbers }} PlacedSheet */
/** @typedef {{ camera: Camera, toPositions: Numbers, zoom: number }} View */

/** As in Tiled, a tile's top bits are its flips. */
const [FLIP_X, FLIP_Y, FLIP_DIAGONAL, TILE_INDEX] = [1 << 31, 1 << 30, 1 << 29, (1 << 28) - 1];

/** Top left, bottom left, top right, bottom right. @type {(first: Numbers, last: Numbers) => Numbers[]} */
const quadOf = (first, last) => [first, [first[0], last[1]], [last[0], first[1]], last];

export class Triangles {
  /** @param {Space} space */
  constructor(space) {
    this.space = space;
    /** @type {Record<"position" | "uv" | "colour" | "indices", Numbers>} */
    this.lists = { position: [], uv: [], colour: [], indices: [] };
  }

  /** @param {Numbers[]} points @param {Numbers[]} uvs @param {Numbers} tint @param {number[]} indices */
  add(points, uvs, tint, indices = this.space.quad) {
    const { lists, space } = this;
    // An engine that counts in pixels truncates a tint to bytes.
    /** @param {number} it */
    const byte = (it) => (space.keepsBrightTints && it > 1 ? it : Math.floor(clamp(it * 255 + 1e-3, 0, 255)) / 255);
    const [base, colour] = [lists.position.length / 2, space.pixelCamera ? tint.map(byte) : tint];
    for (const [at, point] of points.entries()) {
      lists.position.push(...point);
      lists.uv.push(...(uvs[at] ?? [0, 0]));
      lists.colour.push(...colour);
    }
    for (const index of indices) lists.indices.push(base + index);
  }

  /** @returns {Mesh} */
  mesh() {
    const streams = this.space.feeds.map((feed) =>
      typeof feed === "string"
        ? { values: this.lists[feed], components: feed === "colour" ? 4 : 2 }
        : { values: feed, components: 0 },
    );
    return { vertices: this.lists.position.length / 2, streams, indices: this.lists.indices };
  }
}

/** @type {(sheet: Sheet, surfaces: Numbers[]) => PlacedSheet} */
export function placedSheet({ texture: given, isUp, cell }, surfaces) {
  const texture = typeof given === "number" ? surfaces[given] : given;
  const [[u, v], [left, top]] = [over([1, 1], texture), over(cell?.offset ?? [0, 0], texture)];
  const toUv = isUp ? stretch([u, -v], [left, 1 - top]) : stretch([u, v], [left, top]);
  const size = cell?.size ?? texture;
  return { texture, size, kept: cell?.kept ?? [[0, 0], size], isOnPage: cell !== null, toUv };
}

/** @type {(builder: Builder, geometry: Cover | Flat) => View} */
export function flatView({ now, values }, geometry) {
  const own = geometry.kind === "flat" ? geometry.camera : null;
  const move = own ? toPixels(own, now.size, values) : STILL;
  const zoom = magnification(move);
  if (!geometry.space.pixelCamera) {
    const toPositions = chained(stretch(over([2, -2], now.size), [-1, 1]), move);
    return { camera: { view: IDENTITY, projection: IDENTITY }, toPositions, zoom };
  }
  const { view, projection } = pixelCamera(geometry.space.pixelCamera, now.size);
  return { camera: { view: product(view, widened(move)), projection }, toPositions: STILL, zoom };
}

/** @type {(builder: Builder, cover: Cover, tint: Numbers) => void} */
export function addCover(builder, cover, tint) {
  const { now } = builder;
  const [first, last] = cover.space.pixelCamera
    ? [[0, 0], now.size]
    : [
        [-1, 1],
        [1, -1],
      ];
  const middle = times(plus(first, last), cover.isCentred ? 0.5 : 0);
  now.model = scaling([1, 1, 1], [...middle, 0]);
  const sheet = cover.sheet && placedSheet(cover.sheet, now.surfaces);
  const toUv = sheet?.toUv ?? (cover.rows === "down" ? STILL : stretch([1, -1], [0, 1]));
  const toPositions = stretch(over(minus(last, first), sheet?.size ?? [1, 1]), minus(first, middle));
  const [low, high] = sheet?.kept ?? [
    [0, 0],
    [1, 1],
  ];
  const corners = quadOf(low, high);
  builder.batch(cover.space).add(
    corners.map((it) => moved(toPositions, it)),
    corners.map((it) => moved(toUv, it)),
    tint,
  );
}

/** From the own pixels of a figure of that size to the world. @type {(builder: Builder, flat: Flat, size: Numbers) => Numbers} */
function ownToWorld({ now, values }, { placement, anchor, isLocal }, size) {
  const placed = chained(
    stretch([1, 1], values.get(placement.position)),
    flatRotation(values.number(placement.rotation)),
    stretch(values.get(placement.scale)),
  );
  const origin = stretch([1, 1], times(plus(values.get(placement.origin), times(values.get(anchor), size)), -1));
  if (isLocal) now.model = widened(placed);
  return isLocal ? origin : chained(placed, origin);
}

/** @type {(builder: Builder, flat: Flat, view: View, tint: Numbers) => void} */
export function addFlat(builder, flat, view, tint) {
  const [{ now, values }, { figure, space }] = [builder, flat];
  if (figure.kind === "shape") {
    const { path, pen } = figure;
    const toWorld = ownToWorld(builder, flat, "rectangle" in path ? values.get(path.rectangle) : [0, 0]);
    const edge = pathPoints(path, view.zoom * magnification(toWorld), values);
    const { points, indices } = pen ? stroked(edge, figure.isClosed, values.number(pen)) : filled(edge);
    const toPositions = chained(view.toPositions, toWorld);
    builder.batch(space).add(
      points.map((it) => moved(toPositions, it)),
      [],
      tint,
      indices,
    );
    return;
  }
  const sheet = placedSheet(figure.sheet, now.surfaces);
  if (figure.kind === "tiles") {
    const toPositions = chained(view.toPositions, ownToWorld(builder, flat, times(figure.tile, figure.extent)));
    addTiles(builder.batch(space), figure, new Uint32Array(builder.blob(figure.tiles)), sheet, toPositions, tint);
    return;
  }
  const region = figure.region ? values.get(figure.region) : [0, 0, ...sheet.size];
  const [corner, part] = [region.slice(0, 2), region.slice(2)];
  const size = figure.size ? values.get(figure.size) : part;
  const fromPicture = chained(stretch(over(size, part)), stretch([1, 1], times(corner, -1)));
  const toPositions = chained(view.toPositions, ownToWorld(builder, flat, size), fromPicture);
  now.region = [...moved(sheet.toUv, corner), part[0] * sheet.toUv[0], part[1] * sheet.toUv[3]];
  const [first, last] = [corner, plus(corner, part)].map((it) => (sheet.isOnPage ? within(sheet, it) : it));
  const corners = quadOf(first, last);
  builder.batch(space).add(
    corners.map((it) => moved(toPositions, it)),
    corners.map((it) => moved(sheet.toUv, it)),
    tint,
  );
}

/** @type {(sheet: PlacedSheet, point: Numbers) => Numbers} */
const within = ({ kept: [low, high] }, point) => point.map((it, axis) => clamp(it, low[axis], high[axis]));

/** @type {(triangles: Triangles, layer: Tiles, tiles: Uint32Array, sheet: PlacedSheet, toPositions: Numbers, tint: Numbers) => void} */
function addTiles(triangles, { tile }, tiles, sheet, toPositions, tint) {
  const across = Math.max(Math.floor(sheet.size[0] / tile[0]), 1);
  for (let at = 0; at < tiles.length; at += 3) {
    const [cell, number] = [times([tiles[at], tiles[at + 1]], tile), tiles[at + 2]];
    const index = number & TILE_INDEX;
    const source = times([index % across, Math.floor(index / across)], tile);
    /** A turned tile stays in its cell's bottom left corner. @param {Numbers} corner */
    const placed = (corner) => {
      const [[x, y], [width, height]] = [minus(corner, source), tile].map((it) =>
        number & FLIP_DIAGONAL ? [it[1], it[0]] : it,
      );
      const own = [number & FLIP_X ? width - x : x, (number & FLIP_Y ? height - y : y) + tile[1] - height];
      return moved(toPositions, plus(cell, own));
    };
    const corners = quadOf(within(sheet, source), within(sheet, plus(source, tile)));
    triangles.add(
      corners.map(placed),
      corners.map((it) => moved(sheet.toUv, it)),
      tint,
    );
  }
}
