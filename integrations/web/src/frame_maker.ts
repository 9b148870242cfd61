// Gathers what the renderer needs from an update.
import { PATH_IN_SOLID, layouts } from "./generated/c_api.ts";
import type { Frame } from "./messages.ts";
import type { Source } from "./source.ts";
import type { World } from "./world.ts";

// The surroundings cost rays, and change slowly.
const surroundingsSeconds = 0.25;

export class FrameMaker {
  readonly #world: World;
  // It never plays. Its result places the listener, for tails that ring after all else has gone. It
  // also has the level's reverb mapped before the first sound needs it.
  readonly #silent: Source;
  #sinceSurroundings = Infinity;
  #listenerJumps: number;
  #warnedOfSolid = false;

  constructor(world: World) {
    this.#world = world;
    this.#silent = world.addSource({ playing: false });
    this.#listenerJumps = world.listener.jumps;
  }

  pass(seconds: number): void {
    this.#sinceSurroundings += seconds;
  }

  make(sources: [slot: number, id: bigint][]): Frame {
    const { library, handle, listener } = this.#world.core;
    const cutReverb = this.#listenerJumps !== this.#world.listener.jumps;
    this.#listenerJumps = this.#world.listener.jumps;
    return library.scope(() => {
      const ids = sources.length > 0 ? sources.map(([, id]) => id) : [this.#silent.id];
      const { bytes, fields } = layouts.EarshotResult;
      const first = library.temporary(ids.length * bytes);
      library.check(
        library.api.earshot_results_get(
          handle,
          listener,
          library.copy(new BigUint64Array(ids)),
          ids.length,
          first,
          bytes,
        ),
      );
      // Only a source that has no reflections of its own goes to the surroundings' reverb.
      const usesSurroundings = (index: number): boolean => {
        const result = first + index * bytes;
        return (
          library.view.getInt32(result + fields.reflections[0], true) === 0 &&
          library.view.getFloat32(result + fields.openWet[0], true) > 0
        );
      };
      const isInSolid = (_: unknown, index: number): boolean =>
        library.view.getInt32(first + index * bytes + fields.pathStatus[0], true) === PATH_IN_SOLID;
      if (!this.#warnedOfSolid && sources.some(isInSolid)) {
        this.#warnedOfSolid = true;
        this.#world.warn(
          "a source or the listener is inside a solid, which muffles it. Leave characters, and whatever makes the sound, out of the level",
        );
      }
      const due = cutReverb || this.#sinceSurroundings >= surroundingsSeconds;
      return {
        kind: "frame",
        results: library.bytes.slice(first, first + ids.length * bytes),
        slots: sources.map(([slot]) => slot),
        surroundings:
          due && sources.some((_, index) => usesSurroundings(index))
            ? this.#surroundings()
            : undefined,
        cutReverb,
      };
    });
  }

  destroy(): void {
    this.#silent.destroy();
  }

  #surroundings(): Uint8Array<ArrayBuffer> {
    const { library, handle, listener } = this.#world.core;
    const address = library.make("EarshotSurroundings");
    library.check(library.api.earshot_listener_get_surroundings(handle, listener, address));
    this.#sinceSurroundings = 0;
    return library.bytes.slice(address, address + layouts.EarshotSurroundings.bytes);
  }
}
