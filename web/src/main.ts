// The page. Its address's fragment says what is open: `work=`, `effect=`, `blank=`, `link=` or `lesson=`.

import "player/player.css";
import "./style.css";
import { element } from "player/dom.js";
import { downloadDialog, downloadFiles, ENGINES, openDialog, shareDialog } from "./dialogs.ts";
import { library, sentenceOf } from "./lane.ts";
import type { Lesson, Progress } from "./lesson.ts";
import { ofLink } from "./link.ts";
import { notices, notify, prose, withdraw } from "./notice.ts";
import { Store } from "./store.ts";
import { ofBlank, ofEffect, ofFiles, ofText, readFiles, textNames, type Work } from "./work.ts";
import { Workbench } from "./workbench.ts";

const FIRST_EFFECT = "lantern";

const store = new Store(showAddress, (work) => attempt(() => downloadFiles(work)));
const bench = new Workbench((work) => {
  store.save(work);
  showAddress(work);
});
const title = element("input", { type: "text", className: "title", "aria-label": "The name of this work" });
const main = element("main", {}, element("p", { className: "loading" }, "Loading…"));
const learn = element("a", { className: "button primary", href: "#lesson=" }, "Learn shaders");

function attempt(act: () => Promise<void>): Promise<void> {
  withdraw("failure");
  return act().catch((error) => notify("failure", ...prose(sentenceOf(error))));
}

const addressOf = ({ id }: Work): string => (id.startsWith("lesson:") ? `#${id.replace(":", "=")}` : `#work=${id}`);

/** So that a reload comes back to it. */
function showAddress(work: Work): void {
  if (work !== bench.work || isRouting || location.hash === addressOf(work)) return;
  history.replaceState(null, "", addressOf(work));
  [shownAt, title.value] = [location.hash, work.title];
}

function layOut(lesson: Lesson | null): void {
  main.className = lesson ? "course" : "";
  const side = element(
    "div",
    { className: "side" },
    ...(lesson?.step.exercise ? [element("h3", {}, "Yours")] : []),
    bench.view,
    lesson?.goal,
    bench.settings,
  );
  bench.code.querySelector(".task")?.remove();
  if (lesson?.step.exercise) bench.code.prepend(lesson.task);
  main.replaceChildren(...(lesson ? [lesson.text] : []), bench.code, side);
  learn.hidden = lesson !== null;
  withdraw("pictures");
}

function open(work: Work, lesson: Lesson | null = null): void {
  layOut(lesson);
  if (lesson) lesson.begin(work);
  else bench.open(work);
  Object.assign(title, { value: work.title, hidden: lesson !== null });
  document.title = `${work.title} · Shadewright`;
}

/** Work that came from outside has no address until it is saved. */
function keep(work: Work): void {
  history.pushState(null, "", addressOf(work));
  [shownAt, isRouting] = [location.hash, false];
  open(work);
  store.save(work);
}

async function progress(): Promise<Progress> {
  const done = (await store.all()).filter((it) => it.isSolved);
  const solved = new Set(done.map((it) => it.id.replace("lesson:", "")));
  return { solved, solve: () => bench.work.isSolved || store.save(Object.assign(bench.work, { isSolved: true })) };
}

async function find(kind: string, name: string): Promise<[Work, Lesson?]> {
  switch (kind) {
    case "effect":
      return [await ofEffect(name)];
    case "blank":
      return [await ofBlank(name, `New ${ENGINES.get(name) ?? name} shader`)];
    case "link":
      return [await ofLink(name)];
    case "lesson": {
      const [{ Lesson, steps }, own] = [await import("./lesson.ts"), await progress()];
      const last = (await store.all()).find((it) => it.id.startsWith("lesson:"));
      const resumed = steps[steps.findIndex((it) => last?.id === `lesson:${it.id}`) + Number(last?.isSolved ?? false)];
      const step = steps.find((it) => it.id === name) ?? resumed ?? steps[0];
      const lesson = await Lesson.of(step, bench, own);
      return [(await store.get(`lesson:${step.id}`)) ?? lesson.freshWork(), lesson];
    }
    case "work": {
      const work = await store.get(name);
      if (!work)
        throw new Error(
          "That address is of work that is saved in another browser, or was deleted. To send work to someone, use Share.",
        );
      return [work];
    }
    case "": {
      const [latest] = await store.all();
      return latest?.id.startsWith("lesson:")
        ? find("lesson", latest.id.replace("lesson:", ""))
        : [latest ?? (await ofEffect(FIRST_EFFECT))];
    }
    default:
      throw new Error("This link is damaged: it does not say what to open.");
  }
}

/** The fragment of what is open, or `null` before anything is. */
let shownAt: string | null = null;
let isRouting = false;

async function route(): Promise<void> {
  const wanted = location.hash;
  const [kind, name = ""] = wanted.slice(1).split("=");
  isRouting = true;
  const found = await find(kind, name).catch(async (error) => {
    notify("failure", ...prose(sentenceOf(error)));
    return shownAt === null ? find("", "") : null;
  });
  if (wanted !== location.hash) return;
  isRouting = false;
  if (found) open(...found);
  if (found?.[1]) found[1].text.focus({ preventScroll: true });
  const isKept = found && (found[0].savedAt > 0 || found[1]);
  shownAt = isKept ? addressOf(found[0]) : found ? wanted : shownAt;
  history.replaceState(null, "", shownAt || location.pathname);
  if (found) scrollTo(0, 0);
}

const take = {
  text: (text: string) => attempt(async () => keep(await ofText(text))),
  files: (chosen: File[]) =>
    attempt(async () => {
      const files = await readFiles(chosen);
      if (textNames(files).length > 0) {
        keep(await ofFiles(files));
        if (!bench.work.entry.endsWith(".toml")) await bench.bindPictures();
      } else if (!bench.addPictures(files)) {
        notify("pictures", `Added ${[...files.keys()].join(", ")}. Name it in the scene or the code to use it.`);
      }
    }),
};

title.oninput = () => {
  store.save(Object.assign(bench.work, { title: title.value || "Untitled" }));
};
// Before the editor, which would take a dropped file for text to insert.
for (const type of ["dragover", "drop"] as const) {
  addEventListener(
    type,
    (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      if (type !== "drop" || event.dataTransfer.files.length === 0) return;
      document.querySelector("dialog")?.close();
      void take.files([...event.dataTransfer.files]);
    },
    true,
  );
}
addEventListener("paste", ({ target, clipboardData }) => {
  if (!clipboardData || (target instanceof Element && target.closest("input, textarea, dialog, .cm-editor"))) return;
  if (clipboardData.files.length > 0) void take.files([...clipboardData.files]);
  else if (clipboardData.getData("text").trim()) void take.text(clipboardData.getData("text"));
});
addEventListener("hashchange", () => attempt(route));

const button = (label: string, act: () => Promise<void> | void): HTMLElement =>
  element("button", { onclick: () => attempt(async () => act()) }, label);
const actions = element(
  "nav",
  { "aria-label": "Actions" },
  learn,
  button("Open", () => openDialog(store, bench.work, take)),
  button("Share", () => shareDialog(bench)),
  button("Download", () => downloadDialog(bench)),
);
document.body.append(element("header", {}, element("h1", {}, "Shadewright"), title, actions), notices, main);

library.then(
  () => attempt(route),
  (error) =>
    main.replaceChildren(
      element(
        "p",
        { className: "loading" },
        `The playground did not load (${sentenceOf(error)}). It needs a browser from 2023 or later, and a connection to this site.`,
      ),
    ),
);
