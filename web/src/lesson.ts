// One step of the course: its text, the goal, and whether the reader's picture matches that.

import steps from "virtual:course";
import { element } from "player/dom.js";
import { Cancelled, Lane, sentenceOf } from "./lane.ts";
import { notify } from "./notice.ts";
import type { Bytes, Files, Moment } from "./protocol.ts";
import { showPixels } from "./screen.ts";
import type { Exercise, Step } from "./steps.ts";
import { effectFiles, newWork, textOf, unpacked, type Work } from "./work.ts";
import type { Guide, Workbench } from "./workbench.ts";

export { steps };

const SHOWN_SIZE = [640, 360];
const COMPARED_SIZE = [320, 180];
/** Two pictures match when this share of their pixels are within so many 255ths. */
const [SHARE, TOLERANCE] = [0.995, 2];

const MISTAKE = "There is an error to mend first. It is listed under the code.";

const [goalLane, matchLane] = [new Lane(), new Lane()];

/** Only for the manual's own HTML. */
const manual = (html: string, className = ""): HTMLElement => element("div", { className, innerHTML: html });

function agreement(own: Bytes, goal: Bytes): number {
  let agreeing = 0;
  for (let at = 0; at < goal.length; at += 4) {
    agreeing += Number([0, 1, 2, 3].every((channel) => Math.abs(own[at + channel] - goal[at + channel]) <= TOLERANCE));
  }
  return agreeing / (goal.length / 4);
}

/** The text with the starting lines in place of the answer's, and the number of the first. */
function unsolved(text: string, { answer, start }: Exercise): [string, number] {
  const [lines, wanted] = [text.split("\n"), answer.split("\n")];
  const at = lines.findIndex((_, first) => wanted.every((line, nth) => lines[first + nth]?.trim() === line.trim()));
  const indent = lines[at].slice(0, lines[at].length - lines[at].trimStart().length);
  lines.splice(at, wanted.length, ...start.split("\n").map((line) => indent + line));
  return [lines.join("\n"), at + 1];
}

export interface Progress {
  solved: Set<string>;
  /** Of the step that is open. */
  solve(): void;
}

export class Lesson implements Guide {
  readonly size = SHOWN_SIZE;
  readonly set: [string, string][];
  readonly text = element("section", { className: "lesson", tabIndex: -1, "aria-label": "Lesson" });
  readonly task = element("section", { className: "task", tabIndex: 0, "aria-label": "Your turn" });
  readonly goal = element("section", { className: "goal", "aria-label": "Goal" });
  private readonly canvas = element("canvas", {});
  private readonly verdict = element("p", { className: "verdict", role: "status" });
  private readonly next: HTMLElement;
  private readonly wanted: Bytes[] = [];
  private isDrawingGoal = false;
  /** The values that the goal was last drawn with. */
  private drawnWith = "";

  private constructor(
    readonly step: Step,
    private readonly solution: Files,
    private readonly bench: Workbench,
    private readonly progress: Progress,
  ) {
    this.set = step.exercise?.set ?? [];
    const after = steps[steps.indexOf(step) + 1];
    this.next = element(
      "a",
      { className: "button next", href: after ? `#lesson=${after.id}` : "#effect=dissolve" },
      after ? "Next" : "On to the effects",
    );
  }

  static async of(step: Step, bench: Workbench, progress: Progress): Promise<Lesson> {
    return new Lesson(
      step,
      step.files.length > 0 ? await unpacked(step.files) : await effectFiles(step.scene),
      bench,
      progress,
    );
  }

  /** As the reader first meets it. */
  freshWork(): Work {
    const [{ step, solution }, { exercise }] = [this, this.step];
    const effect = step.files.length > 0 ? null : step.scene;
    const work = { ...newWork(`${step.chapter}: ${step.title}`, solution), id: `lesson:${step.id}`, effect };
    if (!exercise) return work;
    const { file, time } = exercise;
    return { ...work, files: new Map(solution).set(file, unsolved(textOf(solution, file), exercise)[0]), file, time };
  }

  begin(work: Work): void {
    const [{ solution, bench }, { exercise }] = [this, this.step];
    matchLane.cancel();
    this.drawText();
    bench.open(work, this);
    if (!exercise) return;

    const { file } = exercise;
    const [start, line] = unsolved(textOf(solution, file), exercise);
    const write = (text: string): void => {
      // What was done to the other files could keep even the answer from matching.
      const own = bench.work.files.get(file) ?? "";
      if ([...bench.work.files].some(([name, it]) => name !== file && String(it) !== String(solution.get(name)))) {
        bench.open(Object.assign(bench.work, { files: new Map(solution).set(file, own), image: null }), this);
      }
      bench.showFile(file);
      bench.editor.change(file, { from: 0, to: bench.editor.view.state.doc.length, insert: text });
      this.point(file, line, (text === start ? exercise.start : exercise.answer).split("\n").length);
    };
    this.point(file, line, exercise.start.split("\n").length);
    this.drawExercise(
      exercise,
      () => write(start),
      () => write(textOf(solution, file)),
    );
  }

