// What the user is working on, and where new work comes from.

import { blank, effects, type Folder } from "virtual:effects";
import type { Blobs, Numbers } from "player/playback.js";
import { quick } from "./lane.ts";
import type { Bytes, Files } from "./protocol.ts";

export const SCENE_FILE = "scene.toml";
const MOST_BYTES = 32 << 20;

/** The playground's saved format 1. */
export interface Work {
  format: 1;
  id: string;
  title: string;
  /** When it was last saved, which also tells whether another tab has saved it since. 0 until then. */
  savedAt: number;
  /** Code is text, with `\n` between its lines. */
  files: Files;
  /** The built-in effect that it began as, whose art a link need not carry. */
  effect: string | null;
  entry: string;
  /** The file in the editor. */
  file: string;
  image: string | null;
  textures: [string, string][];
  values: Map<string, Numbers>;
  time: number;
  isPhone: boolean;
  /** For a lesson, whether it has ever matched its goal. */
  isSolved?: boolean;
}

export const isPicture = (name: string): boolean => /\.(png|jpe?g|gif|bmp|tga|webp|exr|hdr)$/i.test(name);
export const textNames = (files: Files): string[] =>
  [...files.keys()].filter((name) => typeof files.get(name) === "string");
export const textOf = (files: Files, name: string): string => {
  const contents = files.get(name);
  return typeof contents === "string" ? contents : "";
};
export const withUnixLines = (text: string): string => text.replace(/\r\n?/g, "\n");
export const freshId = (): string => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

export function newWork(title: string, files: Files, entry = SCENE_FILE): Work {
  const texts = textNames(files);
  const own = texts.find((name) => entry === name || entry.startsWith(`${name}:`));
  const fragment = texts.find((name) => !/\.(toml|vsh|vert|vs)$/i.test(name));
  const file = (own === SCENE_FILE ? fragment : own) ?? texts[0];
  const unset = { image: null, textures: [], values: new Map(), time: 0, isPhone: false };
  return { format: 1, id: freshId(), title, savedAt: 0, files, effect: null, entry, file, ...unset };
}

/** With the code among them as text. */
export async function decoded(blobs: Blobs): Promise<Files> {
  const { answer } = await quick.ask("texts", {}, blobs);
  return new Map<string, string | Bytes>([
    ...blobs,
    ...answer.map(([name, text]) => [name, withUnixLines(text)] as const),
  ]);
}

export const fromBase64 = (text: string): Bytes => Uint8Array.from(atob(text), (it) => it.charCodeAt(0));
export const unpacked = (files: [string, string][]): Promise<Files> =>
  decoded(new Map(files.map(([name, text]) => [name, fromBase64(text)])));

async function filesOf(folders: Folder[], name: string, kind: string): Promise<Files> {
  const folder = folders.find((it) => it.name === name);
  if (!folder) throw new Error(`There is no ${kind} \`${name}\`. They are listed under Open.`);
  return unpacked((await folder.load()).default);
}

export const effectFiles = (name: string): Promise<Files> => filesOf(effects, name, "built-in effect");

export async function ofEffect(name: string): Promise<Work> {
  return { ...newWork(name, await effectFiles(name)), effect: name };
}

export async function ofBlank(engine: string, title: string): Promise<Work> {
  return newWork(title, await filesOf(blank, engine, "engine"));
}

export function checkSize(name: string, bytes: number): void {
  if (bytes > MOST_BYTES)
    throw new Error(
      `${name} has ${Math.ceil(bytes / 2 ** 20)} MB, and the playground takes ${MOST_BYTES >> 20} MB. Nothing was changed.`,
    );
}

export async function readFiles(chosen: File[]): Promise<Files> {
  const blobs: Blobs = new Map();
  checkSize(
    chosen.length > 1 ? "That set of files" : chosen[0].name,
    chosen.reduce((sum, it) => sum + it.size, 0),
  );
  for (const file of chosen) {
    const bytes = await file.arrayBuffer().catch(() => {
      throw new Error(`${file.name} cannot be read. If it is a folder, open it and drop its files.`);
    });
    blobs.set(file.name, new Uint8Array(bytes));
  }
  return decoded(blobs);
}

/** What can be drawn of some files: a scene first, and then each shader. */
export async function entriesOf(files: Files): Promise<string[]> {
  const scenes = textNames(files).filter((name) => name.toLowerCase().endsWith(".toml"));
  const { inputs } = (await quick.ask("inputs", {}, files)).answer;
  const shaders = inputs.filter((it) => !it.unsupported).map((it) => it.entry.replace(/^\.\//, ""));
  return [...new Set([...scenes, ...shaders])];
}

export async function ofFiles(files: Files): Promise<Work> {
  // Opening what cannot be drawn says why not.
  const [entry = textNames(files)[0]] = await entriesOf(files);
  return newWork(entry, files, entry);
}

/** The engine is recognised from the text. A script or an export has the extension that its reader needs. */
export async function ofText(text: string): Promise<Work> {
  const [bytes, usual] = [new TextEncoder().encode(text), "shader.glsl"];
  checkSize("That text", bytes.length);
  const others = { "shader.json": /^\s*[[{]/, "shader.js": /\bfragmentShader\b/, "shader.lua": /\bnewShader\b/ };
  for (const [name, sign] of Object.entries(others)) {
    const files = sign.test(text) && (await decoded(new Map([[name, bytes]])));
    if (files && (await entriesOf(files)).length > 0) return ofFiles(files);
  }
  return newWork("Pasted shader", await decoded(new Map([[usual, bytes]])), usual);
}
