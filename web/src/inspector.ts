// Looking inside the frame that is shown: one pixel's values beside each line, and one line's value at every pixel.

import { element } from "player/dom.js";
import { clamp } from "player/matrices.js";
import type { Numbers } from "player/playback.js";
import type { Stage } from "player/stage.js";
import type { Editor } from "./editor.ts";
import { Cancelled, Lane, sentenceOf } from "./lane.ts";
import { prose } from "./notice.ts";
import type { Files, Moment } from "./protocol.ts";
import { showPixels } from "./screen.ts";

const ARROWS: Record<string, Numbers> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** A press that moves further, in the page's pixels, is a drag. */
const SLACK = 4;

export class Inspector {
  readonly bar = element("div", { className: "inspector", role: "status" });
  private readonly pixelRow = element("p", {});
  private readonly lineRow = element("p", {});
  private readonly marker = element("div", { className: "marker", hidden: true });
  private readonly map = element("canvas", { className: "map", hidden: true });
  private readonly lane = new Lane();
  private pixel: Numbers | null = null;
  private line: number | null = null;

  constructor(
    private readonly stage: Stage,
    private readonly editor: Editor,
    private readonly now: () => [Moment, Files],
  ) {
    const { picture } = stage;
    picture.append(this.map, this.marker);
    picture.ariaLabel = "The picture. Enter picks a pixel, the arrows move it, and Escape lets it go.";
    let pressedAt = [0, 0];
    picture.addEventListener("pointerdown", ({ clientX, clientY }) => {
      pressedAt = [clientX, clientY];
    });
    picture.addEventListener("click", (event) => {
      if (Math.hypot(event.clientX - pressedAt[0], event.clientY - pressedAt[1]) <= SLACK)
        this.pick(stage.place(event));
    });
    picture.addEventListener("keydown", (event) => this.press(event));
    addEventListener("keydown", (event) => event.key === "Escape" && !event.defaultPrevented && this.clear());
    stage.playButton.addEventListener("click", () => stage.isPlaying && this.clear());
    stage.scrubber.addEventListener("input", () => this.refresh());
    this.clear();
  }

  private press(event: KeyboardEvent): void {
    const [step, size] = [ARROWS[event.key], this.stage.outline?.size];
    // A shader that reads the keys has the arrows until a pixel is picked.
    if (!size || !(event.key === "Enter" || (step && (this.pixel || !event.defaultPrevented)))) return;
    event.preventDefault();
    const stride = event.shiftKey ? 16 : 1;
    this.pick(this.pixel?.map((it, axis) => it + (step?.[axis] ?? 0) * stride) ?? size.map((it) => it / 2));
  }

  private pick(place: Numbers): void {
    this.pixel = place.map(Math.floor);
    this.refresh();
  }

  /** The same line again turns it off. */
  showLine(line: number | null): void {
    this.line = line === this.line ? null : line;
    this.refresh();
  }

  clear(): void {
    [this.pixel, this.line] = [null, null];
    this.refresh();
  }

  /** Its answers would be about a text that has gone. */
  cancel(): void {
    this.lane.cancel();
  }

  refresh(): void {
    const { stage, editor, line } = this;
    const size = stage.outline?.size ?? [1, 1];
    const pixel = this.pixel?.map((it, axis) => clamp(it, 0, size[axis] - 1));
    this.pixel = pixel ?? null;
    this.lane.cancel();
    stage.isFrozen = pixel !== undefined || line !== null;
    this.marker.hidden = !pixel;
    editor.markShown(line);
    if (!pixel) editor.showValues([]);
    if (line === null) this.map.hidden = true;
    if (!stage.isFrozen) {
      this.bar.replaceChildren(
        element(
          "p",
          { className: "tip" },
          "Click a pixel for its values, or a line's number to see that line at every pixel.",
          stage.picture.matches(".dragged") && " Drag to move.",
        ),
      );
      return;
    }
    if (stage.isPlaying) stage.play(false);
    const rows = element("div", {}, pixel && this.pixelRow, line !== null && this.lineRow);
    this.bar.replaceChildren(rows, element("button", { onclick: () => this.clear() }, "Done"));
    if (pixel) void this.fill(this.pixelRow, `Pixel ${pixel}`, () => this.trace(pixel, size));
    if (line !== null) void this.fill(this.lineRow, `Line ${line}`, () => this.show(line));
  }

  private async fill(row: HTMLElement, title: string, find: () => Promise<(string | Node)[]>): Promise<void> {
    row.replaceChildren(
      element("b", {}, title),
      this.stage.outline?.hasFeedback ? " (drawing each frame again on the processor…)" : "…",
    );
    try {
      row.replaceChildren(element("b", {}, title), ...(await find()));
    } catch (error) {
      if (error instanceof Cancelled) return;
      row.replaceChildren(element("b", {}, title), ": ", ...prose(sentenceOf(error)));
      if (row === this.lineRow) this.map.hidden = true;
      else this.editor.showValues([]);
    }
  }

  private async trace(pixel: Numbers, size: Numbers): Promise<(string | Node)[]> {
    const [left, top] = pixel.map((it, axis) => `${(100 * (it + 0.5)) / size[axis]}%`);
    Object.assign(this.marker.style, { left, top });
    const [moment, files] = this.now();
    const { colour, lines, remark } = (
      await this.lane.ask("trace", { ...moment, file: this.editor.file, pixel }, files)
    ).answer;
    this.editor.showValues(lines);
    if (!this.editor.view.hasFocus) this.editor.revealValues(lines);
    const swatch = element("span", { className: "swatch" });
    swatch.style.background = `rgb(${colour.slice(0, 3).join(" ")})`;
    return [`${remark}: `, swatch, colour.map((it) => Number((it / 255).toFixed(3))).join(", ")];
  }

  private async show(line: number): Promise<(string | Node)[]> {
    const [moment, files] = this.now();
    const { answer, blobs } = await this.lane.ask("show", { ...moment, file: this.editor.file, line }, files);
    showPixels(this.map, answer.size, blobs);
    this.map.hidden = false;
    return [": ", element("code", {}, answer.expression), `. ${answer.key}`];
  }
}
