import * as checks from "./checks.ts";
import type { Core } from "./core.ts";
import { EarshotError, refuse } from "./error.ts";
import { MOVE_TELEPORT } from "./generated/c_api.ts";
import type { Quaternion, QuaternionLike, Vector, VectorLike } from "./types.ts";

/** Something that a world made. Using it after `destroy` throws. */
export abstract class Handle {
  /** @internal */
  readonly core: Core;
  readonly #kind: string;
  #id: bigint;

  /** @internal */
  constructor(core: Core, id: bigint, kind: string) {
    if (typeof id !== "bigint") refuse(`a ${kind} is made by its world, not by "new"`);
    this.core = core;
    this.#id = id;
    this.#kind = kind;
  }

  /** @internal */
  get id(): bigint {
    if (this.#id === 0n) {
      throw new EarshotError("destroyed", `the ${this.#kind} has been destroyed`);
    }
    return this.#id;
  }

  get isDestroyed(): boolean {
    return this.#id === 0n || this.core.isDestroyed;
  }

  /** @internal Its id, for a call on that world. */
  idIn(core: Core): bigint {
    return core === this.core ? this.id : refuse(`the ${this.#kind} belongs to another world`);
  }

  /** @internal Destroys it by that C function, unless it is already gone. */
  release(destroy: `earshot_${"material" | "mesh" | "object" | "source"}_destroy`): void {
    if (this.isDestroyed) return;
    const { library, handle } = this.core;
    library.check(library.api[destroy](handle, this.#id));
    this.#id = 0n;
  }
}

/** Something with a place. Assign a whole position or rotation: those that it gives are frozen. */
export abstract class Placed extends Handle {
  #position: Vector = { x: 0, y: 0, z: 0 };
  #rotation: Quaternion = { x: 0, y: 0, z: 0, w: 1 };

  get position(): Vector {
    return Object.freeze(this.#position);
  }
  set position(to: VectorLike) {
    this.place(checks.vector(to, "position"), this.#rotation);
  }

  get rotation(): Quaternion {
    return Object.freeze(this.#rotation);
  }
  set rotation(to: QuaternionLike) {
    this.place(this.#position, checks.quaternion(to, "rotation"));
  }

  /** @internal */
  place(position: Vector, rotation: Quaternion, flags = 0): void {
    this.core.library.check(this.sendPose(this.core.poseAddress(position, rotation), flags));
    this.notePose(position, rotation);
  }

  /** @internal Places it with no glide from where it was. */
  jumpTo(position: VectorLike, rotation: QuaternionLike): void {
    const place = checks.vector(position, "position");
    this.place(place, checks.quaternion(rotation, "rotation"), MOVE_TELEPORT);
  }

  /** @internal For a pose that the library already has. */
  notePose(position = this.#position, rotation = this.#rotation): void {
    this.#position = position;
    this.#rotation = rotation;
  }

  /** @internal Gives the C function's status. */
  abstract sendPose(pose: number, flags: number): number;
}
