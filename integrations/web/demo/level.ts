// What the demo shows and plays: the house, or a file that was dropped in.
import * as THREE from "three";
import type { MaterialOptions, SourceOptions } from "earshot";

export type SoundName = "melody" | "rain" | "noise";

export interface Level {
  name: string;
  root: THREE.Object3D;
  /** By the name of a three.js material. */
  materials: Record<string, MaterialOptions>;
  sources: { name: string; sound: SoundName; position: THREE.Vector3; options: SourceOptions }[];
  doors: Door[];
  start: THREE.Vector3;
  /** Radians to the left of -z. */
  heading: number;
  /** An unknown level may have stairs and ledges, so there the visitor flies through everything. */
  flying: boolean;
}

/** A leaf that turns about its object's origin. */
export class Door {
  readonly leaf: THREE.Object3D;
  readonly #shut: number;
  #open = false;

  constructor(leaf: THREE.Object3D) {
    this.leaf = leaf;
    this.#shut = leaf.rotation.y;
  }

  swing(): void {
    this.#open = !this.#open;
  }

  move(seconds: number): void {
    const radiansASecond = 1.6;
    const goal = this.#shut + (this.#open ? THREE.MathUtils.degToRad(95) : 0);
    const step = radiansASecond * seconds;
    this.leaf.rotation.y += THREE.MathUtils.clamp(goal - this.leaf.rotation.y, -step, step);
  }
}

/** Frees what the graphics card holds for it. */
export function disposeOf(root: THREE.Object3D): void {
  root.traverse((object) => {
    const { geometry, material = [] } = object as Partial<THREE.Mesh>;
    geometry?.dispose();
    for (const each of [material].flat()) {
      for (const value of Object.values(each)) if (value instanceof THREE.Texture) value.dispose();
      each.dispose();
    }
  });
}
