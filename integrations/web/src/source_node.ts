import { refuse } from "./error.ts";
import { Source } from "./source.ts";
import type {
  Path,
  Quaternion,
  QuaternionLike,
  Result,
  SourceOptions,
  Vector,
  VectorLike,
} from "./types.ts";

// Without Web Audio, as on a server, this module must still load.
const Gain: typeof GainNode =
  (globalThis as Partial<typeof globalThis>).GainNode ?? (Object as never);

/**
 * A source that is heard: connect any audio node to it. Its input is mixed down to mono, and it is
 * already connected to its EarshotNode. It is silent until the world's next update.
 */
export class SourceNode extends Gain {
  /** @internal */
  readonly source: Source;
  readonly #end: (how: "finish" | "destroy") => void;

  /** @internal */
  constructor(context: BaseAudioContext, source: Source, end: (how: "finish" | "destroy") => void) {
    if (!(source instanceof Source)) refuse('a SourceNode is made by "createSource", not by "new"');
    super(context, { channelCount: 1, channelCountMode: "explicit" });
    this.source = source;
    this.#end = end;
  }

  get position(): Vector {
    return this.source.position;
  }
  set position(to: VectorLike) {
    this.source.position = to;
  }

  get rotation(): Quaternion {
    return this.source.rotation;
  }
  set rotation(to: QuaternionLike) {
    this.source.rotation = to;
  }

  /** What the listener hears of it, as of the last update. */
  get result(): Result {
    return this.source.result;
  }

  /** The route that carries most of its sound, as of the last update. */
  get path(): Path {
    return this.source.path;
  }

  /** Changes the options that are given. */
  set(options: SourceOptions): void {
    this.source.set(options);
  }

  /** Moves it with no glide from where it was. */
  teleport(position: VectorLike, rotation?: QuaternionLike): void {
    this.source.teleport(position, rotation);
  }

  /** Destroys it once its input has ended. Sound on its way still arrives, and so do its echoes. */
  finish(): void {
    if (!this.source.isDestroyed) this.#end("finish");
  }

  /** Fades it out over 20 ms, and frees it. Its reverb rings on. */
  destroy(): void {
    if (!this.source.isDestroyed) this.#end("destroy");
  }
}
