// Draws a playback's frames on a device.

import { framesOf } from "./frame.js";
import { Pool, stripShape, Textures } from "./textures.js";

/** @import { Blits, Blobs, Direction, Draw, Numbers, Playback, Program, Sampling, State } from "./playback.js" */
/** @import { Device, DeviceTexture, Resource } from "./device.js" */
/** @import { Frame, Mesh } from "./frame.js" */
/** @typedef {{ playback: Playback, blobs: Blobs, programs: Resource[], maxSteps: number, frameAt: (state: State) => Frame }} Loaded */

const HEADER_WORDS = 16;
/** How many frames of feedback are replayed before the page has a turn. */
const REPLAYED_AT_ONCE = 4;
/** @type {Sampling} */
const UNFILTERED = { isLinear: false, wrap: "clamp-to-edge", rows: "down", mipmaps: null, smallest: 1 };
/** @type {Mesh} */
const COVERING_TRIANGLE = { vertices: 3, streams: [], indices: [0, 1, 2] };

/** Laid out as `shadewright_emit::Header`, the uniforms and the tables.
 * @type {(program: Program, words: Uint32Array, size: Numbers, rows: Direction, axes: Draw["axes"], maxSteps: number) => Uint32Array<ArrayBuffer>} */
function blockOf(program, words, [width, height], rows, axes, maxSteps) {
  const block = new Uint32Array(HEADER_WORDS + 4 * program.vectors);
  const [clip, fragment] = [axes.clip === rows ? -1 : 1, axes.fragment === rows ? 1 : -1];
  new Float32Array(block.buffer).set([1, clip, 0, 0, 0, fragment < 0 ? height : 0, 2 / width, 2 / height, fragment]);
  block[9] = Math.min(maxSteps, 2 ** 31 - 1);
  block.set(words, HEADER_WORDS);
  block.set(program.tables, HEADER_WORDS + words.length);
  return block;
}

/** Each vertex is its index and then the components that are read. @type {(device: Device, program: Program, mesh: Mesh) => Resource} */
function geometryOf(device, program, mesh) {
  const isPoints = program.topology === "points";
  const [count, stride] = [
    isPoints ? mesh.indices.length : mesh.vertices,
    4 * Math.ceil((1 + program.attributes.length) / 4),
  ];
  const words = new Uint32Array(count * stride);
  const floats = new Float32Array(words.buffer);
  for (let at = 0; at < count; at++) words[at * stride] = isPoints ? mesh.indices[at] : at;
  for (const [nth, [stream, component]] of program.attributes.entries()) {
    const { values, components, tint } = mesh.streams[stream];
    const [isGiven, factor] = [component < (components || values.length), tint?.[component] ?? 1];
    for (let at = 0; at < words.length; at += stride) {
      floats[at + 1 + nth] = isGiven ? values[words[at] * components + component] * factor : Number(component === 3);
    }
  }
  return device.geometry(program, words, isPoints ? null : Uint32Array.from(mesh.indices));
}

export class Painter {
  /** By their text. @type {Pool<string, { ready: Promise<Resource>, free(): void }>} */
  programs = new Pool();
  /** @type {Pool<Mesh, Resource>} */
  meshes = new Pool();
  /** @type {Pool<string, DeviceTexture>} */
  surfaces = new Pool();
  /** @type {Partial<Record<keyof Blits, Resource>>} */
  own = {};
  /** @type {Loaded | null} */
  loaded = null;
  /** The frame that the surfaces hold. @type {number | null} */
  held = null;
  /** What that was drawn with, if it has been shown. */
  shown = "";

  /** @param {Device} device @param {Blits} blits */
  constructor(device, blits) {
    this.device = device;
    this.blits = blits;
    this.cover = geometryOf(device, blits.resample, COVERING_TRIANGLE);
    this.textures = new Textures(device, (source, job, target) =>
      this.blit("resample", source, job, [target], target.extent),
    );
  }

