import * as checks from "./checks.ts";
import { EarshotError, messageOf, refuse } from "./error.ts";
import * as C from "./generated/c_api.ts";
import { FrameMaker } from "./frame_maker.ts";
import {
  type FromProcessor,
  type ProcessorOptions,
  type ToProcessor,
  processorName,
} from "./messages.ts";
import { sourceChecks } from "./source.ts";
import { SourceNode } from "./source_node.ts";
import type { EarshotNodeOptions, PlayOptions, SourceNodeOptions } from "./types.ts";
import { World } from "./world.ts";

// Without Web Audio, as on a server, this module must still load.
const WorkletNode: typeof AudioWorkletNode =
  (globalThis as Partial<typeof globalThis>).AudioWorkletNode ?? (Object as never);

const outputs = {
  mono: C.OUTPUT_MONO,
  stereo: C.OUTPUT_STEREO,
  binaural: C.OUTPUT_BINAURAL,
  quad: C.OUTPUT_QUAD,
  "5.1": C.OUTPUT_5_1,
  "7.1": C.OUTPUT_7_1,
  "7.1.4": C.OUTPUT_7_1_4,
  ambisonic1: C.OUTPUT_AMBISONIC_1,
  ambisonic2: C.OUTPUT_AMBISONIC_2,
  ambisonic3: C.OUTPUT_AMBISONIC_3,
} satisfies Record<Required<EarshotNodeOptions>["output"], number>;
// In the order of EARSHOT_OUTPUT_*.
const channelCounts = [1, 2, 2, 4, 6, 8, 12, 4, 9, 16];

const checkNode = checks.options({
  output: checks.choice(outputs),
  maxSources: (value, name) => {
    const count = checks.count(value, name);
    return count >= 1 && count <= 4096 ? count : checks.wrong(value, name, "from 1 to 4096");
  },
  processor: (value, name) => (value instanceof URL ? value : checks.text(value, name)),
} satisfies checks.ChecksOf<EarshotNodeOptions>);

const sourceNodeChecks = {
  ...sourceChecks,
  propagationDelay: checks.flag,
  // The renderer would check it too, but on another thread, too late to throw.
  maxDelay: (value, name) => {
    const seconds = checks.number(value, name);
    return seconds >= 0.001 && seconds <= 30
      ? seconds
      : checks.wrong(value, name, "from 0.001 to 30");
  },
} satisfies checks.ChecksOf<SourceNodeOptions>;
const checkSourceNode = checks.options(sourceNodeChecks);

const checkPlay = checks.options({
  ...sourceNodeChecks,
  playbackRate: (value, name) =>
    checks.number(value, name) > 0 ? (value as number) : checks.wrong(value, name, "above 0"),
} satisfies checks.ChecksOf<PlayOptions>);

interface Slot {
  node: SourceNode;
  /** The world has been updated since it was made. */
  hasResult: boolean;
  /** What makes its voice, until that has been sent. */
  start?: ToProcessor;
  /** For `play`: it is started once the voice has a result. */
  player?: AudioBufferSourceNode;
  /** When it would have ended if it had started at once, by performance.now(). */
  playerEnd?: number;
}

// Milliseconds. A one-shot that could not start until this long after it should have ended is
// dropped. Or all that were played before the first click, or in a hidden tab, would sound
// together.
const latestStart = 250;

// A worklet's scope can register a name only once.
const loadedIn = new WeakMap<BaseAudioContext, Promise<void>>();

async function loadProcessor(context: BaseAudioContext, address: string | URL): Promise<void> {
  if (!("audioWorklet" in (context as object))) {
    throw new EarshotError(
      "not_loaded",
      "this page has no AudioWorklet: serve it over HTTPS, or from localhost",
    );
  }
  try {
    const loaded = loadedIn.get(context) ?? context.audioWorklet.addModule(address);
    loadedIn.set(context, loaded);
    await loaded;
  } catch (cause) {
    loadedIn.delete(context);
    throw new EarshotError(
      "not_loaded",
      `processor.js could not be loaded from ${String(address)}: ${messageOf(cause)} The "processor" option says where it is.`,
      { cause },
    );
  }
}

