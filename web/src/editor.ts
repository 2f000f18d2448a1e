// The code editor, with the library's errors, completion and hover, and values beside its lines.

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { shader } from "@codemirror/legacy-modes/mode/clike";
import { javascript } from "@codemirror/legacy-modes/mode/javascript";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { type ChangeSpec, EditorState, type Range, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  hoverTooltip,
  keymap,
  lineNumbers,
  type Tooltip,
  WidgetType,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { element } from "player/dom.js";
import { quick } from "./lane.ts";
import { prose } from "./notice.ts";
import type { Files, LineValue, Problem, Span } from "./protocol.ts";
import { textOf } from "./work.ts";

const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.meta], color: "#d2a8ff" },
  { tag: tags.typeName, color: "#79c0ff" },
  { tag: [tags.standard(tags.variableName), tags.propertyName], color: "#7ee0d0" },
  { tag: [tags.number, tags.atom, tags.bool], color: "#ffb454" },
  { tag: tags.string, color: "#b5e08a" },
  { tag: tags.comment, color: "#8f99ad" },
]);

function languageOf(file: string): StreamLanguage<unknown> {
  if (/\.(toml|tres|tscn)$/i.test(file)) return StreamLanguage.define(toml);
  if (/\.lua$/i.test(file)) return StreamLanguage.define(lua);
  return StreamLanguage.define(/\.([cm]?[jt]sx?|json|html?)$/i.test(file) ? javascript : shader);
}

/** Decorations that are replaced as a whole, and follow their text in between. */
class Layer {
  readonly effect = StateEffect.define<Range<Decoration>[]>();
  readonly field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (own, { effects, changes }) => {
      const fresh = effects.findLast((it) => it.is(this.effect));
      return fresh ? Decoration.set(fresh.value, true) : own.map(changes);
    },
    provide: (field) => EditorView.decorations.from(field),
  });
}

const [values, shownLine, exercise] = [new Layer(), new Layer(), new Layer()];

class ValueWidget extends WidgetType {
  constructor(private readonly value: LineValue) {
    super();
  }

  toDOM(): HTMLElement {
    return element("span", { className: "line-value", title: this.value.exact }, this.value.brief);
  }

  ignoreEvent(): boolean {
    return false;
  }
}

/** The library's Markdown may quote the user's comments, so only its code and paragraphs are kept. */
function about(code: string, markdown: string): HTMLElement {
  const paragraphs = markdown
    .split("\n\n")
    .filter(Boolean)
    .map((it) => element("p", {}, ...prose(it.replace(/\\([^\w\s])/g, "$1"))));
  return element("div", { className: "about" }, code && element("pre", {}, code), ...paragraphs);
}

export interface EditorHost {
  files(): Files;
  edited(file: string, text: string): void;
  showLine(line: number): void;
}

export class Editor {
  readonly view = new EditorView();
  file = "";
  /** Of the other files, so that each keeps its place and what can be undone. */
  private readonly states = new Map<string, EditorState>();

  /** Where to scroll to once it is on the screen, since until then its lines have no true heights. */
  private aim: number | null = null;

  constructor(private readonly host: EditorHost) {
    const arrive = ([{ isIntersecting }]: IntersectionObserverEntry[]): void => {
      if (isIntersecting && this.aim !== null) this.scrollTo(this.aim, 3);
    };
    new IntersectionObserver(arrive, { threshold: 0.01 }).observe(this.view.dom);
  }

  /** Before other work is opened. */
  forget(): void {
    this.states.clear();
    this.aim = null;
    this.file = "";
  }

  show(file: string): void {
    if (file === this.file) return;
    if (this.file) this.states.set(this.file, this.view.state);
    this.file = file;
    this.view.setState(this.stateOf(file));
  }

