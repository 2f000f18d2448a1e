// The picture: drawn on the GPU where that is there and safe, and otherwise by the library's interpreter.

import type { Device } from "player/device.js";
import { element } from "player/dom.js";
import { Painter } from "player/painter.js";
import type { Blobs, Numbers, State } from "player/playback.js";
import { Stage } from "player/stage.js";
import { openWebGl } from "player/webgl.js";
import { Cancelled, Lane, problemsOf, quick, sentenceOf } from "./lane.ts";
import { notify, withdraw } from "./notice.ts";
import { type Files, momentOf, type Opened, type Problem, type Subject } from "./protocol.ts";
import { openWebGpu } from "./webgpu.ts";

const CPU = "CPU";
const DEVICES = new Map<string, () => Promise<Device | null>>([
  ["WebGPU", openWebGpu],
  ["WebGL 2", async () => openWebGl()],
]);
/** The steps of loops that one frame may ask of a graphics card, or of software that stands in for one. */
const BUDGETS = { hardware: 2e11, software: 1e10 };
/** A trial sees only some pixels, so the others may take this many times as long. */
const MARGIN = 4;
/** A slider does not wait for a frame of the CPU's that has taken this long. */
const OVERDUE_MS = 2000;

export function showPixels(canvas: HTMLCanvasElement, [width, height]: Numbers, blobs: Blobs): void {
  Object.assign(canvas, { width, height });
  const pixels = new Uint8ClampedArray((blobs.get("pixels") ?? new Uint8Array()).buffer);
  canvas.getContext("2d")?.putImageData(new ImageData(pixels, width, height), 0, 0);
}

interface Scene {
  files: Files;
  subject: Subject;
  opened: Opened;
  blobs: Blobs;
  /** The painter that it was opened for, until that fails it. */
  painter: Painter | null;
  isLoaded: boolean;
}

export class Screen {
  readonly stage = new Stage((state) => this.draw(state));
  readonly chooser = element(
    "select",
    { "aria-label": "Draw with" },
    ...[...DEVICES.keys(), CPU].map((it) => element("option", {}, it)),
  );
  readonly remark = element("p", { className: "remark", hidden: true });
  private readonly canvas = element("canvas", {});
  private readonly lane = new Lane();
  private readonly painters = new Map<string, Painter>();
  private painter: Promise<Painter | null>;
  private scene: Scene | null = null;
  private wanted: { files: Files; subject: Subject } | null = null;
  /** Whether there is nothing to draw until something changes. */
  private isStuck = true;
  private isOpening = false;
  /** When the frame that the CPU is drawing began. */
  private startedAt = Infinity;

  /** `report` gets each outcome of opening, and of a frame that fails. */
  constructor(
    private readonly report: (opened: Opened | null, problems: Problem[]) => void,
    private readonly drawn: () => void,
  ) {
    this.painter = this.firstPainter([...DEVICES.keys()]);
    this.chooser.onchange = () => this.choose(this.chooser.value);
  }

  private choose(name: string): void {
    withdraw("gpu");
    this.painter = this.firstPainter(name === CPU ? [] : [name]);
    this.painter.then(
      (it) => it || name === CPU || notify("gpu", `This browser gives no ${name}, so the processor draws.`),
    );
    if (this.wanted) void this.open(this.wanted.files, this.wanted.subject);
  }

  private async firstPainter(names: string[]): Promise<Painter | null> {
    for (const name of names) {
      const painter = this.painters.get(name) ?? (await this.startPainter(name).catch(() => null));
      if (painter) {
        this.chooser.value = name;
        return painter;
      }
    }
    this.chooser.value = CPU;
    return null;
  }

  private async startPainter(name: string): Promise<Painter | null> {
    const device = await DEVICES.get(name)?.();
    if (!device) return null;
    const { answer } = await quick.ask("blits", { language: device.language });
    const painter = new Painter(device, answer);
    this.painters.set(name, painter);
    device.lost.then(() => {
      this.painters.delete(name);
      if (this.chooser.value !== name) return;
      this.choose(CPU);
      notify(
        "gpu",
        "The browser took the graphics card away, so the processor draws now. Your work is as it was. ",
        element("button", { onclick: () => this.choose(name) }, `Try ${name} again`),
      );
    });
    return painter;
  }

  /** Forgets the picture, before other work is opened. */
  clear(): void {
    this.scene = null;
    this.stage.picture.querySelector("canvas.drawn")?.remove();
  }

