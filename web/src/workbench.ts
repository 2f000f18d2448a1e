// One piece of work: its code, its picture, its values and what is wrong with it.

import { element } from "player/dom.js";
import { fittingValues, sliders } from "player/sliders.js";
import { Editor } from "./editor.ts";
import { Findings } from "./findings.ts";
import { Inspector } from "./inspector.ts";
import { quick } from "./lane.ts";
import { prose } from "./notice.ts";
import { type Files, type Moment, momentOf, type Opened, type Problem, type Subject } from "./protocol.ts";
import { Screen } from "./screen.ts";
import { entriesOf, isPicture, newWork, SCENE_FILE, textNames, type Work } from "./work.ts";

const BUILT_IN_PICTURES = ["picture", "sprite", "noise", "pattern", "normals"];

/** What a lesson adds. */
export interface Guide extends Pick<Subject, "set" | "size"> {
  /** The text or a slider has changed. */
  changed(isDrawable: boolean): void;
  /** A frame has been drawn. */
  drawn(): void;
}

export class Workbench {
  work: Work = newWork("", new Map());
  readonly editor = new Editor({
    files: () => this.work.files,
    edited: (file, text) => this.change({ files: new Map(this.work.files).set(file, text) }),
    showLine: (line) => this.inspector.showLine(line),
  });
  private guide: Guide | null = null;
  private readonly screen = new Screen(
    (opened, problems) => this.report(opened, problems),
    () => {
      this.findings.drawn();
      this.guide?.drawn();
    },
  );
  readonly stage = this.screen.stage;
  private readonly findings = new Findings(this.editor, (file) => this.showFile(file));
  private readonly inspector = new Inspector(this.stage, this.editor, () => [this.moment(), this.work.files]);
  private readonly tabs = element("nav", { className: "tabs", "aria-label": "Files" });
  private readonly engine = element("span", { className: "engine" });
  private readonly fault = element("p", { className: "fault", hidden: true });
  private readonly phone = element("input", {
    type: "checkbox",
    onchange: () => this.change({ isPhone: this.phone.checked }),
  });
  private readonly values = element("div", {});
  private readonly pictures = element("div", {});
  /** What those two were made from. */
  private madeFrom = ["", ""];
  private entries: string[] = [];
  /** Of the last text that opened. */
  private samplers: string[] = [];

  readonly code = element(
    "section",
    { className: "code", "aria-label": "Code" },
    this.tabs,
    this.editor.view.dom,
    this.findings.list,
  );
  readonly view = element(
    "section",
    { className: "view", "aria-label": "Picture" },
    this.stage.picture,
    this.stage.transport,
    this.screen.remark,
    this.inspector.bar,
  );
  readonly settings = element(
    "section",
    { className: "settings", "aria-label": "Values" },
    element(
      "div",
      { className: "switches" },
      this.engine,
      element("label", { title: "With a phone's macros and its 16-bit numbers" }, this.phone, "As on a phone"),
      element("label", {}, "Draw with", this.screen.chooser),
    ),
    this.values,
    this.pictures,
  );

  constructor(private readonly save: (work: Work) => void) {
    this.stage.picture.append(this.fault);
    this.stage.followsHover = false;
  }

  open(work: Work, guide: Guide | null = null): void {
    [this.work, this.guide, this.madeFrom, this.entries, this.samplers] = [work, guide, ["", ""], [], []];
    // An exercise's gap leaves notes that would only puzzle.
    this.findings.listsNotes = guide === null;
    this.editor.forget();
    this.editor.show(work.file);
    this.screen.clear();
    this.inspector.clear();
    for (const part of [this.values, this.pictures, this.engine]) part.replaceChildren();
    this.phone.checked = work.isPhone;
    Object.assign(this.stage.state, { mouse: null, orbit: [0, 0, 0], keys: [], values: work.values });
    this.stage.seek(work.time);
    this.stage.isFixed = guide !== null;
    this.stage.play(!guide && work.time === 0 && !matchMedia("(prefers-reduced-motion: reduce)").matches);
    this.drawTabs();
    this.reopen();
    if (work.entry === SCENE_FILE) return;
    entriesOf(work.files).then(
      (entries) => {
        if (work !== this.work) return;
        this.entries = entries;
        this.drawTabs();
      },
      () => {},
    );
  }

  moment(): Moment {
    const { entry, image, textures, isPhone } = this.work;
    return momentOf(
      { entry, image, textures, isPhone, set: this.guide?.set ?? [], size: this.guide?.size ?? null },
      this.stage.state,
    );
  }

  private change(changes: Partial<Work>): void {
    this.save(Object.assign(this.work, changes));
    this.reopen();
  }

  private reopen(): void {
    this.findings.forget(this.work.files);
    this.inspector.cancel();
    void this.screen.open(this.work.files, this.moment().subject);
  }

  /** A new picture becomes the main one, where the scene has such a thing. Says whether it is in use. */
  addPictures(added: Files): boolean {
    const { files, entry } = this.work;
    const fresh = [...added.keys()].find((name) => isPicture(name) && !files.has(name));
    const scene = entry.endsWith(".toml") ? String(files.get(entry)) : null;
    const image = fresh && (scene === null || /^\s*main\s*=/m.test(scene)) ? fresh : null;
    this.change({ files: new Map([...files, ...added]), image: image ?? this.work.image });
    return image !== null || [...added.keys()].every((name) => files.has(name));
  }

