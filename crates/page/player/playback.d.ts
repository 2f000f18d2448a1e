// What `Scene::playback` and `Scene::outline` describe. Names follow the scene's model in Rust.

/** A vector, or a matrix column by column. */
export type Numbers = number[];
export type Direction = "up" | "down";
export type Format = "rgba8unorm" | "rgba16float" | "rgba32float";
export type Dimension = "2d" | "3d" | "cube" | "2d-array";
export type Cull = "none" | "back" | "front";
/** NaN and the infinities are strings. */
export type Constant = number | string;
export type Blobs = Map<string, Uint8Array<ArrayBuffer>>;

export interface Outline {
  about: string | null;
  size: Numbers;
  duration: number | null;
  hasFeedback: boolean;
  follows: Record<"time" | "pointer" | "button" | "keyboard" | "orbit", boolean>;
  parameters: Parameter[];
}

export interface Parameter {
  name: string;
  about: string | null;
  group: string | null;
  kind: "number" | "switch" | "colour" | "choice";
  choices: string[];
  /** Whether the scene or the clock sets it until the user does. */
  isDriven: boolean;
  components: number;
  range: Numbers;
  step: number | null;
  /** What its type can hold, if that is whole numbers. */
  whole: Numbers | null;
  value: Constant[];
}

/** All that one frame depends on, but for the frames before it. */
export interface State {
  time: number;
  delta: number;
  frame: number;
  mouse: Mouse | null;
  orbit: Numbers;
  /** The texels of the keyboard that are lit. */
  keys: number[];
  values: Map<string, Numbers>;
}

export interface Mouse {
  position: Numbers;
  pressedAt: Numbers;
  isHeld: boolean;
  pressedOn: number | null;
}

export interface Playback {
  size: Numbers;
  oversample: number;
  alpha: "keep" | "opaque" | "over";
  isPremultiplied: boolean;
  hasFeedback: boolean;
  /** The way that every surface's rows are stored. */
  rows: Direction;
  /** A program counts its steps if it could take more. */
  maxSteps: number;
  orbit: Numbers;
  mouse: Value | null;
  /** Each with its variable. */
  controls: [string, number][];
  surfaces: { size: "screen" | "picture" | Value; format: Format }[];
  lights: Light[];
  passes: { targets: number[]; clear: Value | null; draws: Draw[] }[];
  programs: Program[];
  scope: Scope;
}

export type Value =
  | Constant[]
  | { variable: number }
  | { list: Value[] }
  | { expression: number; reads: number[]; outputs: (number | null)[] }
  | { adapt: "repeat" | "addAlpha" | "dropAlpha" | "floor"; of: Value; width: number };

/** Some words, and what they hold. */
export interface Slot {
  start: number;
  end: number;
  component: "bool" | "int" | "float";
}

export interface Scope {
  words: number[];
  /** `level` is how often it can change: from 0 for never to 4 for each corner. */
  variables: (Slot & { level: number; definition: Value | null })[];
  builtIns: Record<string, number>;
  /** See `shadewright_emit::javascript`. */
  code: string;
}

export interface Light {
  kind: "ambient" | "directional" | "point";
  colour: Value;
  intensity: Value;
  position: Value;
  range: Value;
  decay: Value | null;
}

/** Matrices to multiply, from the left. */
export type Transform = ("model" | "view" | "projection")[];

export type Term =
  | Constant
  | { read: "clock" | "size" | "region" | "pointer" | "drag" | "eye" | "ambient"; at: number }
  | { surface: number; at: number }
  | { apply: string; to: Term[] }
  | { when: "isPointerPlaced" | "isLit"; pair: Term[] }
  | {
      light: "directional" | "point";
      index: number;
      property: "colour" | "position" | "range" | "decay";
      space: Transform | null;
      usual: number;
      at: number;
    };

export type Formula = { terms: Term[] } | { matrices: Transform[] } | { normalMatrix: true };