  private point(file: string, first: number, count: number): void {
    const { editor } = this.bench;
    this.bench.showFile(file);
    const { doc } = editor.view.state;
    editor.markExercise(Array.from({ length: count }, (_, nth) => first + nth));
    editor.reveal({ file, from: doc.line(Math.min(first + count - 1, doc.lines)).to });
  }

  private drawText(): void {
    const [{ step, progress }, at] = [this, steps.indexOf(this.step)];
    const chapters = [...new Set(steps.map((it) => it.chapter))].map((label) => {
      const own = steps.filter((it) => it.chapter === label);
      return element(
        "optgroup",
        { label },
        ...own.map((it) =>
          element("option", { value: it.id, selected: it === step }, it.title, progress.solved.has(it.id) && " ✓"),
        ),
      );
    });
    const contents = element("select", { "aria-label": "Contents" }, ...chapters);
    contents.onchange = () => location.assign(`#lesson=${contents.value}`);
    const back = at > 0 && element("a", { className: "button", href: `#lesson=${steps[at - 1].id}` }, "Back");
    this.text.append(
      element("nav", { "aria-label": "Course" }, back, contents, this.next),
      element(
        "article",
        { tabIndex: 0 },
        element("small", {}, `${step.chapter} · ${at + 1} of ${steps.length}`),
        element("h2", {}, step.title),
        manual(step.text),
      ),
    );
  }

  private drawExercise(exercise: Exercise, restart: () => void, answer: () => void): void {
    const details = (name: string, ...contents: Node[]): HTMLElement =>
      element("details", {}, element("summary", {}, name), ...contents);
    this.task.append(
      manual(exercise.task),
      details("Hint", manual(exercise.hint)),
      details("Answer", manual(exercise.solution), element("button", { onclick: answer }, "Write it for me")),
      element("button", { onclick: restart }, "Start again"),
    );
    const tip =
      "Your picture redraws as you type. The highlighted lines are yours to change, and scene.toml only stands in for the game.";
    if (this.step === steps[0]) this.task.firstChild?.after(element("p", { className: "tip" }, tip));
    this.text.querySelector("article")?.append(manual(exercise.after));
    this.goal.append(
      element("h3", {}, "The goal"),
      element("div", { className: "picture", role: "img", "aria-label": "The goal" }, this.canvas),
      this.verdict,
    );
  }

  changed(isDrawable: boolean): void {
    const { exercise } = this.step;
    if (!exercise) return;
    matchLane.cancel();
    this.verdict.ariaBusy = "true";
    this.drawn();
    if (!isDrawable) return void this.judge(MISTAKE);
    this.fault(exercise).then(
      (fault) => this.judge(fault),
      (error) => error instanceof Cancelled || this.judge(`There is no picture to compare: ${sentenceOf(error)}.`),
    );
  }

  drawn(): void {
    if (!this.step.exercise || this.isDrawingGoal) return;
    this.isDrawingGoal = true;
    this.drawGoal()
      .catch((error) => notify("failure", `The goal cannot be drawn: ${sentenceOf(error)}`))
      .finally(() => {
        this.isDrawingGoal = false;
      });
  }

  /** With the reader's clock and sliders, so that the two pictures can be compared by eye. */
  private async drawGoal(): Promise<void> {
    while (this.goal.isConnected && JSON.stringify(this.bench.moment()) !== this.drawnWith) {
      const moment = this.bench.moment();
      this.drawnWith = JSON.stringify(moment);
      const subject = { ...moment.subject, image: null };
      const { answer, blobs } = await goalLane.ask("render", { ...moment, subject }, this.solution);
      showPixels(this.canvas, answer.size, blobs);
    }
  }

  /** What keeps the reader's text from passing, if anything does. */
  private async fault({ time, also }: Exercise): Promise<string | null> {
    const [{ subject, state }, { files }] = [this.bench.moment(), this.bench.work];
    const momentWith = (edits: [string, string][]): Moment => ({
      subject: { ...subject, size: COMPARED_SIZE, isPhone: false, image: null, textures: [] },
      state: { ...state, time, frame: Math.round(time / state.delta), edits },
    });
    for (const [at, edits] of (also.length > 0 ? [[], also] : [[]]).entries()) {
      const pixels = async (of: Files): Promise<Bytes> =>
        (await matchLane.ask("render", momentWith(edits), of)).blobs.get("pixels") ?? new Uint8Array();
      this.wanted[at] ??= await pixels(this.solution);
      const share = agreement(await pixels(files), this.wanted[at]);
      if (share >= SHARE) continue;
      const others = edits.map(([name, text]) => `${name} at ${text}`).join(" and ");
      return others
        ? `Not yet: it matches as it is, but not with ${others}. Try that below.`
        : `Not yet: ${Math.ceil(100 * (1 - share))}% of the pixels differ from the goal.`;
    }
    // We draw some things that the engine would refuse.
    const findings = (await matchLane.ask("check", momentWith([]), files)).answer;
    return findings.some((it) => it.severity === "error") ? MISTAKE : null;
  }

  private judge(fault: string | null): void {
    if (!fault) this.progress.solve();
    this.verdict.replaceChildren(...(fault ? [fault] : ["It matches. Well done!", this.next.cloneNode(true)]));
    this.verdict.classList.toggle("solved", !fault);
    this.verdict.ariaBusy = "false";
  }
}
