// Vectors and matrices as arrays. A 2D move is six numbers: its two axes, then its translation.

/** @import { Numbers } from "./playback.js" */

export const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
export const STILL = [1, 0, 0, 1, 0, 0];

/** @type {(a: Numbers, b: Numbers) => Numbers} */
export const plus = (a, b) => a.map((it, at) => it + b[at]);
/** @type {(a: Numbers, b: Numbers) => Numbers} */
export const minus = (a, b) => a.map((it, at) => it - b[at]);
/** @type {(a: Numbers, b: Numbers | number) => Numbers} */
export const times = (a, b) => a.map((it, at) => it * (typeof b === "number" ? b : b[at]));
/** @type {(a: Numbers, b: Numbers) => Numbers} */
export const over = (a, b) => a.map((it, at) => it / b[at]);
/** @type {(a: Numbers, b: Numbers) => number} */
export const dot = (a, b) => a.reduce((sum, it, at) => sum + it * b[at], 0);
/** @type {(a: Numbers, b: Numbers) => Numbers} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(number: number, least: number, most: number) => number} */
export const clamp = (number, least, most) => Math.min(Math.max(number, least), most);

/** @type {(vector: Numbers, otherwise?: Numbers) => Numbers} */
export function normalised(vector, otherwise = vector.map(() => 0)) {
  const length = Math.hypot(...vector);
  return length > 0 && length < Infinity ? times(vector, 1 / length) : otherwise;
}

/** The cosine and sine of so many degrees. Quarter turns are exact. @type {(degrees: number) => Numbers} */
export function turn(degrees) {
  const quarters = Math.round(degrees / 90);
  const radians = (degrees / 90 - quarters) * (Math.PI / 2);
  const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
  return [
    [cos, sin],
    [-sin, cos],
    [-cos, -sin],
    [sin, -cos],
  ][quarters & 3];
}

/** @type {(move: Numbers, point: Numbers) => Numbers} */
export const moved = ([a, b, c, d, e, f], [x, y]) => [a * x + c * y + e, b * x + d * y + f];

/** The last move is made first. @type {(...moves: Numbers[]) => Numbers} */
export const chained = (...moves) =>
  moves.reduce((outer, [a, b, c, d, e, f]) => {
    const linear = [...outer.slice(0, 4), 0, 0];
    return [...moved(linear, [a, b]), ...moved(linear, [c, d]), ...moved(outer, [e, f])];
  });

/** Clockwise, where y runs down. @type {(degrees: number) => Numbers} */
export function flatRotation(degrees) {
  const [cos, sin] = turn(degrees);
  return [cos, sin, -sin, cos, 0, 0];
}

/** @type {(scale: Numbers, shift?: Numbers) => Numbers} */
export const stretch = ([x, y], shift = [0, 0]) => [x, 0, 0, y, ...shift];
/** The mean of how much a move stretches x and y. @type {(move: Numbers) => number} */
export const magnification = ([a, b, c, d]) => (Math.hypot(a, b) + Math.hypot(c, d)) / 2;
/** The same move in 3D. @type {(move: Numbers) => Numbers} */
export const widened = ([a, b, c, d, e, f]) => [a, b, 0, 0, c, d, 0, 0, 0, 0, 1, 0, e, f, 0, 1];

/** @type {(x: Numbers, y: Numbers, z: Numbers, shift?: Numbers) => Numbers} */
export const ofAxes = (x, y, z, shift = [0, 0, 0]) => [...x, 0, ...y, 0, ...z, 0, ...shift, 1];
/** @type {(scale: Numbers, shift?: Numbers) => Numbers} */
export const scaling = ([x, y, z], shift) => ofAxes([x, 0, 0], [0, y, 0], [0, 0, z], shift);

/** @type {(matrix: Numbers, vector: Numbers) => Numbers} */
export const transformed = (matrix, [x, y, z, w]) =>
  [0, 1, 2, 3].map((row) => matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row] * w);

/** @type {(...matrices: Numbers[]) => Numbers} */
export const product = (...matrices) =>
  matrices.reduce((left, right) => [0, 4, 8, 12].flatMap((at) => transformed(left, right.slice(at, at + 4))));

/** @type {(matrix: Numbers) => Numbers[]} */
const axesOf = (matrix) => [0, 4, 8].map((at) => matrix.slice(at, at + 3));

/** Of its upper left 3x3. @type {(matrix: Numbers) => number} */
export function determinant(matrix) {
  const [x, y, z] = axesOf(matrix);
  return dot(x, cross(y, z));
}

/** The columns of the inverse transpose of its upper left 3x3, or zeros. @type {(matrix: Numbers) => Numbers[]} */
export function normalAxes(matrix) {
  const [[x, y, z], volume] = [axesOf(matrix), determinant(matrix)];
  return [cross(y, z), cross(z, x), cross(x, y)].map((axis) => times(axis, volume === 0 ? 0 : 1 / volume));
}
