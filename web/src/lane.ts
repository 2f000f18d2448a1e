// A worker that answers one question at a time, and is replaced when stale work holds it up.

import brotli from "brotli-dec-wasm";
import type { Blobs } from "player/playback.js";
import type { Bytes, Files, Packet, Problem, Questions } from "./protocol.ts";
import libraryAddress from "./library.bin?url";

/** Starting a worker afresh loses its caches, so stale work may finish if it is this quick. */
const PATIENCE_MS = 400;

export const library = fetch(libraryAddress).then(async (response) => {
  const packed = new Uint8Array(await response.arrayBuffer());
  return WebAssembly.compile((await brotli).decompress(packed) as Bytes);
});

export class Cancelled extends Error {}

/** The library's own account of why it could not. */
export class Refusal extends Error {
  readonly problems: Problem[];

  constructor(problems: Problem[]) {
    super(problems.find((it) => it.severity === "error")?.message);
    this.problems = problems;
  }
}

interface Job {
  question: object;
  files: Files;
  resolve(packet: Packet): void;
  reject(error: Error): void;
}

export class Lane {
  private worker: Worker | null = null;
  /** What the worker holds. */
  private files: Files = new Map();
  private waiting: Job[] = [];
  private running: Job | null = null;
  private deadline: ReturnType<typeof setTimeout> | undefined;

  async ask<Kind extends keyof Questions>(
    ask: Kind,
    question: Questions[Kind][0],
    files: Files = this.files,
  ): Promise<{ answer: Questions[Kind][1]; blobs: Blobs }> {
    const { body, blobs } = await new Promise<Packet>((resolve, reject) => {
      this.waiting.push({ question: { ask, ...question }, files, resolve, reject });
      library.then((module) => this.advance(module), reject);
    });
    if (body.panic) throw new Error(`Shadewright could not finish: ${body.panic}`);
    if (body.refusal) throw new Refusal(body.refusal);
    return { answer: body.answer as Questions[Kind][1], blobs };
  }

  /** Every question that is still open fails with `Cancelled`. */
  cancel(): void {
    for (const job of [...this.waiting.splice(0), this.running]) job?.reject(new Cancelled());
    if (this.running) this.deadline ??= setTimeout(() => this.finish(true), PATIENCE_MS);
  }

  private finish(isSpent: boolean): void {
    clearTimeout(this.deadline);
    [this.running, this.deadline] = [null, undefined];
    if (isSpent) {
      this.worker?.terminate();
      this.worker = null;
    }
    library.then((module) => this.advance(module));
  }

  private start(module: WebAssembly.Module): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.postMessage(module);
    worker.onmessage = ({ data }: MessageEvent<Packet>) => {
      if (worker !== this.worker) return;
      this.running?.resolve(data);
      this.finish(data.body.panic !== undefined);
    };
    worker.onerror = () => {
      this.running?.reject(new Error("A part of the playground did not load. Check the connection."));
      this.finish(true);
    };
    this.files = new Map();
    return worker;
  }

  private advance(module: WebAssembly.Module): void {
    const job = this.running ? undefined : this.waiting.shift();
    if (!job) return;
    this.running = job;
    this.worker ??= this.start(module);
    const removed = [...this.files.keys()].filter((name) => !job.files.has(name));
    const files = [...job.files].filter(([name, contents]) => this.files.get(name) !== contents);
    this.files = job.files;
    this.worker.postMessage({ body: { removed, question: job.question }, files });
  }
}

/** For what takes no time: the editor's questions, and reading files. */
export const quick = new Lane();

/** Whatever went wrong, as problems to list. */
export function problemsOf(error: unknown): Problem[] {
  if (error instanceof Refusal) return error.problems;
  return [{ severity: "error", code: "internal", message: sentenceOf(error), help: [], span: null, repair: [] }];
}

export const sentenceOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