  /** Gives each sampler the picture of its name, and makes the first that is left the main one, unless the code names it. */
  async bindPictures(): Promise<void> {
    const { work } = this;
    const code = textNames(work.files)
      .map((name) => work.files.get(name))
      .join("\n");
    const names = [...work.files.keys()].filter((name) => isPicture(name) && !code.includes(name));
    if (names.length === 0) return;
    const opened = await quick.ask("open", { subject: this.moment().subject, gpu: null }, work.files).catch(() => null);
    const textures = (opened?.answer.samplers ?? []).flatMap(([sampler]) => {
      const own = names.find((name) => name.replace(/\.\w+$/, "").toLowerCase() === sampler.toLowerCase());
      return own ? [[sampler, own] as [string, string]] : [];
    });
    const image = names.find((name) => !textures.some((it) => it[1] === name)) ?? null;
    if (work === this.work) this.change({ textures, image });
  }

  showFile(file: string): void {
    if (file === this.editor.file) return;
    this.work.file = file;
    this.editor.show(file);
    this.findings.draw();
    this.inspector.showLine(null);
    for (const tab of this.tabs.querySelectorAll("button")) tab.ariaCurrent = String(tab.textContent === file);
  }

  private drawTabs(): void {
    const { files, file, entry } = this.work;
    const names = textNames(files).sort((a, b) => Number(a === SCENE_FILE) - Number(b === SCENE_FILE));
    const tabs = names.map((name) =>
      element("button", { onclick: () => this.showFile(name), "aria-current": String(name === file) }, name),
    );
    const list = element(
      "select",
      { "aria-label": "The shader to draw" },
      ...this.entries.map((it) => element("option", { selected: it === entry }, it)),
    );
    list.onchange = () => {
      this.showFile(newWork("", this.work.files, list.value).file);
      this.change({ entry: list.value, textures: [] });
    };
    this.tabs.replaceChildren(...tabs, ...(this.entries.length > 1 ? [list] : []));
  }

  private report(opened: Opened | null, problems: Problem[]): void {
    if (opened) this.drawValues(opened);
    this.drawPictures(opened);
    this.fault.hidden = opened !== null;
    if (!opened) this.fault.replaceChildren(...prose(problems.find((it) => it.severity === "error")?.message ?? ""));
    this.findings.report(problems, opened && this.moment());
    this.inspector.refresh();
    this.guide?.changed(opened !== null);
  }

  private drawValues({ outline: { parameters }, engine }: Opened): void {
    this.engine.textContent = engine && `Read as ${engine}`;
    // A value outlives a typo in its uniform's name, but is not used meanwhile.
    const fitting = fittingValues(parameters, this.work.values);
    const key = JSON.stringify(parameters);
    if (key === this.madeFrom[0]) return;
    this.madeFrom[0] = key;
    this.stage.state.values = fitting;
    const moved = (): void => {
      const others = [...this.work.values].filter(([name]) => !parameters.some((it) => it.name === name));
      this.save(Object.assign(this.work, { values: new Map([...others, ...fitting]) }));
      this.screen.redraw();
      this.inspector.refresh();
      this.guide?.changed(true);
    };
    this.values.replaceChildren(...sliders(parameters, fitting, moved));
  }

  /** A list for each of a bare shader's samplers. They stay when a choice is refused. */
  private drawPictures(opened: Opened | null): void {
    const { files, image, textures, entry } = this.work;
    const names = [...[...files.keys()].filter(isPicture), ...BUILT_IN_PICTURES];
    if (opened) this.samplers = entry.endsWith(".toml") ? [] : opened.samplers.map((it) => it[0]);
    const samplers = [...new Set([...this.samplers, ...textures.map((it) => it[0])])].sort();
    const key = JSON.stringify([names, samplers, image]);
    if (key === this.madeFrom[1]) return;
    this.madeFrom[1] = key;
    const row = (
      label: string,
      chosen: string | null | undefined,
      choose: (name: string | null) => void,
    ): HTMLElement => {
      const list = element(
        "select",
        { "aria-label": label },
        element("option", { value: "" }, "As it comes"),
        ...names.map((it) => element("option", { selected: it === chosen }, it)),
      );
      list.onchange = () => choose(names[list.selectedIndex - 1] ?? null);
      return element("div", { className: "parameter" }, element("span", {}, label), element("div", {}, list));
    };
    const bind = (sampler: string, name: string | null): void => {
      const others = this.work.textures.filter((it) => it[0] !== sampler);
      this.change({ textures: name ? [...others, [sampler, name]] : others });
    };
    const rows = samplers.map((it) => row(it, new Map(textures).get(it), (name) => bind(it, name)));
    if (image || rows.length > 0) rows.unshift(row("Main picture", image, (name) => this.change({ image: name })));
    this.pictures.replaceChildren(...rows);
  }
}
