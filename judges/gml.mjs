// Holds written GML against Bscotch's parser, and against the list of GameMaker's names that it ships,
// and each package against Bscotch's schemas of .yy files and its own manifest.
// Usage: node gml.mjs NODE_MODULES FOLDER, where each folder inside FOLDER is one port.

import { createHash } from "node:crypto";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";

const [modules, ports] = process.argv.slice(2);
const home = join(modules, "@bscotch/gml-parser");
const { parser } = await import(pathToFileURL(join(home, "dist/parser.js")));
const { Yy } = await import(pathToFileURL(join(modules, "@bscotch/yy/dist/index.js")));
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

/** The files of a zip that is not compressed. */
function unzipped(bytes) {
  const files = new Map();
  for (let at = 0; bytes.readUInt32LE(at) === 0x04034b50; ) {
    const [size, name, extra] = [bytes.readUInt32LE(at + 18), bytes.readUInt16LE(at + 26), bytes.readUInt16LE(at + 28)];
    const start = at + 30 + name + extra;
    files.set(bytes.toString("utf8", at + 30, at + 30 + name), bytes.subarray(start, start + size));
    at = start + size;
  }
  return files;
}

/** Adds the names of the package's assets to `defined`. */
function* packageFaults(files, folder, defined) {
  const manifest = files.get("yymanifest.xml").toString();
  for (const [name, bytes] of files) {
    const entry = `"${createHash("md5").update(bytes).digest("hex").toUpperCase()}">${name.replaceAll("/", "\\")}<`;
    if (name !== "yymanifest.xml" && !manifest.includes(entry)) yield `${name} is not as the manifest says`;
    if (/\.(gml|fsh|vsh)$/.test(name) && !bytes.equals(readFileSync(join(folder, name)))) yield `${name} is not the loose one`;
  }
  const { package_id: id } = JSON.parse(files.get("metadata.json"));
  const project = Yy.parse(files.get(`${id}.yyp`).toString(), "project");
  for (const { name, path } of project.resources.map((it) => it.id)) {
    try {
      const asset = Yy.parse(files.get(path).toString(), path.split("/")[0]);
      const layers = (frame) => asset.layers.map((layer) => `layers/${frame.name}/${layer.name}.png`);
      const parts = {
        GMShader: () => [`${name}.fsh`, `${name}.vsh`],
        GMScript: () => [`${name}.gml`],
        GMObject: () => asset.eventList.map((it) => `${{ 0: "Create", 8: "Draw", 12: "CleanUp" }[it.eventType]}_0.gml`),
        GMSprite: () => asset.frames.flatMap((frame) => [`${frame.name}.png`, ...layers(frame)]),
      }[asset.resourceType]();
      if (asset.name !== name) yield `${path} has another name`;
      if (!project.Folders.some((it) => it.folderPath === asset.parent.path)) yield `${path} is in no folder`;
      if (!parts.every((it) => files.has(path.replace(/[^/]*$/, it)))) yield `${path} lacks a file`;
      defined.add(name);
    } catch (error) {
      yield `${path}: ${error.message}`;
    }
  }
}

function* faults(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((it) => it.endsWith(".gml"));
  const assets = readdirSync(folder, { recursive: true }).map((it) => it.split(/[\\/]/).pop());
  const defined = new Set(assets);
  const used = [];
  for (const name of readdirSync(folder).filter((it) => it.endsWith(".yymps"))) {
    yield* packageFaults(unzipped(readFileSync(join(folder, name))), folder, defined);
  }
  for (const name of names) {
    const text = readFileSync(join(folder, name), "utf8");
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
