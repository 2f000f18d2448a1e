// The list of what is wrong: errors at once, and what `check` finds when typing pauses.

import { element } from "player/dom.js";
import type { Editor } from "./editor.ts";
import { Cancelled, Lane, problemsOf } from "./lane.ts";
import { prose } from "./notice.ts";
import type { Files, Moment, Problem } from "./protocol.ts";
import { textOf } from "./work.ts";

const PAUSE_MS = 700;
const MOST_LISTED = 50;
const SEVERITIES = ["error", "warning", "note"];

export class Findings {
  readonly list = element("section", { className: "findings", tabIndex: 0, "aria-label": "Problems" });
  listsNotes = true;
  private readonly lane = new Lane();
  private files: Files = new Map();
  private opened: Problem[] = [];
  private typed: Problem[] = [];
  /** `null` until a check has ended. */
  private checked: Problem[] | null = null;
  /** Until it is due. */
  private check: (() => Promise<void>) | null = null;
  private timer: ReturnType<typeof setTimeout> | undefined;

  /** `changeTab` is called before the editor shows another file. */
  constructor(
    private readonly editor: Editor,
    private readonly changeTab: (file: string) => void,
  ) {}

  private stop(): void {
    clearTimeout(this.timer);
    this.check = null;
    this.lane.cancel();
  }

  /** Whatever was found is out of date. The list stays until there is news, so that it does not flicker. */
  forget(files: Files): void {
    this.stop();
    [this.files, this.opened, this.typed, this.checked] = [files, [], [], null];
    this.list.inert = true;
  }

  /** With no moment, there is nothing that could be run. */
  report(problems: Problem[], moment: Moment | null): void {
    const { files, lane } = this;
    this.stop();
    [this.opened, this.checked] = [problems, moment ? null : []];
    this.draw();
    const listed = (error: unknown): Problem[] | null => (error instanceof Cancelled ? null : problemsOf(error));
    // Opening stops at a shader's first faults, and the editor's analysis reads on.
    if (!moment) {
      lane
        .ask("errors", { file: this.editor.file }, files)
        .then((it) => it.answer, listed)
        .then((found) => {
          this.typed = found ?? this.typed;
          if (found) this.draw();
        });
      return;
    }
    this.check = async () => {
      const found = await lane.ask("check", moment, files).then((it) => it.answer, listed);
      this.checked = found ?? this.checked;
      if (found) this.draw();
    };
  }

  /** The pause counts from the picture, so that a check never competes with that. */
  drawn(): void {
    if (this.check) this.timer = setTimeout(this.check, PAUSE_MS);
    this.check = null;
  }

  private all(): Problem[] {
    const all = new Map<string, Problem>();
    for (const problem of [...this.opened, ...this.typed, ...(this.checked ?? [])]) {
      const key = JSON.stringify([problem.code, problem.span?.file, problem.span?.from ?? problem.message]);
      if ((this.listsNotes || problem.severity !== "note") && !all.get(key)?.repair.length) all.set(key, problem);
    }
    return [...all.values()].sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  }

  draw(): void {
    const [all, { files }] = [this.all(), this];
    const repair = (problem: Problem): void => {
      if (files === this.files) this.repair(problem);
    };
    const rows = all.slice(0, MOST_LISTED).map((problem) => this.row(problem, repair));
    const isClean = all.every((it) => it.severity === "note");
    const verdict = this.checked ? "No problems found." : "It draws. Checking it as the engine and a phone would…";
    const more = all.length > MOST_LISTED ? [element("p", {}, `And ${all.length - MOST_LISTED} more.`)] : [];
    this.list.replaceChildren(
      ...(isClean ? [element("p", { className: this.checked ? "clean" : "" }, verdict)] : []),
      ...rows,
      ...more,
    );
    this.list.inert = false;
    this.editor.showProblems(all, repair);
  }

  private row(problem: Problem, repair: (problem: Problem) => void): HTMLElement {
    const { severity, span, message, help } = problem;
    const go = (): void => {
      if (!span) return;
      this.changeTab(span.file);
      this.editor.reveal(span);
      this.editor.view.focus();
    };
    const line = span && textOf(this.files, span.file).slice(0, span.from).split("\n").length;
    return element(
      "div",
      { className: `finding ${severity}` },
      element("b", {}, severity),
      element(
        "p",
        {},
        span &&
          typeof this.files.get(span.file) === "string" &&
          element("button", { className: "place", onclick: go }, `${span.file}:${line}`),
        ...prose(message),
        ...help.map((it) => element("small", {}, ...prose(it))),
      ),
      problem.repair.length > 0 && element("button", { onclick: () => repair(problem) }, "Repair"),
    );
  }

  private repair({ repair }: Problem): void {
    for (const file of new Set(repair.map((it) => it.span.file))) {
      this.changeTab(file);
      this.editor.change(
        file,
        repair
          .filter((it) => it.span.file === file)
          .map(({ span, text }) => ({ from: span.from, to: span.to, insert: text })),
      );
    }
    this.editor.reveal(repair[repair.length - 1].span);
    this.editor.view.focus();
  }
}
