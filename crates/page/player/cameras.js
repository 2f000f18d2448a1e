// Cameras and placements as matrices.

import { chained, clamp, cross, dot, flatRotation, minus, normalised, ofAxes, over } from "./matrices.js";
import { plus, product, scaling, stretch, times, turn } from "./matrices.js";

/** @import { Camera, FlatCamera, Numbers, Placement, SolidCamera } from "./playback.js" */
/** @import { Evaluation } from "./values.js" */

/** How near to its up a camera may come, in radians. */
const POLE = 0.01;

/** From the world to a target's pixels. @type {(camera: FlatCamera, target: Numbers, values: Evaluation) => Numbers} */
export function toPixels(camera, target, values) {
  const view = camera.view ? values.get(camera.view) : target;
  const centre = camera.centre ? values.get(camera.centre) : times(view, 0.5);
  const [x, y] = over(target, view);
  const side = { contain: Math.min(x, y), cover: Math.max(x, y), width: x, height: y, stretch: null }[camera.fit];
  const scale = times([side ?? x, side ?? y], values.number(camera.zoom));
  const rotation = flatRotation(-values.number(camera.rotation));
  return chained(stretch(scale, times(target, 0.5)), rotation, stretch([1, 1], times(centre, -1)));
}

/** An engine's camera for a target of 2x2 pixels, at another size. @type {(unit: Camera, size: Numbers) => Camera} */
export function pixelCamera(unit, [width, height]) {
  const shrink = scaling([2 / width, 2 / height, 1]);
  return {
    view: product(scaling([width / 2, height / 2, 1]), unit.view, shrink),
    projection: product(unit.projection, shrink),
  };
}

/** @type {(placement: Placement, values: Evaluation) => Numbers} */
export function modelMatrix({ position, origin, rotation, scale }, values) {
  const [x, y, z] = values.get(rotation).map(turn);
  return product(
    scaling([1, 1, 1], values.get(position)),
    ofAxes([1, 0, 0], [0, x[0], x[1]], [0, -x[1], x[0]]),
    ofAxes([y[0], 0, -y[1]], [0, 1, 0], [y[1], 0, y[0]]),
    ofAxes([z[0], z[1], 0], [-z[1], z[0], 0], [0, 0, 1]),
    scaling(values.get(scale)),
    scaling([1, 1, 1], times(values.get(origin), -1)),
  );
}

/** Where an eye is after a move about its target. @type {(orbit: Numbers, eye: Numbers, target: Numbers, up: Numbers) => Numbers} */
function orbited([round, lift, back], eye, target, given) {
  if (round === 0 && lift === 0 && back === 0) return eye;
  const [arm, up] = [minus(eye, target), normalised(given, [0, 1, 0])];
  const fromUp = clamp(Math.acos(clamp(dot(normalised(arm), up), -1, 1)) - lift, POLE, Math.PI - POLE);
  const side = normalised(cross(up, arm), normalised(cross(up, [0, 0, 1]), [1, 0, 0]));
  const level = plus(times(cross(side, up), Math.cos(round)), times(side, Math.sin(round)));
  const direction = plus(times(up, Math.cos(fromUp)), times(level, Math.sin(fromUp)));
  return plus(target, times(direction, Math.hypot(...arm) * 2 ** back));
}

/** @type {(camera: SolidCamera, size: Numbers, orbit: Numbers, values: Evaluation) => Camera} */
export function solidCamera(camera, [width, height], orbit, values) {
  const [target, given] = [values.get(camera.target), values.get(camera.up)];
  const eye = orbited(orbit, values.get(camera.eye), target, given);
  const forward = normalised(minus(target, eye), [0, 0, -1]);
  const usable = [given, [0, 0, forward[1]]].find((up) => Math.hypot(...cross(forward, up)) > 1e-6);
  const side = normalised(cross(forward, usable ?? [0, 1, 0]));
  const rows = [side, cross(side, forward), times(forward, -1)];
  const [x, y, z] = [0, 1, 2].map((at) => rows.map((row) => row[at]));
  const view = ofAxes(
    x,
    y,
    z,
    rows.map((row) => -dot(row, eye)),
  );

  const [near, far, aspect] = [values.number(camera.near), values.number(camera.far), width / height];
  const depth = (near + far) / (near - far);
  if (camera.height) {
    const top = values.number(camera.height) / 2;
    return { view, projection: scaling([1 / (top * aspect), 1 / top, 2 / (near - far)], [0, 0, depth]) };
  }
  const [cos, sin] = turn(values.number(camera.fov) / 2);
  const [zoom, shift] = [cos / sin, (2 * near * far) / (near - far)];
  return { view, projection: [zoom / aspect, 0, 0, 0, 0, zoom, 0, 0, 0, 0, depth, -1, 0, 0, shift, 0] };
}
