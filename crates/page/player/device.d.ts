// What the painter asks of WebGL 2 or WebGPU. Row 0 of a texture is row 0 of its bytes in both.

import type { Cull, Dimension, Direction, Draw, Format, Numbers, Program, Sampling } from "./playback.js";

export interface Resource {
  free(): void;
}

export interface TextureShape {
  dimension: Dimension;
  /** Width, height and layers. */
  extent: Numbers;
  levels: number;
  format: Format;
}

export type DeviceTexture = Resource & TextureShape;

export interface DeviceDraw extends Pick<Draw, "blend" | "depth"> {
  program: Resource;
  geometry: Resource;
  /** The header, the uniforms and the tables. */
  block: Uint32Array<ArrayBuffer>;
  /** In the order of the program's. */
  textures: [DeviceTexture, Sampling][];
  cull: Cull;
}

export interface DevicePass {
  /** With none, it draws on the canvas. */
  targets: DeviceTexture[];
  /** The way that their rows run in the picture. */
  rows: Direction;
  clear: Numbers | null;
  draws: DeviceDraw[];
}

export interface Device {
  name: string;
  language: "glsl" | "wgsl";
  isSoftware: boolean;
  canvas: HTMLCanvasElement;
  canvasRows: Direction;
  /** Settles when the browser takes the device away. */
  lost: Promise<void>;
  /** It starts transparent black. */
  texture(shape: TextureShape): DeviceTexture;
  write(texture: DeviceTexture, texels: Uint8Array<ArrayBuffer>): void;
  /** Fills a level from a 2D texture that has its layers below each other. */
  copy(strip: DeviceTexture, texture: DeviceTexture, level: number, extent: Numbers): void;
  program(program: Program): Promise<Resource>;
  /** Points have no indices: their vertices are in drawing order. */
  geometry(program: Program, vertices: Uint32Array<ArrayBuffer>, indices: Uint32Array<ArrayBuffer> | null): Resource;
  pass(pass: DevicePass): void;
  /** Waits for all that was asked, and fails if the device could not do it. */
  finish(): Promise<void>;
}
