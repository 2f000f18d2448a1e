// Paths, filled or drawn with a pen.

import { clamp, dot, minus, normalised, plus, times, turn } from "./matrices.js";

/** @import { Numbers, Shape } from "./playback.js" */
/** @import { Evaluation } from "./values.js" */
/** @typedef {{ points: Numbers[], indices: number[] }} Triangulation */

const MOST_CORNERS = 10000;
/** In half widths. */
const LONGEST_MITRE = 16;

/** @type {(a: Numbers, b: Numbers | undefined) => boolean} */
const isSamePoint = (a, b) => a[0] === b?.[0] && a[1] === b[1];
/** @type {(a: Numbers, b: Numbers, c: Numbers) => number} */
const bend = (a, b, c) => (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0]);

/** @type {(count: number, corner: (at: number, count: number) => Numbers) => Numbers[]} */
function cornersOf(count, corner) {
  const length = Math.max(Math.floor(count), 0) || 0;
  if (length > MOST_CORNERS) throw new Error(`a shape has ${length} corners, and the limit is ${MOST_CORNERS}`);
  return Array.from({ length }, (_, at) => corner(at, length));
}

/** `zoom` is pixels for each of its units. @type {(path: Shape["path"], zoom: number, values: Evaluation) => Numbers[]} */
export function pathPoints(path, zoom, values) {
  if ("rectangle" in path) {
    const [width, height] = values.get(path.rectangle);
    return [
      [0, 0],
      [0, height],
      [width, height],
      [width, 0],
    ];
  }
  if ("radii" in path) {
    const radii = values.get(path.radii);
    const enough = Math.fround(Math.sqrt((Math.abs(radii[0]) + Math.abs(radii[1])) * 10 * zoom));
    const segments = path.segments ? values.number(path.segments) : clamp(enough, 8, MOST_CORNERS);
    return cornersOf(segments, (at, count) => times(radii, turn((360 * at) / count)));
  }
  if (!path.corners) {
    const numbers = values.get(path.points);
    return cornersOf(numbers.length / 2, (at) => numbers.slice(2 * at, 2 * at + 2));
  }
  return cornersOf(values.number(path.corners), (at, count) => {
    values.set("corners", [count]);
    values.set("corner", [at]);
    return values.get(path.points);
  });
}

/** By cutting off ears. One that crosses itself is covered roughly. @type {(points: Numbers[]) => Triangulation} */
export function filled(points) {
  const sign = Math.sign(points.slice(2).reduce((area, last, at) => area + bend(points[0], points[at + 1], last), 0));
  /** @type {(a: number, b: number, c: number) => number} */
  const inwards = (a, b, c) => bend(points[a], points[b], points[c]) * sign;
  const left = [...points.keys()].filter((at) => !isSamePoint(points[at], points[(at + 1) % points.length]));
  /** @type {(at: number) => number[]} */
  const ear = (at) => [0, 1, 2].map((step) => left[(at + step) % left.length]);
  const dents = left
    .map((_, at) => ear(at))
    .filter(([a, b, c]) => inwards(a, b, c) < 0)
    .map((it) => it[1]);
  const indices = [];
  for (let at = 0, tried = 0; dents.length > 0 && left.length > 3 && tried < left.length; at++, tried++) {
    const [a, b, c] = ear(at);
    /** @param {number} it */
    const isInside = (it) =>
      ![a, b, c].some((own) => isSamePoint(points[own], points[it])) &&
      Math.min(inwards(a, b, it), inwards(b, c, it), inwards(c, a, it)) >= 0;
    if (inwards(a, b, c) >= 0 && !dents.some(isInside)) {
      indices.push(a, b, c);
      left.splice((at + 1) % left.length, 1);
      tried = -1;
    }
  }
  return { points, indices: indices.concat(left.slice(2).flatMap((last, at) => [left[0], left[at + 1], last])) };
}

/** With mitred corners. @type {(path: Numbers[], isClosed: boolean, width: number) => Triangulation} */
export function stroked(path, isClosed, width) {
  const line = path.filter((point, at) => !isSamePoint(point, path[at - 1]));
  const returns = line.length > 2 && isSamePoint(line[0], line.at(-1));
  if (returns) line.pop();
  const [count, joins] = [line.length, isClosed || returns];
  if (count < 2) return { points: [], indices: [] };
  /** @param {number} from */
  const normal = (from) => {
    const [x, y] = normalised(minus(line[(from + 1) % count], line[from]));
    return [-y, x];
  };
  const points = line.flatMap((point, at) => {
    const before = normal(joins || at > 0 ? (at + count - 1) % count : at);
    const after = joins || at + 1 < count ? normal(at) : before;
    const agreement = 1 + dot(before, after);
    const sides = agreement > 2 / LONGEST_MITRE ** 2 ? [times(plus(before, after), 1 / agreement)] : [before, after];
    return sides.flatMap((side) => [plus(point, times(side, width / 2)), minus(point, times(side, width / 2))]);
  });
  if (joins) points.push(points[0], points[1]);
  const quads = Array.from({ length: points.length / 2 - 1 }, (_, nth) => 2 * nth);
  return { points, indices: quads.flatMap((at) => [at, at + 1, at + 2, at + 2, at + 1, at + 3]) };
}
