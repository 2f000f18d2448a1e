// Holds written GML against Bscotch's parser, and against the list of GameMaker's names that it ships.
// Usage: node gml.mjs NODE_MODULES FOLDER, where each folder inside FOLDER is one port.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";

const [modules, ports] = process.argv.slice(2);
const home = join(modules, "@bscotch/gml-parser");
const { parser } = await import(pathToFileURL(join(home, "dist/parser.js")));
const specification = readFileSync(join(home, "assets/GmlSpec.xml"), "utf8");

const builtIn = new Set([...specification.matchAll(/<(?:Function|Variable|Constant) Name="(\w+)"/g)].map((it) => it[1]));
const arities = new Map();
for (const [, name, body] of specification.matchAll(/<Function Name="(\w+)"(.*?)<\/Function>/gs)) {
  const parameters = body.match(/<Parameter [^>]*>/g) ?? [];
  const least = parameters.filter((it) => it.includes('Optional="false"')).length;
  arities.set(name, [least, body.includes('Name="..."') ? Infinity : parameters.length]);
}

/** How many arguments the call whose name is at that index has. */
function countArguments(tokens, name) {
  let count = tokens[name + 2].image === ")" ? 0 : 1;
  for (let at = name + 2, depth = 1; depth > 0 && at < tokens.length; at++) {
    const text = tokens[at].image;
    depth += Number("([{".includes(text)) - Number(")]}".includes(text));
    count += Number(depth === 1 && text === ",");
  }
  return count;
}

function* faults(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((it) => it.endsWith(".gml"));
  const assets = readdirSync(folder, { recursive: true }).map((it) => it.split(/[\\/]/).pop());
  const defined = new Set(assets);
  const used = [];
  for (const name of names) {
    const text = readFileSync(join(folder, name), "utf8");
    for (const [, sprite] of text.matchAll(/as the sprite (\w+)/g)) defined.add(sprite);
    const { lexed, errors } = parser.parse(text);
    for (const error of [...lexed.errors, ...errors]) yield `${name}: ${error.message.split("\n")[0]}`;
    const tokens = lexed.tokens;
    for (const [at, { image, tokenType, startLine }] of tokens.entries()) {
      const [before, after] = [tokens[at - 1]?.image, tokens[at + 1]?.image];
      const place = `${name}:${startLine}: ${image}`;
      if (tokenType.name !== "Identifier" || before === ".") continue;
      const isField = after === ":" && "{,".includes(before);
      if (isField) continue;
      if (after === "=" || before === "function" || image.startsWith("_")) {
        if (builtIn.has(image)) yield `${place} is GameMaker's own`;
        defined.add(image);
      } else if (after === "(" && arities.has(image)) {
        const [[least, most], count] = [arities.get(image), countArguments(tokens, at)];
        if (count < least || count > most) yield `${place} does not take ${count} arguments`;
      } else {
        used.push([image, place]);
      }
    }
  }
  for (const [name, place] of used) {
    if (!builtIn.has(name) && !defined.has(name)) yield `${place} is not defined`;
  }
}

for (const port of readdirSync(ports)) {
  for (const fault of faults(join(ports, port))) {
    process.stderr.write(`${port}/${fault}\n`);
    process.exitCode = 1;
  }
}
