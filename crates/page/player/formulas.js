// What an engine sets its uniforms to.

import { normalAxes, dot, product, scaling, transformed } from "./matrices.js";

/** @import { Camera, Direction, Formula, Numbers, Term, Transform } from "./playback.js" */
/** @typedef {{ colour: Numbers, position: Numbers, range: number, decay: number | null }} Lamp */
/**
 * All that a draw knows.
 * @typedef {object} Situation
 * @property {Numbers} clock The time, the time since the last frame, and the frame's number.
 * @property {Numbers} size Of what is drawn on.
 * @property {Numbers[]} surfaces Their sizes.
 * @property {Numbers} region
 * @property {Numbers} pointer
 * @property {Numbers} drag
 * @property {Numbers} ambient
 * @property {Lamp[]} directional
 * @property {Lamp[]} point
 * @property {boolean} isPointerPlaced
 * @property {boolean} isLit
 * @property {Numbers} model
 * @property {Camera} camera
 * @property {Direction} clip
 */

/** @type {Record<string, (a: number, b: number) => number>} */
const OPERATIONS = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  mod: (a, b) => a - b * Math.floor(a / b),
  min: Math.min,
  max: Math.max,
  pow: Math.pow,
  abs: Math.abs,
  floor: Math.floor,
  sqrt: Math.sqrt,
  sin: Math.sin,
  cos: Math.cos,
};

/** @type {(transform: Transform, now: Situation) => Numbers} */
function matrixOf(transform, { model, camera, clip }) {
  const projection = clip === "up" ? camera.projection : product(scaling([1, -1, 1]), camera.projection);
  return product(...transform.map((name) => ({ model, view: camera.view, projection })[name]));
}

/** @type {(term: Term, now: Situation) => number} */
function termValue(term, now) {
  if (typeof term !== "object") return Number(term);
  if ("surface" in term) return now.surfaces[term.surface][term.at];
  if ("when" in term) return termValue(term.pair[now[term.when] ? 0 : 1], now);
  if ("apply" in term) {
    const [a, b = 0] = term.to.map((it) => termValue(it, now));
    return Math.fround(OPERATIONS[term.apply](a, b));
  }
  if ("read" in term) {
    const { view } = now.camera;
    return term.read === "eye" ? -dot(normalAxes(view)[term.at], view.slice(12, 15)) : now[term.read][term.at];
  }
  const lamp = now[term.light].at(term.index);
  if (!lamp) return 0;
  const own = lamp[term.property] ?? term.usual;
  if (typeof own === "number") return own;
  const w = Number(term.light === "point");
  return (term.space ? transformed(matrixOf(term.space, now), [...own, w]) : own)[term.at];
}

/** @type {(formula: Formula, now: Situation) => Numbers} */
export function formulaNumbers(formula, now) {
  if ("terms" in formula) return formula.terms.map((term) => termValue(term, now));
  if ("matrices" in formula) return formula.matrices.flatMap((it) => matrixOf(it, now));
  return normalAxes(product(now.camera.view, now.model)).flat();
}
