// What a world and the things in it share.
import { EarshotError } from "./error.ts";
import { layouts } from "./generated/c_api.ts";
import type { Library } from "./library.ts";
import type { Quaternion, Vector } from "./types.ts";

export class Core {
  readonly handle: number;
  readonly unitsPerMetre: number;
  listener = 0n;
  /** Presets that have been used by name. */
  readonly presets = new Map<string, bigint>();
  #library: Library | undefined;
  readonly #id: number;
  readonly #pose: number;

  constructor(library: Library, handle: number, unitsPerMetre: number) {
    this.#library = library;
    this.handle = handle;
    this.unitsPerMetre = unitsPerMetre;
    this.#id = library.allocate(8);
    this.#pose = library.allocate(layouts.EarshotPose.bytes);
  }

  get isDestroyed(): boolean {
    return this.#library === undefined;
  }

  get library(): Library {
    if (!this.#library) throw new EarshotError("destroyed", "the world has been destroyed");
    return this.#library;
  }

  /** Nothing else is in its WebAssembly instance, so letting go of that frees it all. */
  destroy(): void {
    this.#library = undefined;
  }

  // These two give the address of a copy, which holds until the next call. They run for each thing
  // that moves, so they allocate nothing.
  idAddress(id: bigint): number {
    this.library.view.setBigUint64(this.#id, id, true);
    return this.#id;
  }

  poseAddress(position: Vector, rotation: Quaternion): number {
    const { view } = this.library;
    const turn = this.#pose + layouts.EarshotPose.fields.rotation[0];
    view.setFloat64(this.#pose, position.x, true);
    view.setFloat64(this.#pose + 8, position.y, true);
    view.setFloat64(this.#pose + 16, position.z, true);
    view.setFloat32(turn, rotation.x, true);
    view.setFloat32(turn + 4, rotation.y, true);
    view.setFloat32(turn + 8, rotation.z, true);
    view.setFloat32(turn + 12, rotation.w, true);
    return this.#pose;
  }
}
