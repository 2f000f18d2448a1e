// The dialogs that bring work in and take it out.

import { effects } from "virtual:effects";
import { element } from "player/dom.js";
import { Cancelled, Lane, problemsOf, quick, sentenceOf } from "./lane.ts";
import { linkTo } from "./link.ts";
import { prose } from "./notice.ts";
import type { Bytes, Problem } from "./protocol.ts";
import type { Store } from "./store.ts";
import type { Work } from "./work.ts";
import type { Workbench } from "./workbench.ts";

export const ENGINES = new Map([
  ["gamemaker", "GameMaker"],
  ["love", "LÖVE"],
  ["godot", "Godot 4"],
  ["three", "Three.js"],
  ["shadertoy", "Shadertoy"],
  ["glsl", "Plain GLSL"],
]);

function dialog(title: string, ...contents: (Node | false)[]): HTMLDialogElement {
  const close = element("button", { onclick: () => made.close(), "aria-label": "Close" }, "×");
  const made = element(
    "dialog",
    { "aria-label": title },
    element("header", {}, element("h2", {}, title), close),
    ...contents,
  );
  made.onclose = () => made.remove();
  made.onclick = ({ target }) => target instanceof Element && target.closest("a[href^='#']") && made.close();
  document.body.append(made);
  made.showModal();
  return made;
}

const heading = (text: string): HTMLElement => element("h3", {}, text);
const row = (...contents: Node[]): HTMLElement => element("div", { className: "row" }, ...contents);