  /** If it cannot be opened, the last picture stays. */
  async open(files: Files, subject: Subject): Promise<void> {
    const wanted = { files, subject };
    this.wanted = wanted;
    this.lane.cancel();
    this.isOpening = true;
    this.setBusy(true);
    try {
      const [painter, known] = [await this.painter, this.scene?.blobs ?? (new Map() as Blobs)];
      if (wanted !== this.wanted) return;
      const budget = painter?.device.isSoftware ? BUDGETS.software : BUDGETS.hardware;
      const gpu = painter && { language: painter.device.language, budget, has: [...known.keys()] };
      // A frame of the last text would hold the worker up, and make it open that again.
      this.isStuck = !this.scene?.isLoaded || this.needsWorker(this.scene);
      const { answer: opened, blobs } = await this.lane.ask("open", { subject, gpu }, files);
      for (const [name, bytes] of known) if (opened.blobs?.includes(name)) blobs.set(name, bytes);
      // Or each keystroke would draw all of its earlier frames again.
      if (opened.outline.hasFeedback && this.stage.isPlaying && this.scene) this.stage.seek(0);
      this.scene = { files, subject, opened, blobs, painter, isLoaded: false };
      this.say(painter && !opened.playback ? "This shader is past a GPU's limits, so the processor draws it." : "");
      [this.isStuck, this.isOpening] = [false, false];
      this.stage.show(opened.outline);
      this.report(opened, opened.problems);
    } catch (error) {
      if (error instanceof Cancelled) return;
      this.isOpening = false;
      this.report(null, problemsOf(error));
      this.setBusy(false);
    }
  }

  /** After a slider has moved, which may also end a loop. */
  redraw(): void {
    const { scene, wanted } = this;
    const isHeldUp = this.isStuck || !this.remark.hidden || performance.now() - this.startedAt > OVERDUE_MS;
    if (isHeldUp && wanted && scene?.files === wanted.files) void this.open(wanted.files, wanted.subject);
    this.stage.redraw();
  }

  private setBusy(isBusy: boolean): void {
    this.stage.picture.ariaBusy = String(isBusy);
  }

  private say(remark: string): void {
    Object.assign(this.remark, { textContent: remark, hidden: remark === "" });
  }

  private needsWorker({ painter, opened }: Scene): boolean {
    return !painter || (opened.playback?.programs.some((it) => it.countsSteps) ?? true);
  }

  private async draw(state: State): Promise<void> {
    const { scene } = this;
    if (scene && !this.isStuck) {
      try {
        const canvas = (await this.drawOnGpu(scene, state)) ?? (await this.drawOnCpu(scene, state));
        if (!canvas.isConnected && scene === this.scene) {
          this.stage.picture.querySelector("canvas.drawn")?.remove();
          canvas.className = "drawn";
          this.stage.picture.prepend(canvas);
        }
        this.drawn();
      } catch (error) {
        if (error instanceof Cancelled) return;
        this.isStuck = true;
        this.report(null, problemsOf(error));
      }
    }
    if (this.wanted && !this.isOpening && !this.stage.isStale) this.setBusy(false);
  }

  private async drawOnCpu({ files, subject }: Scene, state: State): Promise<HTMLCanvasElement> {
    this.startedAt = performance.now();
    const { answer, blobs } = await this.lane.ask("render", momentOf(subject, state), files).finally(() => {
      this.startedAt = Infinity;
    });
    showPixels(this.canvas, answer.size, blobs);
    return this.canvas;
  }

  private async drawOnGpu(scene: Scene, state: State): Promise<HTMLCanvasElement | null> {
    const [{ painter, files, subject }, { playback }] = [scene, scene.opened];
    if (!painter || !playback) return null;
    const giveUp = (reason: string): null => {
      scene.painter = null;
      if (scene === this.scene) this.say(`The processor draws this, since ${reason}.`);
      return null;
    };
    const { maxSteps } = playback;
    if (
      this.needsWorker(scene) &&
      !(await this.lane.ask("trial", { ...momentOf(subject, state), maxSteps }, files)).answer
    ) {
      return giveUp("its loops could hang the graphics card");
    }
    try {
      if (!scene.isLoaded) await painter.load(playback, scene.blobs, MARGIN * maxSteps);
      scene.isLoaded = true;
      await painter.paint(state, () => !this.stage.isStale);
      return painter.device.canvas;
    } catch (error) {
      return giveUp(sentenceOf(error));
    }
  }
}
