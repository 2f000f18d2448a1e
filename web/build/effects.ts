// Makes a module of each built-in effect and blank start, so that only the one that is opened is fetched.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";

const [LIST, FOLDER] = ["virtual:effects", "virtual:folder/"];

const namesIn = (folder: string): string[] =>
  readdirSync(folder)
    .filter((name) => !name.startsWith("."))
    .sort();

/** Each file's name, and its bytes in base64. */
export const filesIn = (folder: string): [string, string][] =>
  namesIn(folder).map((name) => [name, readFileSync(join(folder, name), "base64")]);

export function effects(crate: string): Plugin {
  const list = (kind: string): string => {
    const entries = namesIn(join(crate, kind)).map((name) => {
      const summary = readFileSync(join(crate, kind, name, "scene.toml"), "utf8").match(/^about = "(.*)"/m)?.[1];
      return `{ ...${JSON.stringify({ name, summary })}, load: () => import("${FOLDER}${kind}/${name}") }`;
    });
    return `export const ${kind} = [${entries}];`;
  };
  return {
    name: "effects",
    resolveId: (id) => (id === LIST || id.startsWith(FOLDER) ? `\0${id}` : null),
    load(id) {
      if (id === `\0${LIST}`) return list("effects") + list("blank");
      if (!id.startsWith(`\0${FOLDER}`)) return null;
      return `export default ${JSON.stringify(filesIn(join(crate, id.slice(1 + FOLDER.length))))};`;
    },
  };
}
