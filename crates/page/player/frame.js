// From a playback and a state to a frame, as `scene::build` does in Rust.

import { modelMatrix, solidCamera } from "./cameras.js";
import { addCover, addFlat, flatView, placedSheet, Triangles } from "./flat.js";
import { formulaNumbers } from "./formulas.js";
import { clamp, determinant, IDENTITY, moved, normalised, plus, times } from "./matrices.js";
import { compileExpressions, Evaluation, store } from "./values.js";

/** @import { Blobs, Cull, Draw, Mouse, Numbers, Playback, Solid, Space, State } from "./playback.js" */
/** @import { Situation } from "./formulas.js" */
/**
 * A stream of no components is the same for every vertex.
 * @typedef {{ values: ArrayLike<number>, components: number, tint?: Numbers }} Stream
 */
/** @typedef {{ vertices: number, streams: Stream[], indices: ArrayLike<number> }} Mesh */
/** @typedef {{ draw: Draw, words: Uint32Array, mesh: Mesh, cull: Cull }} Batch */
/** @typedef {{ sizes: Numbers[], passes: { targets: number[], clear: Numbers | null, batches: Batch[] }[] }} Frame */

/** A page has one thread, so it takes fewer than the command line does. */
const MOST_COPIES = 50000;

/** As Shadertoy's `iMouse`. @type {(mouse: Mouse, height: number, frame: number) => Numbers} */
function dragOf({ position, pressedAt, isHeld, pressedOn }, height, frame) {
  const [now, start] = [position, pressedAt].map(([x, y]) => [Math.floor(x), Math.floor(height - y)]);
  return [...now, Math.abs(start[0]) * (isHeld ? 1 : -1), Math.abs(start[1]) * (pressedOn === frame ? 1 : -1)];
}

/** Gives a function that builds each frame. @type {(playback: Playback, blobs: Blobs) => (state: State) => Frame} */
export function framesOf(playback, blobs) {
  const [expressions, solids] = [compileExpressions(playback.scope), new Map()];
  return (state) => new Builder(playback, blobs, solids, new Evaluation(playback.scope, expressions), state).frame();
}

export class Builder {
  /**
   * @param {Playback} playback @param {Blobs} blobs
   * @param {Map<Solid, [string, Mesh]>} solids Each as it was last laid out, with its tint.
   * @param {Evaluation} values @param {State} state
   */
  constructor(playback, blobs, solids, values, state) {
    this.playback = playback;
    this.blobs = blobs;
    this.solids = solids;
    this.values = values;
    this.state = state;
    this.copies = 0;
    /** @type {Batch[]} */
    this.batches = [];
    this.draw = playback.passes[0]?.draws[0];
    /** @type {{ words: Uint32Array, triangles: Triangles } | null} */
    this.open = null;
    for (const [name, id] of playback.controls)
      store(values.words, playback.scope.variables[id], state.values.get(name) ?? []);
    this.now = this.situation();
  }

  /** @returns {Situation} */
  situation() {
    const [{ size, mouse: resting, oversample }, { values, state }] = [this.playback, this];
    const first = { time: [state.time], frame: [state.frame], size, target_size: size, mouse: times(size, 0.5) };
    for (const [name, numbers] of Object.entries(first)) values.set(name, numbers);
    const position = resting && values.get(resting);
    const mouse = state.mouse ?? (position && { position, pressedAt: position, isHeld: false, pressedOn: null });
    const drag = mouse ? dragOf(mouse, size[1], state.frame) : [0, 0, 0, 0];
    if (mouse) values.set("mouse", mouse.position);
    values.set("mouse_drag", drag);

    /** @param {string} kind */
    const lamps = (kind) =>
      this.playback.lights
        .filter((it) => it.kind === kind)
        .map((light) => ({
          colour: times(values.get(light.colour), values.number(light.intensity)),
          position: kind === "point" ? values.get(light.position) : normalised(values.get(light.position)),
          range: values.number(light.range),
          decay: light.decay && values.number(light.decay),
        }));
    const [directional, point] = [lamps("directional"), lamps("point")];
    const ambient = lamps("ambient").reduce((sum, it) => plus(sum, it.colour), [0, 0, 0]);
    const surfaces = this.playback.surfaces.map(({ size: own }) => {
      if (typeof own === "string") return times(size, own === "screen" ? oversample : 1);
      return values.get(own).map((side) => Math.max(Math.round(side), 1) || 1);
    });
    return {
      clock: [Math.fround(state.time), state.delta, state.frame],
      size,
      surfaces,
      region: [0, 0, 1, 1],
      pointer: mouse?.position ?? [0, 0],
      drag,
      ambient,
      directional,
      point,
      isPointerPlaced: mouse !== null,
      isLit: directional.length + point.length > 0 || ambient.some((it) => it !== 0),
      model: IDENTITY,
      camera: { view: IDENTITY, projection: IDENTITY },
      clip: "up",
    };
  }

