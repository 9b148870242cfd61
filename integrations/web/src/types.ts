// What the calls take and give. Axes are Web Audio's and three.js's: x right, y up, and -z ahead.
// Lengths are in the world's units, which are metres unless `unitsPerMetre` says otherwise.
import type { Material, Mesh } from "./geometry.ts";

export interface Vector {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}
export interface Quaternion extends Vector {
  readonly w: number;
}
export type VectorLike = Vector | ArrayLike<number>;
export type QuaternionLike = Quaternion | ArrayLike<number>;
/** A number for each octave from 63 Hz to 8 kHz, or one for all eight. */
export type Bands = number | ArrayLike<number>;
/** A material, or the name of one of `World.materialPresets`, such as "brick". */
export type MaterialLike = Material | string;

/** What may change between any two updates. */
export interface Settings {
  /** No rays or routes beyond this distance. Default 500 m. */
  occlusionMaxDistance?: number;
  /** Beyond this distance, a source's rays take turns. Default 10 m. */
  occlusionMaxSyncDistance?: number;
  /** The longest route. Default 500 m. */
  pathMaxLength?: number;
  /** Seconds. Default 0.1. */
  smoothingTime?: number;
  /** Scales the decibels lost at a corner, 0 to 4. Default 1. */
  diffractionStrength?: number;
  /** Default true. */
  airAbsorption?: boolean;
  /** How many of the loudest sources have echoes. Default 32. */
  echoSources?: number;
  /**
   * Routes find openings of 3.5 voxels or more. Changing it maps the level again. Default 0.2 m.
   */
  voxelSize?: number;
  /** Megabytes for the maps of the level. Past it, far parts get larger voxels. Default 256. */
  memoryBudget?: number;
}

export interface WorldOptions extends Settings {
  /** Default 1; 100 for centimetres. */
  unitsPerMetre?: number;
  /** The most seconds that an update spends on mapping and searching, up to 1. Default 0.003. */
  backgroundSlice?: number;
  /** An update finishes all the work that is due, so that every run is the same. Default false. */
  deterministic?: boolean;
  /** Default: console.warn. */
  onWarning?: (message: string) => void;
  /** Where earshot.wasm is, or its bytes. Default: beside this package's code. */
  wasm?: string | URL | BufferSource;
}

export interface MaterialOptions {
  /** One of `World.materialPresets`, which the other options then change. */
  preset?: string;
  /** Decibels lost in passing through. With neither this nor `obstruction`, nothing passes. */
  transmissionLoss?: Bands;
  /** 0 to 1, in place of `transmissionLoss`. */
  obstruction?: number;
  /** The share of energy that is not reflected. Default 0.1. */
  absorption?: Bands;
  /** The share of the reflected energy that leaves diffusely. Default 0.3. */
  scattering?: number;
  /** The depth that the loss holds for. Default 0: it holds for any. */
  thickness?: number;
  /** Routes pass through it, at its loss. Default false. */
  passable?: boolean;
}

export interface MeshOptions {
  /** x, y and z of each vertex. All arrays are copied. */
  vertices: ArrayLike<number>;
  /**
   * Three for each triangle, anticlockwise as seen from the air. Default: the vertices in order.
   */
  indices?: ArrayLike<number>;
  /** The triangles are clockwise. Default false. */
  flipFaces?: boolean;
  /** A triangle whose material is undefined takes its object's. */
  materials?: readonly (MaterialLike | undefined)[];
  /** An index into `materials` for each triangle. Default 0. */
  faceMaterials?: ArrayLike<number>;
}

export interface PoseOptions {
  position?: VectorLike;
  rotation?: QuaternionLike;
}

export interface ObjectOptions extends PoseOptions {
  mesh?: Mesh;
  /** For triangles with none of their own. Default null: nothing passes through them. */
  material?: MaterialLike | null;
  /** Applied before the rotation. It may be negative, but not 0. */
  scale?: VectorLike;
  /** Routes pass through it, at its loss. Default false. */
  door?: boolean;
  /** For a door that does not move: the share of energy that passes freely. Default 0. */
  openness?: number;
  /** It blocks rays, but routes do not see it. Default false. */
  raysOnly?: boolean;
  /** Default true. */
  enabled?: boolean;
}

export interface BoxOptions extends Omit<ObjectOptions, "mesh"> {
  min: VectorLike;
  max: VectorLike;
}

export interface AttenuationOptions {
  /** Default "inverse". */
  model?: "inverse" | "linear" | "exponential" | "none";
  /** The gain is 1 up to here, as with PannerNode's refDistance. Default 1 m. */
  minDistance?: number;
  /** Default 1000 m. */
  maxDistance?: number;
  /** Keep the gain reached there (default), keep falling, or bend the curve to reach 0 there. */
  beyondMax?: "hold" | "continue" | "silence";
  /** Default 1. */
  rolloff?: number;
  /** Full angles in degrees, round the source's -z. Default 360. */
  coneInner?: number;
  coneOuter?: number;
  /** Default 0. */
  coneOuterGain?: number;
}