  /** @param {Playback} playback @param {Blobs} blobs @param {number} maxSteps */
  async load(playback, blobs, maxSteps = playback.maxSteps) {
    this.loaded = null;
    const compiled = [this.blits.resample, this.blits.develop, ...playback.programs].map((program) =>
      this.programs.get(JSON.stringify(program), () => {
        const ready = this.device.program(program);
        return {
          ready,
          free: () =>
            void ready.then(
              (it) => it.free(),
              () => {},
            ),
        };
      }),
    );
    this.programs.sweep();
    const [resample, develop, ...programs] = await Promise.all(compiled.map((it) => it.ready));
    this.own = { resample, develop };
    this.loaded = { playback, blobs, programs, maxSteps, frameAt: framesOf(playback, blobs) };
    [this.held, this.shown] = [null, ""];
  }

  /** With feedback, the frames before it are drawn first, for as long as it is wanted. @param {State} state */
  async paint(state, isWanted = () => true) {
    const { loaded, held } = this;
    const key = JSON.stringify([state, [...state.values]]);
    // Feedback would take another step.
    if (!loaded || key === this.shown) return;
    this.shown = "";
    if (loaded.playback.hasFeedback) {
      const first = held !== null && held <= state.frame && state.frame > 0 ? held + 1 : 0;
      if (first === 0) this.surfaces.sweep();
      for (let frame = first; frame < state.frame; frame++) {
        this.draw(loaded, { ...state, frame, time: frame * state.delta });
        if ((frame - first) % REPLAYED_AT_ONCE === REPLAYED_AT_ONCE - 1) {
          await this.device.finish();
          if (!isWanted()) return;
        }
      }
    }
    this.develop(loaded.playback, this.draw(loaded, state));
    this.shown = key;
    await this.device.finish();
  }

  /** Gives the screen. @param {Loaded} loaded @param {State} state */
  draw({ playback, blobs, programs, maxSteps, frameAt }, state) {
    const [{ device, textures }, { rows }, { sizes, passes }] = [this, playback, frameAt(state)];
    const surfaces = playback.surfaces.map(({ format }, id) =>
      this.surfaces.get([id, format, sizes[id]].join(), () => device.texture(stripShape(sizes[id], format))),
    );
    for (const { targets, clear, batches } of passes) {
      textures.current.clear();
      const draws = batches
        .filter((it) => it.mesh.indices.length > 0)
        .map(({ draw, words, mesh, cull }) => {
          const program = playback.programs[draw.program];
          return {
            program: programs[draw.program],
            geometry: this.meshes.get(mesh, () => geometryOf(device, program, mesh)),
            block: blockOf(program, words, sizes[targets[0]], rows, draw.axes, maxSteps),
            textures: program.textures.map(({ sampler, dimension }) => {
              const texture = draw.textures[sampler];
              if (!texture) throw new Error("a sampler has no picture");
              const ready = textures.of(texture, dimension, { surfaces, targets, rows, blobs, keys: state.keys });
              return /** @type {[DeviceTexture, Sampling]} */ ([ready, texture]);
            }),
            blend: draw.blend,
            depth: draw.depth,
            cull: program.topology === "triangles" ? cull : "none",
          };
        });
      device.pass({ targets: targets.map((id) => surfaces[id]), rows, clear, draws });
    }
    for (const pool of [this.surfaces, this.meshes, textures.pool]) pool.sweep();
    this.held = state.frame;
    return surfaces[0];
  }

  /** @param {Playback} playback @param {DeviceTexture} screen */
  develop({ size, oversample, rows, alpha, isPremultiplied }, screen) {
    const { canvas, canvasRows } = this.device;
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    const ups = [canvasRows === "up", rows === "up", 0, 0];
    const job = [size[1], oversample, 0, 0, ...ups, alpha === "opaque", alpha === "over", isPremultiplied];
    this.blit("develop", screen, job.map(Number), [], size);
  }

  /** @param {keyof Blits} name @param {DeviceTexture} source @param {Numbers} job @param {DeviceTexture[]} targets @param {Numbers} size */
  blit(name, source, job, targets, size) {
    const [program, floats] = [this.own[name], new Float32Array(12)];
    if (!program) return;
    floats.set(job);
    const block = blockOf(
      this.blits[name],
      new Uint32Array(floats.buffer),
      size,
      "down",
      { clip: "down", fragment: "down" },
      Infinity,
    );
    this.device.pass({
      targets,
      rows: "down",
      clear: null,
      draws: [
        {
          program,
          geometry: this.cover,
          block,
          textures: [[source, UNFILTERED]],
          blend: null,
          depth: null,
          cull: "none",
        },
      ],
    });
  }
}
