// What the library can be asked, as in `crates/browser/src/request.rs`. Places count UTF-16 units.

import type { Blits, Blobs, Numbers, Outline, Playback, State } from "player/playback.js";

export type Bytes = Uint8Array<ArrayBuffer>;
/** It is replaced and never changed, so a request can keep one. */
export type Files = ReadonlyMap<string, string | Bytes>;
export type Language = "glsl" | "wgsl";

export interface Span {
  file: string;
  from: number;
  to: number;
}

export interface Problem {
  severity: "error" | "warning" | "note";
  code: string;
  message: string;
  help: string[];
  span: Span | null;
  repair: { span: Span; text: string }[];
}

/** What is opened, and how. */
export interface Subject {
  entry: string;
  textures: [string, string][];
  image: string | null;
  set: [string, string][];
  isPhone: boolean;
  size: Numbers | null;
}

export interface Opened {
  outline: Outline;
  problems: Problem[];
  engine: string | null;
  /** Each with what it reads. */
  samplers: [string, string | null][];
  playback?: Playback;
  /** All that the playback needs. Only those that the GPU lacks come with it. */
  blobs?: string[];
}

export interface LineValue {
  end: number;
  brief: string;
  exact: string;
}

export interface Moment {
  subject: Subject;
  state: Omit<State, "values"> & { edits: [string, string][] };
}

export function momentOf(subject: Subject, { values, ...state }: State): Moment {
  return { subject, state: { ...state, edits: [...values].map(([name, numbers]) => [name, numbers.join()]) } };
}

/** Each question, with its answer. */
export interface Questions {
  texts: [object, [string, string][]];
  inputs: [object, { inputs: { entry: string; unsupported: string | null }[]; problems: Problem[] }];
  archive: [object, null];
  errors: [{ file: string }, Problem[]];
  complete: [
    { file: string; at: number },
    { from: number; items: { label: string; type: string; detail: string; about: string }[] },
  ];
  hover: [{ file: string; at: number }, { from: number; to: number; code: string; about: string } | null];
  blits: [{ language: Language }, Blits];
  open: [{ subject: Subject; gpu: { language: Language; budget: number; has: string[] } | null }, Opened];
  trial: [Moment & { maxSteps: number }, boolean];
  render: [Moment, { size: Numbers }];
  trace: [Moment & { file: string; pixel: Numbers }, { colour: Numbers; lines: LineValue[]; remark: string }];
  show: [Moment & { file: string; line: number }, { size: Numbers; expression: string; key: string }];
  check: [Moment, Problem[]];
  port: [Moment & { engine: string }, { isProved: boolean; problems: Problem[] }];
  page: [Moment & { title: string }, null];
}

export interface Packet {
  body: { answer?: unknown; refusal?: Problem[]; panic?: string };
  blobs: Blobs;
}