/** Renders a world's sources as its listener hears them. Connect it to the destination. */
export class EarshotNode extends WorkletNode {
  readonly world: World;
  readonly #slots = new Map<number, Slot>();
  readonly #freeSlots: number[];
  readonly #frames: FrameMaker;
  readonly #pongs: (() => void)[] = [];
  readonly #destroyed = new AbortController();
  #failure: EarshotError | undefined;
  #hasUnsentFrame = false;
  #hasDropped = false;

  static async create(
    context: BaseAudioContext,
    world: World,
    options: EarshotNodeOptions = {},
  ): Promise<EarshotNode> {
    if (!("BaseAudioContext" in globalThis && context instanceof BaseAudioContext)) {
      checks.wrong(context, "context", "an AudioContext");
    }
    if (!(world instanceof World)) {
      checks.wrong(world, "world", 'a World from "await World.create()"');
    }
    const {
      output = C.OUTPUT_BINAURAL,
      maxSources = 128,
      processor = new URL("./processor.js", import.meta.url),
    } = checkNode(options, "an EarshotNode");
    if (context.state === "closed") refuse("the context is closed");
    await loadProcessor(context, processor);
    const node = new EarshotNode(context, world, output, maxSources);
    try {
      await node.synced();
    } catch (error) {
      node.destroy();
      throw error;
    }
    return node;
  }

