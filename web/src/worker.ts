// Runs the library. The first message is its module, and each later one is a request.

import type { Bytes, Packet } from "./protocol.ts";

interface Library {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  run(): void;
  answer(): number;
}

let library: Library;

const SAMPLES = import.meta.glob<string>("../../crates/scene/samples/*.png", {
  query: "?url",
  import: "default",
  eager: true,
});

class Unreachable extends Error {}

/** The library cannot wait for a promise, and a worker may block. The second request is the cache's. */
function sample(name: number, nameLength: number, to: number, room: number): number {
  const bytesAt = (at: number, length: number): Bytes => new Uint8Array(library.memory.buffer, at >>> 0, length);
  const [own, request] = [new TextDecoder().decode(bytesAt(name, nameLength)), new XMLHttpRequest()];
  request.open("GET", SAMPLES[`../../crates/scene/samples/${own}.png`], false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    // Its status is then 0.
  }
  if (request.status !== 200)
    throw new Unreachable(`the built-in picture \`${own}\` did not load. Check the connection`);
  if (room >= request.response.byteLength) bytesAt(to, room).set(new Uint8Array(request.response));
  return request.response.byteLength;
}

function write(body: object, files: [string, string | Bytes][]): void {
  const encoder = new TextEncoder();
  const blobs = files.map(([, it]) => (typeof it === "string" ? encoder.encode(it) : it));
  const json = encoder.encode(JSON.stringify([body, files.map(([name], at) => [name, blobs[at].length])]));
  const parts = [new Uint8Array(Uint32Array.of(json.length).buffer), json, ...blobs];
  let at = library.reserve(parts.reduce((sum, it) => sum + it.length, 0)) >>> 0;
  for (const part of parts) {
    new Uint8Array(library.memory.buffer).set(part, at);
    at += part.length;
  }
}

function read(): Packet {
  const { buffer } = library.memory;
  let at = library.answer() >>> 0;
  const take = (length: number): Bytes => {
    at += length;
    return new Uint8Array(buffer.slice(at - length, at));
  };
  const [body, lengths] = JSON.parse(new TextDecoder().decode(take(new Uint32Array(take(4).buffer)[0])));
  return { body, blobs: new Map(lengths.map(([name, length]: [string, number]) => [name, take(length)])) };
}

function answer(body: object, files: [string, string | Bytes][]): Packet {
  try {
    write(body, files);
    library.run();
    return read();
  } catch (error) {
    // A panic leaves its message, but running out of memory or of stack does not.
    const left = error instanceof Unreachable ? error.message : library.answer() !== 0 && read().body.panic;
    return { body: { panic: left || `it needs more memory than a browser gives (${error})` }, blobs: new Map() };
  }
}

let started: Promise<void>;

self.onmessage = async ({ data }) => {
  if (data instanceof WebAssembly.Module) {
    started = WebAssembly.instantiate(data, { host: { sample } }).then((it) => {
      library = it.exports as unknown as Library;
    });
    return;
  }
  const packet = await started
    .then(() => answer(data.body, data.files))
    .catch((error): Packet => ({ body: { panic: String(error) }, blobs: new Map() }));
  self.postMessage(packet, { transfer: [...packet.blobs.values()].map((it) => it.buffer) });
};