  private stateOf(file: string): EditorState {
    const showLineAt = (at: number): boolean => {
      this.host.showLine(this.view.state.doc.lineAt(at).number);
      return true;
    };
    const keys = [
      { key: "Mod-Enter", run: () => showLineAt(this.view.state.selection.main.head) },
      { key: "Tab", run: acceptCompletion },
    ];
    const extensions = [
      lineNumbers({ domEventHandlers: { click: (_, line) => showLineAt(line.from) } }),
      EditorView.domEventHandlers({
        click: ({ target }, view) =>
          target instanceof Element && target.matches(".line-value") && showLineAt(view.posAtDOM(target)),
      }),
      [history(), bracketMatching(), search({ top: true }), indentUnit.of("    "), EditorView.lineWrapping],
      [languageOf(file), syntaxHighlighting(COLOURS), EditorView.darkTheme.of(true)],
      [values.field, shownLine.field, exercise.field],
      autocompletion({ override: [(context) => this.complete(file, context)] }),
      hoverTooltip((_, at) => this.hover(file, at)),
      keymap.of([...keys, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      EditorView.contentAttributes.of({ "aria-label": `The code of ${file}` }),
      EditorView.updateListener.of(
        ({ docChanged, state }) => docChanged && this.host.edited(file, state.doc.toString()),
      ),
    ];
    return this.states.get(file) ?? EditorState.create({ doc: textOf(this.host.files(), file), extensions });
  }

  private async complete(file: string, context: CompletionContext): Promise<CompletionResult | null> {
    // After `1.` or `0.5`, Enter must start a line.
    if (!context.explicit && (!context.matchBefore(/[\w.#]/) || context.matchBefore(/\b\d[\w.]*/))) return null;
    const { from, items } = (await quick.ask("complete", { file, at: context.pos }, this.host.files())).answer;
    const options = items.map(({ about: text, ...item }, at) => ({
      ...item,
      boost: Math.max(-at / 8, -99),
      info: text ? () => about("", text) : undefined,
    }));
    return { from, options, validFor: /^\w*$/ };
  }

  private async hover(file: string, at: number): Promise<Tooltip | null> {
    const { answer } = await quick.ask("hover", { file, at }, this.host.files());
    return (
      answer && {
        pos: answer.from,
        end: answer.to,
        above: true,
        create: () => ({ dom: about(answer.code, answer.about) }),
      }
    );
  }

  /** An edit that can be undone, in any file. */
  change(file: string, changes: ChangeSpec): void {
    this.show(file);
    this.view.dispatch({ changes, userEvent: "input.repair" });
  }

  reveal({ file, from }: Pick<Span, "file" | "from">): void {
    this.show(file);
    const anchor = Math.min(from, this.view.state.doc.length);
    this.view.dispatch({ selection: { anchor } });
    this.scrollTo(anchor);
  }

  /** CodeMirror's own would scroll the page too. Heights are estimates until their lines are drawn, so it aims twice. */
  private scrollTo(at: number, aims = 2): void {
    this.aim = this.view.dom.getBoundingClientRect().top > innerHeight ? at : null;
    this.view.requestMeasure({
      read: (view) => view.lineBlockAt(Math.min(at, view.state.doc.length)).top - view.scrollDOM.clientHeight / 2,
      write: (top, view) => {
        view.scrollDOM.scrollTop = top;
        if (aims > 1) requestAnimationFrame(() => this.scrollTo(at, aims - 1));
      },
    });
  }

  /** Brings the last of some values into sight, unless one is there. */
  revealValues(lines: LineValue[]): void {
    const { scrollTop, clientHeight } = this.view.scrollDOM;
    const tops = lines.map((it) => this.view.lineBlockAt(it.end).top - scrollTop);
    if (lines.length > 0 && !tops.some((top) => top >= 0 && top < clientHeight))
      this.scrollTo(lines[lines.length - 1].end);
  }

  showProblems(problems: Problem[], repair: (problem: Problem) => void): void {
    const diagnostics = problems.flatMap((problem) => {
      const { span, severity, message, help } = problem;
      if (span?.file !== this.file || span.to > this.view.state.doc.length) return [];
      return {
        from: span.from,
        to: span.to,
        severity: severity === "note" ? ("info" as const) : severity,
        message,
        renderMessage: () => about("", [message, ...help].join("\n\n").replaceAll("\\", "\\\\")),
        actions: problem.repair.length > 0 ? [{ name: "Repair", apply: () => repair(problem) }] : [],
      };
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  showValues(lines: LineValue[]): void {
    const widgets = lines.map((line) => Decoration.widget({ widget: new ValueWidget(line), side: 1 }).range(line.end));
    this.view.dispatch({ effects: values.effect.of(widgets) });
  }

  markShown(line: number | null): void {
    this.mark(shownLine, "shown-line", line === null ? [] : [line]);
  }

  markExercise(lines: number[]): void {
    this.mark(exercise, "exercise-line", lines);
  }

  private mark(layer: Layer, name: string, lines: number[]): void {
    const { doc } = this.view.state;
    const marks = lines
      .filter((it) => it <= doc.lines)
      .map((it) => Decoration.line({ class: name }).range(doc.line(it).from));
    this.view.dispatch({ effects: layer.effect.of(marks) });
  }
}