  private constructor(context: BaseAudioContext, world: World, output: number, slots: number) {
    if (!loadedIn.has(context) || typeof slots !== "number") {
      refuse('an EarshotNode is made by "await EarshotNode.create(context, world)", not by "new"');
    }
    const frames = new FrameMaker(world);
    super(context, processorName, {
      numberOfInputs: slots + 1,
      outputChannelCount: [channelCounts[output] ?? 2],
      channelCount: 1,
      channelCountMode: "explicit",
      processorOptions: {
        module: world.module,
        output,
        slots,
        unitsPerMetre: world.core.unitsPerMetre,
      } satisfies ProcessorOptions,
    });
    this.world = world;
    this.#frames = frames;
    this.#freeSlots = Array.from({ length: slots }, (_, index) => slots - index);
    this.port.onmessage = ({ data }: MessageEvent<FromProcessor>) => {
      this.#receive(data);
    };
    const { signal } = this.#destroyed;
    this.addEventListener(
      "processorerror",
      (event) => {
        this.#fail(`the renderer stopped: ${event.message}`);
        this.destroy();
      },
      { signal },
    );
    context.addEventListener(
      "statechange",
      () => {
        if (context.state === "closed" && context instanceof AudioContext) this.destroy();
        else if (this.#hasUnsentFrame) this.#sendFrame();
      },
      { signal },
    );
    world.followers.add(this);
  }

  /** A new source in the world, as a node to connect sounds to. */
  createSource(options: SourceNodeOptions = {}): SourceNode {
    return this.#addSlot(options).node;
  }

  /** Plays a sound once, from the world's next update. Its source is destroyed when it ends. */
  play(buffer: AudioBuffer, options: PlayOptions = {}): SourceNode {
    if (!(buffer instanceof AudioBuffer)) checks.wrong(buffer, "buffer", "an AudioBuffer");
    const { playbackRate = 1 } = checkPlay(options, "a one-shot");
    const sourceOptions = { ...options };
    delete sourceOptions.playbackRate;
    const slot = this.#addSlot(sourceOptions);
    slot.player = new AudioBufferSourceNode(this.context, { buffer, playbackRate });
    slot.playerEnd = performance.now() + (1000 * buffer.duration) / playbackRate;
    slot.player.connect(slot.node);
    slot.player.onended = () => {
      slot.node.finish();
    };
    return slot.node;
  }

  /** Resolves once the audio thread has every update so far. An OfflineAudioContext needs that. */
  async synced(): Promise<void> {
    this.#requireAlive();
    await new Promise<void>((resolve) => {
      this.#pongs.push(resolve);
      this.#post({ kind: "ping" });
    });
    this.#throwAnyFailure();
  }

  /** Fades out over 20 ms, and destroys its sources. The world stays. */
  destroy(): void {
    if (this.#destroyed.signal.aborted) return;
    this.#destroyed.abort();
    for (const { node } of this.#slots.values()) node.source.destroy();
    this.#frames.destroy();
    this.world.followers.delete(this);
    this.#post({ kind: "close" });
    if (this.context.state !== "running") this.#close();
    for (const resolve of this.#pongs.splice(0)) resolve();
  }

  /** @internal */
  updated(seconds: number): void {
    for (const slot of this.#slots.values()) slot.hasResult = true;
    this.#frames.pass(seconds);
    this.#sendFrame();
  }

  #addSlot(options: SourceNodeOptions): Slot {
    this.#requireAlive();
    const { propagationDelay, maxDelay } = checkSourceNode(options, "a source");
    if (this.#freeSlots.length === 0) this.#dropLateOneShots();
    const index = this.#freeSlots.at(-1);
    if (index === undefined) {
      const dying = [...this.#slots.values()].filter(({ node }) => node.source.isDestroyed).length;
      throw new EarshotError(
        "limit_exceeded",
        `all ${this.#slots.size} sources are in use, and ${dying} of them are dying away: raise maxSources`,
      );
    }
    const sourceOptions = { ...options };
    delete sourceOptions.propagationDelay;
    delete sourceOptions.maxDelay;
    const node = SourceNode.create(this, index, this.world.addSource(sourceOptions), (how) => {
      if (this.#slots.get(index) !== slot) return;
      if (slot.start) this.#free(index);
      else this.#post({ kind: how, slot: index });
    });
    const slot: Slot = {
      node,
      hasResult: false,
      start: { kind: "start", slot: index, propagationDelay, maxDelay },
    };
    this.#freeSlots.pop();
    this.#slots.set(index, slot);
    return slot;
  }

  #free(index: number): void {
    const slot = this.#slots.get(index);
    if (!slot) return;
    slot.node.source.destroy();
    slot.node.disconnect();
    slot.player?.disconnect();
    this.#slots.delete(index);
    this.#freeSlots.push(index);
  }

  #dropLateOneShots(): void {
    if (!(this.context instanceof AudioContext)) return;
    const now = performance.now();
    for (const { start, playerEnd = Infinity, node } of this.#slots.values()) {
      if (!start || now <= playerEnd + latestStart) continue;
      node.finish();
      if (!this.#hasDropped) {
        this.world.warn(
          "one-shots are being dropped, since the context is suspended or the world is not updated",
        );
      }
      this.#hasDropped = true;
    }
  }

  #sendFrame(): void {
    this.#dropLateOneShots();
    // Results would pile up unheard until the page is allowed to play.
    const { context } = this;
    this.#hasUnsentFrame = context instanceof AudioContext && context.state !== "running";
    if (this.#hasUnsentFrame) return;

    const playing = [...this.#slots].filter(
      ([, { hasResult, node }]) => hasResult && !node.isDestroyed,
    );
    const frame = this.#frames.make(playing.map(([index, { node }]) => [index, node.source.id]));
    frame.oneShots = playing
      .filter(([, { start, player }]) => start && player)
      .map(([index]) => index);
    for (const [, slot] of playing) {
      if (slot.start) this.#post(slot.start);
      slot.start = undefined;
    }
    this.#post(frame, [frame.results.buffer]);
  }

  #post(message: ToProcessor, transfer: Transferable[] = []): void {
    this.port.postMessage(message, transfer);
  }

  #receive(message: FromProcessor): void {
    switch (message.kind) {
      case "ready": {
        const slot = this.#slots.get(message.slot);
        if (!slot?.node.isDestroyed) slot?.player?.start();
        break;
      }
      case "freed":
        this.#free(message.slot);
        break;
      case "pong":
        this.#pongs.shift()?.();
        break;
      case "closed":
        this.#close();
        break;
      case "stray":
        this.world.warn(
          'a node that is connected straight to the EarshotNode is not heard: connect it to a "createSource()"',
        );
        break;
      case "failed":
        this.#fail(`the renderer failed: ${message.message}`);
    }
  }

  #close(): void {
    for (const index of this.#slots.keys()) this.#free(index);
    this.disconnect();
    this.port.close();
  }

  // The call that caused it has long returned, so it is a warning unless `synced` is waiting.
  #fail(message: string): void {
    if (this.#pongs.length > 0) this.#failure ??= new EarshotError("internal", message);
    else this.world.warn(message);
  }

  #throwAnyFailure(): void {
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure;
  }

  #requireAlive(): void {
    if (this.#destroyed.signal.aborted) {
      throw new EarshotError("destroyed", "the EarshotNode has been destroyed");
    }
  }
}