  /** @returns {Frame} */
  frame() {
    const { playback, now, values } = this;
    const passes = playback.passes.map(({ targets, clear, draws }) => {
      now.size = playback.surfaces[targets[0]].size === "screen" ? playback.size : now.surfaces[targets[0]];
      values.set("target_size", now.size);
      const colour = clear && values.get(clear);
      for (const draw of draws) this.add(draw);
      return { targets, clear: colour, batches: this.batches.splice(0) };
    });
    return { sizes: now.surfaces, passes };
  }

  /** @param {Draw} draw */
  add(draw) {
    const [{ now, values }, { geometry, drawn }] = [this, draw];
    this.draw = draw;
    const sheet = drawn && placedSheet(drawn.sheet, now.surfaces);
    values.set("texture_size", sheet ? (drawn.ignoresPage ? sheet.size : sheet.texture) : [1, 1]);
    values.set("uvs", sheet && !drawn.ignoresPage ? sheet.kept.flatMap((it) => moved(sheet.toUv, it)) : [0, 0, 1, 1]);
    values.set("index", [0]);
    values.set("count", [1]);
    const count = Math.max(Math.floor(values.number(draw.count)), 0) || 0;
    this.copies += count;
    if (this.copies > MOST_COPIES) throw new Error(`the scene draws more than ${MOST_COPIES} things in a frame`);
    values.set("count", [count]);
    Object.assign(now, { model: IDENTITY, region: [0, 0, 1, 1], clip: draw.axes.clip });

    /** @type {(tint: Numbers) => void} */
    let addCopy;
    if (geometry.kind === "solid") {
      const [round, lift, back] = plus(this.playback.orbit, this.state.orbit);
      now.camera = solidCamera(geometry.camera, now.size, [round, clamp(lift, -3, 3), back], values);
      addCopy = (tint) => this.addSolid(geometry, tint);
    } else {
      const view = flatView(this, geometry);
      now.camera = view.camera;
      addCopy = (tint) =>
        geometry.kind === "cover" ? addCover(this, geometry, tint) : addFlat(this, geometry, view, tint);
    }
    for (let index = 0; index < count; index++) {
      values.set("index", [index]);
      if (values.number(draw.when) !== 0) addCopy(values.get(draw.tint));
    }
    this.close();
  }

  /** The uniforms of the copy at hand. */
  words() {
    const words = Uint32Array.from(this.draw.words);
    for (const [slot, source] of this.draw.writes) {
      store(words, slot, "value" in source ? this.values.get(source.value) : formulaNumbers(source, this.now));
    }
    for (const [name, slot] of this.draw.tuned) store(words, slot, this.state.values.get(name) ?? []);
    return words;
  }

  /** Where the triangles of the copy at hand go: with the last one's, if its uniforms are the same. @param {Space} space */
  batch(space) {
    const words = this.words();
    if (!this.open?.words.every((word, at) => word === words[at])) {
      this.close();
      this.open = { words, triangles: new Triangles(space) };
    }
    return this.open.triangles;
  }

  close() {
    if (this.open)
      this.batches.push({ draw: this.draw, words: this.open.words, mesh: this.open.triangles.mesh(), cull: "none" });
    this.open = null;
  }

  /** @param {string} name */
  blob(name) {
    const bytes = this.blobs.get(name);
    if (!bytes) throw new Error("some of the scene's data is missing");
    return bytes.buffer;
  }

  /** @param {Solid} solid @param {Numbers} tint */
  addSolid(solid, tint) {
    this.now.model = modelMatrix(solid.placement, this.values);
    const key = solid.streams.some((it) => it.isTinted) ? tint.join() : "";
    let [last, mesh] = this.solids.get(solid) ?? [];
    if (!mesh || last !== key) {
      const streams = solid.streams.map((stream) => ({
        values: "blob" in stream ? new Float32Array(this.blob(stream.blob)) : stream.constant,
        components: "blob" in stream ? stream.components : 0,
        tint: stream.isTinted ? tint : undefined,
      }));
      mesh = { vertices: solid.vertices, streams, indices: new Uint32Array(this.blob(solid.indices)) };
      this.solids.set(solid, [key, mesh]);
    }
    // A mirrored mesh shows its other winding.
    const { cull } = this.draw;
    const other = /** @type {const} */ ({ none: "none", back: "front", front: "back" })[cull];
    this.batches.push({
      draw: this.draw,
      words: this.words(),
      mesh,
      cull: determinant(this.now.model) < 0 ? other : cull,
    });
  }
}
