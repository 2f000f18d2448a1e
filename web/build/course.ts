// Makes the lessons out of the manual's pages on the effects. The contributor's guide has the format.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Marked, type Token, type Tokens } from "marked";
import type { Plugin } from "vite";
import type { Exercise, Step } from "../src/steps.ts";
import { filesIn } from "./effects.ts";

const MODULE = "virtual:course";
const EXERCISE = /^<!-- exercise (.*) -->/;
/** The manual's other pages are not part of the site. */
const markdown = new Marked({
  renderer: {
    link({ tokens }) {
      return this.parser.parseInline(tokens);
    },
  },
});

const html = (tokens: Token[]): string => markdown.parser(tokens);
const isCode = (token: Token): token is Tokens.Code => token.type === "code";
const isHeading = (token: Token): token is Tokens.Heading => token.type === "heading";

/** Commands, their pictures and a line of links are for the manual's reader. */
function isForLesson(token: Token): boolean {
  if (token.type === "paragraph") return !token.raw.startsWith("![") && !token.raw.includes("[All effects]");
  return token.type !== "space" && !(isCode(token) && token.lang === "sh");
}

/** Takes what is in the `<details>` of that name out of the tokens. */
function takeDetails(tokens: Token[], name: string): Token[] {
  const start = tokens.findIndex((it) => it.raw.startsWith(`<details><summary>${name}</summary>`));
  const end = tokens.findIndex((it, at) => at > start && it.raw.startsWith("</details>"));
  if (start < 0 || end < 0) throw new Error(`an exercise has no ${name}`);
  return tokens.splice(start, end + 1 - start).slice(1, -1);
}

function exerciseOf([comment, ...tokens]: Token[]): [string, Exercise] {
  const { scene, file, set = {}, also = {}, time = 0 } = JSON.parse(comment.raw.match(EXERCISE)?.[1] ?? "");
  const [hint, solution] = [takeDetails(tokens, "Hint"), takeDetails(tokens, "Answer")];
  const [at, answer] = [tokens.findIndex(isCode), solution.find(isCode)];
  if (at < 0 || !answer) throw new Error(`an exercise on ${scene} lacks its starting lines or its answer`);
  const texts = {
    task: html(tokens.slice(0, at)),
    hint: html(hint),
    solution: html(solution),
    after: html(tokens.slice(at + 1)),
  };
  return [
    scene,
    {
      file,
      set: Object.entries(set),
      also: Object.entries(also),
      time,
      start: (tokens[at] as Tokens.Code).text,
      answer: answer.text,
      ...texts,
    },
  ];
}

function stepsOf(folder: string, name: string): Step[] {
  const [title, ...tokens] = markdown.lexer(readFileSync(join(folder, `${name}.md`), "utf8")).filter(isForLesson);
  const starts = [...tokens.keys()].filter((at) => isHeading(tokens[at]) && tokens[at].raw.startsWith("## "));
  let scene = name;
  return starts.map((start, nth) => {
    const own = [...(nth === 0 ? tokens.slice(0, start) : []), ...tokens.slice(start + 1, starts[nth + 1])];
    const at = own.findIndex((it) => EXERCISE.test(it.raw));
    let exercise = null;
    if (at >= 0) [scene, exercise] = exerciseOf(own.splice(at));
    const heading = (tokens[start] as Tokens.Heading).text.replace(/^\d+\. /, "").replaceAll("`", "");
    return {
      id: `${name}/${heading.toLowerCase().match(/\w+/g)?.join("-")}`,
      chapter: (title as Tokens.Heading).text,
      title: heading,
      text: html(own),
      scene,
      files: scene.includes("/") ? filesIn(join(folder, scene)) : [],
      exercise,
    };
  });
}

export function course(folder: string): Plugin {
  return {
    name: "course",
    resolveId: (id) => (id === MODULE ? `\0${MODULE}` : null),
    load(id) {
      if (id !== `\0${MODULE}`) return null;
      const contents = readFileSync(join(folder, "README.md"), "utf8").split("## The course")[1];
      const pages = [...contents.matchAll(/^\d+\. \[.*?\]\((.*?)\.md\)/gm)];
      return `export default ${JSON.stringify(pages.flatMap((it) => stepsOf(folder, it[1])))};`;
    },
  };
}