function download(name: string, bytes: Bytes | undefined): void {
  const href = URL.createObjectURL(new Blob(bytes ? [bytes] : []));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const stemOf = ({ title }: Work): string => title.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "shader";

export async function downloadFiles(work: Work): Promise<void> {
  download(`${stemOf(work)}.zip`, (await quick.ask("archive", {}, work.files)).blobs.get("file"));
}

export interface Sources {
  files(chosen: File[]): void;
  text(text: string): void;
}

export async function openDialog(store: Store, current: Work, take: Sources): Promise<void> {
  const saved = await store.all();
  const chooser = element("input", { type: "file", multiple: true, hidden: true });
  const area = element("textarea", {
    rows: 2,
    placeholder: "Paste a shader of any engine here",
    spellcheck: false,
    "aria-label": "A shader to open",
  });
  const own = saved
    .filter((it) => !it.id.startsWith("lesson:"))
    .map((work) => {
      const remove = element(
        "button",
        { disabled: work.id === current.id, "aria-label": `Delete ${work.title}` },
        "Delete",
      );
      const when = element("small", {}, work.savedAt ? new Date(work.savedAt).toLocaleString() : "not saved");
      const made = row(element("a", { href: `#work=${work.id}` }, work.title), when, remove);
      remove.onclick = () =>
        confirm(`Delete “${work.title}” for good?`) && store.remove(work).then(() => made.remove());
      return made;
    });
  const made = dialog(
    "Open",
    row(
      area,
      element("button", { onclick: () => area.value.trim() && finish(() => take.text(area.value)) }, "Open the text"),
    ),
    row(
      element("button", { onclick: () => chooser.click() }, "Choose files…"),
      element("small", {}, "Or drop a shader with its pictures anywhere on the page. Nothing leaves this machine."),
      chooser,
    ),
    own.length > 0 && element("div", { className: "saved" }, heading("Your work"), ...own),
    heading("Start from nothing"),
    row(...[...ENGINES].map(([name, title]) => element("a", { className: "button", href: `#blank=${name}` }, title))),
    heading("Effects"),
    element(
      "div",
      { className: "effects" },
      ...effects.map(({ name, summary }) =>
        element("a", { href: `#effect=${name}` }, element("b", {}, name), element("small", {}, summary)),
      ),
    ),
  );
  const finish = (act: () => void): void => {
    made.close();
    act();
  };
  chooser.onchange = () => chooser.files?.length && finish(() => take.files([...(chooser.files ?? [])]));
  area.focus();
}

export async function shareDialog(bench: Workbench): Promise<void> {
  const { work, stage } = bench;
  // A lesson's own values are not among the sliders' changes.
  const opened = bench.moment().subject.set.map(([name]) => stage.outline?.parameters.find((it) => it.name === name));
  const values = new Map([
    ...opened.flatMap((it) => (it ? [[it.name, it.value.map(Number)] as const] : [])),
    ...work.values,
  ]);
  const { code, leftOut } = await linkTo({ ...work, values, time: stage.isMoving ? 0 : stage.state.time });
  const address = element("input", {
    type: "text",
    readOnly: true,
    value: new URL(`#link=${code}`, location.href).href,
    "aria-label": "The link",
  });
  const outcome = element("p", { role: "status" });
  const copy = async (): Promise<void> => {
    address.select();
    await navigator.clipboard.writeText(address.value);
  };
  const say = (sentence: string) => () => outcome.replaceChildren(sentence);
  dialog(
    "Share",
    element("p", {}, "The link itself holds the code and the values. Nothing is uploaded."),
    row(
      address,
      element(
        "button",
        { onclick: () => copy().then(say("Copied."), say("It is selected: copy it with the keyboard.")) },
        "Copy",
      ),
    ),
    leftOut.length > 0 &&
      element(
        "p",
        { className: "warning" },
        `Too large for a link, and left out: ${leftOut.join(", ")}. A page, under Download, holds everything.`,
      ),
    outcome,
  );
  address.select();
}

const problemRows = (problems: Problem[]): HTMLElement[] =>
  problems.map(({ severity, message, help }) =>
    element(
      "div",
      { className: `finding ${severity}` },
      element("b", {}, severity),
      element("p", {}, ...prose(message), ...help.map((it) => element("small", {}, ...prose(it)))),
    ),
  );

const downloads = new Lane();

export function downloadDialog(bench: Workbench): void {
  const { work } = bench;
  const outcome = element("div", { role: "status" });
  const job = (waiting: string, make: () => Promise<(Node | string)[]>) => async (): Promise<void> => {
    downloads.cancel();
    outcome.replaceChildren(element("p", {}, waiting));
    try {
      outcome.replaceChildren(...(await make()));
    } catch (error) {
      if (!(error instanceof Cancelled)) outcome.replaceChildren(...problemRows(problemsOf(error)));
    }
  };
  const port = (engine: string, title: string) =>
    job(`Porting to ${title}, and comparing the pictures…`, async () => {
      const { answer, blobs } = await downloads.ask("port", { ...bench.moment(), engine }, work.files);
      download(`${stemOf(work)}-${engine}.zip`, blobs.get("file"));
      const verdict = answer.isProved
        ? "It is proved: it draws the same pictures."
        : "It is not proved, so look at it in the engine.";
      return [
        element("p", { className: answer.isProved ? "clean" : "warning" }, `The port is downloaded. ${verdict}`),
        ...problemRows(answer.problems),
      ];
    });
  const page = job("Making the page…", async () => {
    const moment = bench.moment();
    const start = bench.stage.isMoving || bench.stage.outline?.hasFeedback ? { time: 0, frame: 0 } : {};
    const state = { ...moment.state, ...start, mouse: null };
    download(
      `${stemOf(work)}.html`,
      (await downloads.ask("page", { ...moment, state, title: work.title }, work.files)).blobs.get("file"),
    );
    return [element("p", {}, "The page is downloaded.")];
  });
  const files = (): Promise<void> => downloadFiles(work).catch((error) => outcome.replaceChildren(sentenceOf(error)));
  const made = dialog(
    "Download",
    heading("A port, to drop into a game"),
    row(
      ...[...ENGINES, ["godot@3", "Godot 3"]].map(([engine, title]) =>
        element("button", { onclick: port(engine, title) }, title),
      ),
    ),
    heading("As it is"),
    row(
      element("button", { onclick: page }, "A page that plays it offline"),
      element("button", { onclick: files }, "Its files"),
    ),
    outcome,
  );
  made.addEventListener("close", () => downloads.cancel());
}