/** A box or a sphere. The sound fades over `fadeDistance` outside it: by default 5 m. */
export type AreaOptions = (
  { min: VectorLike; max: VectorLike } | { center: VectorLike; radius: number }
) & { fadeDistance?: number };

export interface SourceOptions extends PoseOptions {
  /** A label for `World.draw`. */
  name?: string;
  /** Louder sources get more of the world's work. Default 1. */
  gain?: number;
  /** Scales its reverb and echoes alone. Default 1. */
  wetGain?: number;
  /** Weighs its loudness in sharing out work. Default 1. */
  priority?: number;
  /** A source that is not playing is silent, and costs nothing. Default true. */
  playing?: boolean;
  /** Only the keys that are given change. */
  attenuation?: AttenuationOptions;
  /** Default "multi_ray". */
  occlusion?: "ignore" | "single_ray" | "multi_ray";
  /** Find routes round corners. Default true. */
  pathing?: boolean;
  /** Reverb and echoes come from the level. It needs `pathing`. Default: on, unless that is off. */
  reflections?: boolean;
  /** Its size. It sounds wider as the listener comes near. Default 0. */
  radius?: number;
  /** Makes it an ambience, such as rain or a river. Default null: a point. */
  area?: AreaOptions | null;
  /** Only the parts of `area` under open sky sound. Default false. */
  outdoors?: boolean;
}

/** docs/propagation.md says what each means. Later releases may add more. */
export type PathStatus =
  | "off"
  | "direct"
  | "found"
  | "unreachable"
  | "too_long"
  | "not_ready"
  | "pending"
  | "outside_volume"
  | "in_solid";

/** What is heard of a source. Gains are amplitudes, for the octaves from 63 Hz to 8 kHz. */
export interface Result {
  /** The direct sound, with its gain, its distance, and all that is in the way. */
  dry: number[];
  /** Its reverb and echoes. */
  wet: number[];
  /** Seconds for the reverb to fall 60 dB; 0 without `reflections`. */
  decayTimes: number[];
  /** 0 to 1: how blocked it is. */
  occlusion: number;
  obstruction: number;
  /** In a straight line. */
  distance: number;
  /** From the listener to where the sound seems to be. */
  direction: Vector;
  apparentPosition: Vector;
  /** 0 from one side, to 1 from all round. */
  spread: number;
  pathStatus: PathStatus;
  /** Of the main route; 0 with none. */
  pathLength: number;
}

export interface Path {
  status: PathStatus;
  length: number;
  /** From the source to the listener; empty with no route. */
  points: Vector[];
}

export type DrawKind =
  "sources" | "rays" | "routes" | "apparent" | "distances" | "areas" | "echoes";

/** Line segments, as a GL_LINES buffer has them, and labels. */
export interface Drawing {
  /** x, y and z of each end. */
  positions: Float32Array;
  /** sRGB red, green, blue and opacity of each end, from 0 to 1. */
  colors: Float32Array;
  labels: { position: Vector; text: string }[];
}

/** Counts are for the last update. Those from `deferredSearches` on show where it hit a limit. */
export interface Stats {
  playingSources: number;
  routes: number;
  updateSeconds: number;
  /** Bytes. */
  memory: number;
  deferredSearches: number;
  estimatedRoutes: number;
  estimatedReverbs: number;
  fullCells: number;
  cutGraphs: number;
  omittedReverbTiles: number;
}

export interface Progress {
  /** 0 to 1: at 1, every source can have a route. */
  air: number;
  /** 0 to 1: at 1, the edges and the reverb near the listener are mapped too. */
  refinement: number;
}

export interface EarshotNodeOptions {
  /** "binaural" (default) is for headphones. docs/rendering.md gives the order of the channels. */
  output?:
    | "mono"
    | "stereo"
    | "binaural"
    | "quad"
    | "5.1"
    | "7.1"
    | "7.1.4"
    | "ambisonic1"
    | "ambisonic2"
    | "ambisonic3";
  /** Sources at once, with those that are dying away: 1 to 4,096. Default 128. */
  maxSources?: number;
  /** Where processor.js is. Default: beside this package's code. */
  processor?: string | URL;
}

export interface SourceNodeOptions extends SourceOptions {
  /** Sound is late by its travel time, which also gives Doppler shift. Default false. */
  propagationDelay?: boolean;
  /** Seconds, up to 30: longer delays, and later echoes, stop here. Default 1. */
  maxDelay?: number;
}

export interface PlayOptions extends SourceNodeOptions {
  /** Above 0. Default 1. */
  playbackRate?: number;
}
