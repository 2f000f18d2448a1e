// Work in a link's fragment: JSON, deflated with a checksum, in base64url.

import type { Numbers } from "player/playback.js";
import type { Bytes, Files } from "./protocol.ts";
import { effectFiles, fromBase64, newWork, withUnixLines, type Work } from "./work.ts";

/** Of pictures and meshes of the user's own. Chat programs cut long links. */
const MOST_CARRIED = 100_000;
const MOST_INFLATED = 4 << 20;

/** Link format 1. */
interface Link extends Pick<Work, "format" | "title" | "effect" | "entry" | "image" | "textures" | "time" | "isPhone"> {
  texts: [string, string][];
  /** In base64. */
  carried: [string, string][];
  /** The effect's files that are as they were. */
  borrowed: string[];
  values: [string, Numbers][];
}

const toBase64 = (bytes: Bytes): string => btoa(Array.from(bytes, (it) => String.fromCharCode(it)).join(""));

export async function linkTo(work: Work): Promise<{ code: string; leftOut: string[] }> {
  const { format, title, effect, entry, time, isPhone } = work;
  const original: Files = effect ? await effectFiles(effect) : new Map();
  const link: Link = {
    format,
    title,
    effect,
    entry,
    time,
    isPhone,
    image: null,
    textures: [],
    texts: [],
    carried: [],
    borrowed: [],
    values: [...work.values],
  };
  const leftOut: string[] = [];
  let room = MOST_CARRIED;
  for (const [name, contents] of work.files) {
    const own = original.get(name);
    if (typeof contents === "string") link.texts.push([name, contents]);
    else if (own?.length === contents.length && contents.every((byte, at) => byte === own[at]))
      link.borrowed.push(name);
    else if (contents.length > room) leftOut.push(name);
    else {
      room -= contents.length;
      link.carried.push([name, toBase64(contents)]);
    }
  }
  link.borrowed.push(...leftOut.filter((name) => original.has(name)));
  link.image = work.image && !leftOut.includes(work.image) ? work.image : null;
  link.textures = work.textures.filter(([, name]) => !leftOut.includes(name));
  const json = new Blob([JSON.stringify(link)]);
  if (json.size > MOST_INFLATED) throw new Error("This is too much text for a link. Download its files instead.");
  const deflated = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  return {
    code: toBase64(new Uint8Array(deflated)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""),
    leftOut,
  };
}

async function inflated(code: string): Promise<Link> {
  let length = 0;
  const limit = new TransformStream<Bytes, Bytes>({
    transform(chunk, output) {
      length += chunk.length;
      if (length > MOST_INFLATED) throw new RangeError();
      output.enqueue(chunk);
    },
  });
  const bytes = fromBase64(code.replaceAll("-", "+").replaceAll("_", "/"));
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
  ).json();
}

/** Anyone can write a link, so nothing about it is taken for granted. */
function isWellFormed(link: Link): boolean {
  const isText = (it: unknown): boolean => typeof it === "string" && !/\p{Surrogate}/u.test(it);
  const isNumber = (it: unknown): boolean => typeof it === "number" && Number.isFinite(Math.fround(it));
  const isList = (it: unknown, test: (item: unknown) => boolean): boolean => Array.isArray(it) && it.every(test);
  const isTable = (it: unknown, test: (item: unknown) => boolean): boolean =>
    isList(it, (row) => Array.isArray(row) && row.length === 2 && isText(row[0]) && test(row[1]));
  return (
    [link.title, link.entry, link.effect ?? "", link.image ?? ""].every(isText) &&
    [link.texts, link.carried, link.textures].every((it) => isTable(it, isText)) &&
    isTable(link.values, (it) => isList(it, isNumber)) &&
    isList(link.borrowed, isText) &&
    isNumber(link.time) &&
    Math.abs(link.time) < 1e7 &&
    typeof link.isPhone === "boolean" &&
    link.texts.length > 0 &&
    // A name with a folder in it could lead out of a downloaded archive.
    [...link.texts, ...link.carried].every(([name]) => /^(?!\.\.?$)[^/\\]+$/.test(name)) &&
    link.carried.every(([, text]) => text.length % 4 === 0 && /^[a-z0-9+/]*={0,2}$/i.test(text))
  );
}

/** It is new work, whatever was open. */
export async function ofLink(code: string): Promise<Work> {
  const link = await inflated(code).catch(() => null);
  if (link && link.format > 1) throw new Error("This link was made by a later playground than this one.");
  if (link?.format !== 1 || !isWellFormed(link))
    throw new Error(
      "This link is damaged. It may have been cut short, so ask for it again. Your own work is untouched.",
    );
  const original: Files = link.effect ? await effectFiles(link.effect) : new Map();
  const files = new Map<string, string | Bytes>([
    ...[...original].filter(([name]) => link.borrowed.includes(name)),
    ...link.carried.map(([name, text]) => [name, fromBase64(text)] as const),
    ...link.texts.map(([name, text]) => [name, withUnixLines(text)] as const),
  ]);
  const { effect, image, textures, time, isPhone } = link;
  return {
    ...newWork(link.title, files, link.entry),
    effect,
    image,
    textures,
    time,
    isPhone,
    values: new Map(link.values),
  };
}
