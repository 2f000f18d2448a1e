// The picture's clock, pointer and keys. One frame is drawn at a time, so a slow one delays nothing else.

import { element } from "./dom.js";
import { clamp } from "./matrices.js";

/** @import { Numbers, Outline, State } from "./playback.js" */

const RADIANS_A_PIXEL = 0.008;
const USUAL_SECONDS = 10;
/** The rows of the keyboard's texture. */
const [HELD, PRESSED, TOGGLED] = [0, 256, 512];

export class Stage {
  /** @type {State} */
  state = { time: 0, delta: 1 / 60, frame: 0, mouse: null, orbit: [0, 0, 0], keys: [], values: new Map() };
  /** @type {Outline | null} */
  outline = null;
  isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  /** Whether the pointer is left where it is. */
  isFrozen = false;
  /** Whether the pointer does nothing. */
  isFixed = false;
  /** If not, only a drag moves the pointer, and a click is free to mean something else. */
  followsHover = true;
  isStale = false;
  isDrawing = false;
  /** When the clock last moved. @type {number | null} */
  tickedAt = null;

  picture = element("div", { className: "picture", tabIndex: 0, role: "img", "aria-label": "The picture" });
  playButton = element("button", { className: "play", onclick: () => this.play(!this.isPlaying) });
  scrubber = element("input", { type: "range", min: "0", step: "0.05", value: "0", "aria-label": "Time" });
  readout = element("output", { "aria-live": "off" });
  transport = element("div", { className: "transport", hidden: true }, this.playButton, this.scrubber, this.readout);

  /** @param {(state: State) => Promise<void>} draw */
  constructor(draw) {
    this.draw = draw;
    this.scrubber.addEventListener("input", () => {
      this.play(false);
      this.seek(this.scrubber.valueAsNumber);
    });
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
      this.picture.addEventListener(type, (event) => this.point(event));
    }
    for (const type of /** @type {const} */ (["keydown", "keyup"]))
      this.picture.addEventListener(type, (event) => this.press(event));
    this.picture.addEventListener("blur", () => this.setKeys(this.state.keys.filter((it) => it >= TOGGLED)));
  }

  /** @param {Outline} outline */
  show(outline) {
    this.outline = outline;
    const { size, follows } = outline;
    this.picture.style.setProperty("--shape", String(size[0] / size[1]));
    this.picture.classList.toggle("dragged", !this.isFixed && (follows.pointer || follows.orbit));
    this.transport.hidden = !follows.time;
    this.play(this.isPlaying);
  }

  /** @param {boolean} isPlaying */
  play(isPlaying) {
    this.isPlaying = isPlaying;
    this.tickedAt = null;
    this.playButton.textContent = isPlaying ? "Pause" : "Play";
    this.redraw();
  }

  /** @param {number} time */
  seek(time) {
    Object.assign(this.state, { time, frame: Math.max(Math.round(time / this.state.delta), 0) });
    this.redraw();
  }

  /** Where an event is, in the picture's pixels. @param {MouseEvent} event @returns {Numbers} */
  place({ clientX, clientY }) {
    const [box, [width, height]] = [this.picture.getBoundingClientRect(), this.outline?.size ?? [1, 1]];
    return [
      clamp((clientX - box.left) / box.width, 0, 0.99999) * width,
      clamp((clientY - box.top) / box.height, 0, 0.99999) * height,
    ];
  }

  /** @param {PointerEvent} event */
  point(event) {
    const [{ state }, follows, isHeld] = [this, this.outline?.follows, (event.buttons & 1) === 1];
    if (!follows || this.isFrozen || this.isFixed) return;
    const isNew = event.type === "pointerdown";
    if (isNew) this.picture.setPointerCapture(event.pointerId);
    if (follows.orbit && isHeld && !isNew) {
      const [round, lift, back] = state.orbit;
      state.orbit = [
        round - event.movementX * RADIANS_A_PIXEL,
        clamp(lift + event.movementY * RADIANS_A_PIXEL, -3, 3),
        back,
      ];
      this.redraw();
    }
    // What reads the button is told of the pointer only while that is down, as in Shadertoy.
    const isDrag = isHeld && !isNew && (event.movementX !== 0 || event.movementY !== 0);
    if (follows.pointer && (follows.button ? isHeld || state.mouse?.isHeld : this.followsHover || isDrag)) {
      const position = this.place(event);
      const last =
        isNew || !state.mouse
          ? { pressedAt: position, pressedOn: isNew ? state.frame + Number(this.isPlaying) : null }
          : state.mouse;
      state.mouse = { ...last, position, isHeld };
      this.redraw();
    }
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const [{ keys }, code] = [this.state, event.keyCode];
    if (!this.outline?.follows.keyboard || this.isFrozen || event.repeat || code > 255 || event.key === "Tab") return;
    event.preventDefault();
    const lit = new Set(keys);
    if (event.type === "keyup") lit.delete(HELD + code);
    else if (
      !lit
        .add(HELD + code)
        .add(PRESSED + code)
        .delete(TOGGLED + code)
    )
      lit.add(TOGGLED + code);
    this.setKeys([...lit]);
  }

  /** @param {number[]} keys */
  setKeys(keys) {
    if (keys.join() === this.state.keys.join()) return;
    this.state.keys = keys;
    this.redraw();
  }

  redraw() {
    this.isStale = true;
    this.picture.ariaBusy = "true";
    if (!this.isDrawing) void this.run();
  }

  get isMoving() {
    return this.isPlaying && this.outline?.follows.time === true;
  }

  /** @param {number} now */
  tick(now) {
    const [{ state }, seconds] = [this, (now - (this.tickedAt ?? now)) / 1000];
    if (!this.outline?.hasFeedback) {
      // A tab that was hidden goes on from where it was.
      state.time += Math.min(seconds, 1);
      state.frame = Math.round(state.time / state.delta);
    } else if (seconds >= 0.75 * state.delta) {
      // Feedback skips no frame, so it slows down instead.
      state.time = ++state.frame * state.delta;
    } else if (this.tickedAt !== null) {
      return;
    }
    [this.tickedAt, this.isStale] = [now, true];
  }

  async run() {
    this.isDrawing = true;
    // What is changed together is drawn once.
    await null;
    try {
      while (this.outline && (this.isStale || this.isMoving)) {
        const now = this.isMoving && (await new Promise(requestAnimationFrame));
        if (this.isMoving && now) this.tick(now);
        if (!this.isStale) continue;
        this.isStale = false;
        const state = { ...this.state, values: new Map(this.state.values) };
        this.scrubber.max = String(Math.max(this.outline.duration ?? USUAL_SECONDS, state.time));
        this.scrubber.value = String(state.time);
        this.readout.value = `${state.time.toFixed(2)} s`;
        // A key counts as just pressed for one frame.
        this.state.keys = state.keys.filter((it) => it < PRESSED || it >= TOGGLED);
        await this.draw(state);
      }
    } finally {
      this.isDrawing = false;
    }
  }
}
