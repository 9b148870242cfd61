import { EarshotError, refuse } from "./error.ts";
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

type Ending = "finish" | "destroy";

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
  readonly #output: AudioNode;
  readonly #slot: number;
  readonly #end: (how: Ending) => void;
  #ending: Ending | undefined;

  /** @internal `slot` is its input of `output`. */
  static create(
    output: AudioNode,
    slot: number,
    source: Source,
    end: (how: Ending) => void,
  ): SourceNode {
    return new SourceNode(output, slot, source, end);
  }

  private constructor(output: AudioNode, slot: number, source: Source, end: (how: Ending) => void) {
    if (!(source instanceof Source)) refuse('a SourceNode is made by "createSource", not by "new"');
    super(output.context, { channelCount: 1, channelCountMode: "explicit" });
    this.source = source;
    this.#output = output;
    this.#slot = slot;
    this.#end = end;
    this.connect(output);
  }

  /** Undoes `disconnect`. It can be connected only to its own EarshotNode. */
  override connect(destination: AudioNode, output?: number, input?: number): AudioNode;
  override connect(destination: AudioParam, output?: number): void;
  override connect(destination: AudioNode | AudioParam): AudioNode {
    if (destination !== this.#output) {
      refuse(
        "a source is heard through its own EarshotNode: connect that to the destination instead",
      );
    }
    // Its slot may be another source's by now.
    if (this.isDestroyed) throw new EarshotError("destroyed", "the source has been destroyed");
    return super.connect(this.#output, 0, this.#slot);
  }

  /** True once it is finished or destroyed, which a one-shot is when its sound ends. */
  get isDestroyed(): boolean {
    return this.source.isDestroyed;
  }

  get position(): Vector {
    return this.source.position;
  }
  set position(to: VectorLike) {
    if (this.#ending !== "finish") this.source.position = to;
  }

  get rotation(): Quaternion {
    return this.source.rotation;
  }
  set rotation(to: QuaternionLike) {
    if (this.#ending !== "finish") this.source.rotation = to;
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
    if (this.#ending !== "finish") this.source.set(options);
  }

  /** Moves it with no glide from where it was. */
  teleport(position: VectorLike, rotation?: QuaternionLike): void {
    if (this.#ending !== "finish") this.source.teleport(position, rotation);
  }

  /**
   * Says that its input has ended. Sound on its way still arrives, and so do its echoes. Moving or
   * changing it is ignored from then on, since a one-shot finishes at a moment of its own.
   */
  finish(): void {
    if (!this.#ending) this.#endAs("finish");
  }

  /** Fades it out over 20 ms, with any sound on its way, and frees it. Its reverb rings on. */
  destroy(): void {
    if (this.#ending !== "destroy") this.#endAs("destroy");
  }

  #endAs(how: Ending): void {
    this.#ending = how;
    this.source.destroy();
    this.#end(how);
  }
}
