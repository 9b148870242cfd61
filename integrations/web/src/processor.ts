// The renderer, on the audio thread, in a WebAssembly instance of its own.
import { messageOf } from "./error.ts";
import { layouts } from "./generated/c_api.ts";
import { Library } from "./library.ts";
import {
  type Frame,
  type FromProcessor,
  type ProcessorOptions,
  type ToProcessor,
  processorName,
} from "./messages.ts";

declare const sampleRate: number;
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(
  name: string,
  kind: new (options: { processorOptions: ProcessorOptions }) => AudioWorkletProcessor,
): void;

interface Voice {
  slot: number;
  id: bigint;
  ending: boolean;
}

const inputLayout = layouts.EarshotVoiceInput;
const floatBytes = 4;
const closingSeconds = 0.02;

class Renderer {
  readonly #library: Library;
  readonly #handle: number;
  readonly #options: ProcessorOptions;
  readonly #onFreed: (slot: number) => void;
  readonly #bySlot = new Map<number, Voice>();
  // In the order of the EarshotVoiceInputs at #inputs.
  #voices: Voice[] = [];
  readonly #inputs: number;
  readonly #done: number;
  // A block for the output and one for each voice, in one allocation that grows as needed.
  #samples = 0;
  #sampleCount = 0;

  constructor(options: ProcessorOptions, onFreed: (slot: number) => void) {
    const imports = Library.imports(
      () => library,
      () => undefined,
    );
    const library: Library = new Library(new WebAssembly.Instance(options.module, imports));
    this.#handle = library.scope(() => {
      const def = library.make("EarshotRendererDef", {
        sampleRate,
        output: options.output,
        maxVoices: options.slots,
      });
      const made = library.temporary(4);
      library.check(library.api.earshot_renderer_create(def, made));
      return library.view.getUint32(made, true);
    });
    this.#library = library;
    this.#options = options;
    this.#onFreed = onFreed;
    this.#inputs = library.allocate(options.slots * inputLayout.bytes);
    this.#done = library.allocate(4);
  }

  start(slot: number, def: { propagationDelay?: number; maxDelay?: number }): void {
    const library = this.#library;
    const id = library.scope(() =>
      library.create((out) =>
        library.api.earshot_voice_create(this.#handle, library.make("EarshotVoiceDef", def), out),
      ),
    );
    const voice = { slot, id, ending: false };
    library.view.setBigUint64(this.#inputs + this.#voices.length * inputLayout.bytes, id, true);
    this.#voices.push(voice);
    this.#bySlot.set(slot, voice);
  }

  end(slot: number, how: "finish" | "destroy"): void {
    // One that was finished before may have drained meanwhile.
    const voice = this.#bySlot.get(slot);
    if (!voice || this.#isDone(voice)) return;
    const { api } = this.#library;
    const end = how === "finish" ? api.earshot_voice_finish : api.earshot_voice_destroy;
    this.#library.check(end(this.#handle, voice.id));
    voice.ending = true;
  }

  take({ results, slots, surroundings, cutReverb }: Frame): void {
    const library = this.#library;
    const { api } = library;
    const { bytes } = layouts.EarshotResult;
    library.scope(() => {
      if (cutReverb) library.check(api.earshot_renderer_cut_reverb(this.#handle));
      if (surroundings) {
        library.check(
          api.earshot_renderer_set_surroundings(
            this.#handle,
            library.copy(surroundings),
            this.#options.unitsPerMetre,
          ),
        );
      }
      const first = library.copy(results);
      const ids = library.copy(
        BigUint64Array.from(slots, (slot) => this.#bySlot.get(slot)?.id ?? 0n),
      );
      library.check(
        slots.length > 0
          ? api.earshot_voices_set_results(this.#handle, ids, slots.length, first, bytes)
          : api.earshot_renderer_set_listener(this.#handle, first),
      );
    });
  }

  // This runs for every block, so it makes no garbage unless a voice has ended.
  render(inputs: Float32Array[][], channels: Float32Array[]): void {
    const library = this.#library;
    const frames = channels[0]?.length ?? 0;
    const voices = this.#voices;
    this.#reserve(frames * (channels.length + voices.length));
    let next = this.#samples + frames * channels.length * floatBytes;
    let entry = this.#inputs + inputLayout.fields.samples[0];
    let anyEnding = false;
    for (const voice of voices) {
      const samples = inputs[voice.slot]?.[0];
      if (samples) library.floats.set(samples, next / floatBytes);
      library.view.setUint32(entry, samples ? next : 0, true);
      next += frames * floatBytes;
      entry += inputLayout.bytes;
      anyEnding ||= voice.ending;
    }
    library.check(
      library.api.earshot_renderer_process(
        this.#handle,
        this.#inputs,
        voices.length,
        this.#samples,
        frames,
      ),
    );
    const { floats } = library;
    let first = this.#samples / floatBytes;
    for (const channel of channels) {
      for (let frame = 0; frame < frames; frame++) {
        channel[frame] = floats[first + frame * channels.length] ?? 0;
      }
      first++;
    }
    if (anyEnding && voices.some(this.#isDone)) this.#dropDoneVoices();
  }

  #reserve(sampleCount: number): void {
    if (sampleCount <= this.#sampleCount) return;
    const larger = this.#library.allocate(2 * sampleCount * floatBytes);
    this.#library.api.free(this.#samples);
    this.#samples = larger;
    this.#sampleCount = 2 * sampleCount;
  }

  readonly #isDone = (voice: Voice): boolean => {
    if (!voice.ending) return false;
    const library = this.#library;
    library.check(library.api.earshot_voice_is_done(this.#handle, voice.id, this.#done));
    return library.view.getInt32(this.#done, true) !== 0;
  };

  #dropDoneVoices(): void {
    for (const { slot } of this.#voices.filter(this.#isDone)) {
      this.#bySlot.delete(slot);
      this.#onFreed(slot);
    }
    this.#voices = [...this.#bySlot.values()];
    this.#voices.forEach(({ id }, index) => {
      this.#library.view.setBigUint64(this.#inputs + index * inputLayout.bytes, id, true);
    });
  }
}

class Processor extends AudioWorkletProcessor {
  #renderer: Renderer | undefined;
  #hasStrayInput = false;
  #closingGain: number | undefined;

  constructor({ processorOptions }: { processorOptions: ProcessorOptions }) {
    super();
    this.#reportFailureOf(() => {
      this.#renderer = new Renderer(processorOptions, (slot) => {
        this.#post({ kind: "freed", slot });
      });
    });
    this.port.onmessage = ({ data }: MessageEvent<ToProcessor>) => {
      this.#reportFailureOf(() => {
        this.#receive(data);
      });
    };
  }

  process(inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
    if (inputs[0]?.length && !this.#hasStrayInput) {
      this.#hasStrayInput = true;
      this.#post({ kind: "stray" });
    }
    if (outputs[0]) this.#renderer?.render(inputs, outputs[0]);
    if (this.#closingGain !== undefined) this.#fadeOut(outputs[0] ?? [], this.#closingGain);
    return this.#renderer !== undefined;
  }

  #fadeOut(channels: Float32Array[], gain: number): void {
    const step = 1 / (closingSeconds * sampleRate);
    for (const channel of channels) {
      channel.set(channel.map((sample, frame) => sample * Math.max(gain - frame * step, 0)));
    }
    this.#closingGain = gain - (channels[0]?.length ?? Infinity) * step;
    if (this.#closingGain > 0) return;
    this.#renderer = undefined;
    this.#post({ kind: "closed" });
  }

  #receive(message: ToProcessor): void {
    switch (message.kind) {
      case "frame":
        this.#renderer?.take(message);
        for (const slot of message.oneShots ?? []) this.#post({ kind: "ready", slot });
        break;
      case "start":
        try {
          this.#renderer?.start(message.slot, message);
        } catch (error) {
          this.#post({ kind: "freed", slot: message.slot });
          throw error;
        }
        break;
      case "finish":
      case "destroy":
        this.#renderer?.end(message.slot, message.kind);
        break;
      case "ping":
        this.#post({ kind: "pong" });
        break;
      case "close":
        this.#closingGain = 1;
    }
  }

  #post(message: FromProcessor): void {
    this.port.postMessage(message);
  }

  #reportFailureOf(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#post({ kind: "failed", message: messageOf(error) });
    }
  }
}

registerProcessor(processorName, Processor);