export interface Program {
  /** One of WGSL, or the two stages in GLSL. */
  texts: string[];
  topology: "triangles" | "lines" | "points";
  /** The streams and components that follow each vertex's index. */
  attributes: [number, number][];
  hasFlatVaryings: boolean;
  textures: { sampler: number; dimension: Dimension; isFiltered: boolean }[];
  /** They follow the uniforms. */
  tables: number[];
  /** How many of four words follow the header. */
  vectors: number;
  countsSteps: boolean;
}

export type Blits = Record<"resample" | "develop", Program>;

export interface Sampling {
  isLinear: boolean;
  wrap: "clamp-to-edge" | "repeat" | "mirror-repeat";
  rows: Direction;
  mipmaps: "averaged" | "cropped" | "blurred" | null;
  /** No level is made whose longer side would be less. */
  smallest: number;
}

export interface Texture extends Sampling {
  source: { surface: number } | { keyboard: true } | { blob: string; extent: Numbers; format: Format };
}

export interface Equation {
  operation: "add" | "subtract" | "reverse-subtract" | "min" | "max";
  srcFactor: string;
  dstFactor: string;
}

export interface Draw {
  program: number;
  words: number[];
  /** Made in order, over the words. */
  writes: [Slot, Formula | { value: Value }][];
  /** The uniforms that have sliders. */
  tuned: [string, Slot][];
  textures: (Texture | null)[];
  axes: { clip: Direction; fragment: Direction };
  blend: { color: Equation; alpha: Equation } | null;
  depth: { compare: "less" | "less-equal" | "always"; write: boolean } | null;
  cull: Cull;
  tint: Value;
  count: Value;
  when: Value;
  drawn: { sheet: Sheet; ignoresPage: boolean } | null;
  geometry: Cover | Flat | Solid;
}

/** A picture on its texture. */
export interface Sheet {
  /** A size, or a surface. */
  texture: Numbers | number;
  isUp: boolean;
  cell: { size: Numbers; offset: Numbers; kept: Numbers[] } | null;
}

export interface Camera {
  view: Numbers;
  projection: Numbers;
}

/** How an engine takes 2D vertices. */
export interface Space {
  /** For a target of 2x2 pixels. Without one, positions are in clip space. */
  pixelCamera: Camera | null;
  keepsBrightTints: boolean;
  quad: number[];
  feeds: ("position" | "uv" | "colour" | Numbers)[];
}

export type Placement = Record<"position" | "origin" | "rotation" | "scale", Value>;

export interface Cover {
  kind: "cover";
  space: Space;
  isCentred: boolean;
  rows: Direction;
  sheet: Sheet | null;
}

export interface FlatCamera {
  view: Value | null;
  fit: "contain" | "cover" | "width" | "height" | "stretch";
  centre: Value | null;
  zoom: Value;
  rotation: Value;
}

export interface Flat {
  kind: "flat";
  space: Space;
  /** Whether its placement goes into the model matrix. */
  isLocal: boolean;
  camera: FlatCamera | null;
  placement: Placement;
  anchor: Value;
  figure: Sprite | Tiles | Shape;
}

export interface Sprite {
  kind: "sprite";
  sheet: Sheet;
  region: Value | null;
  size: Value | null;
}

export interface Tiles {
  kind: "tiles";
  sheet: Sheet;
  tile: Numbers;
  extent: Numbers;
  /** A blob of each tile's column, row and number. */
  tiles: string;
}

export interface Shape {
  kind: "shape";
  pen: Value | null;
  isClosed: boolean;
  path: { rectangle: Value } | { radii: Value; segments: Value | null } | { points: Value; corners: Value | null };
}

export type SolidCamera = Record<"eye" | "target" | "up" | "fov" | "near" | "far", Value> & { height: Value | null };

export interface Solid {
  kind: "solid";
  vertices: number;
  indices: string;
  streams: (({ constant: Numbers } | { blob: string; components: number }) & { isTinted: boolean })[];
  placement: Placement;
  camera: SolidCamera;
}
