// Makes Earshot's meshes from three.js geometry, and shares them between the objects that use them.
import type * as THREE from "three";
import type { Material, Mesh } from "./geometry.ts";
import type { MaterialLike } from "./types.ts";
import type { World } from "./world.ts";

export interface MeshRecipe {
  geometry: THREE.BufferGeometry;
  /** For each of the geometry's groups' materials. Without it, the groups are not used. */
  materials?: (MaterialLike | undefined)[];
  /** For each of those, or for the whole: its triangles face the other way. */
  flips: boolean[];
  /** A 4 by 4 matrix, by columns, to turn and stretch the vertices by. */
  linear?: number[];
}

type Attribute = THREE.BufferAttribute | THREE.InterleavedBufferAttribute;

export const versionOf = (attribute: Attribute | null | undefined): number | undefined =>
  attribute && "data" in attribute ? attribute.data.version : attribute?.version;

function verticesOf({ geometry, linear }: MeshRecipe): Float32Array {
  // These getters undo interleaving and quantising.
  const position = geometry.getAttribute("position");
  const vertices = new Float32Array(3 * position.count);
  const [xx = 1, xy = 0, xz = 0, , yx = 0, yy = 1, yz = 0, , zx = 0, zy = 0, zz = 1] = linear ?? [];
  for (let index = 0; index < position.count; index++) {
    const [x, y, z] = [
      position.getX(index),
      position.getY(index),
      position.itemSize > 2 ? position.getZ(index) : 0,
    ];
    vertices[3 * index] = xx * x + yx * y + zx * z;
    vertices[3 * index + 1] = xy * x + yy * y + zy * z;
    vertices[3 * index + 2] = xz * x + yz * y + zz * z;
  }
  return vertices;
}

// The triangles that three.js would draw.
function build(world: World, recipe: MeshRecipe): Mesh {
  const { geometry, materials, flips } = recipe;
  const { index, drawRange } = geometry;
  const drawnEnd = Math.min(
    index?.count ?? geometry.getAttribute("position").count,
    drawRange.start + drawRange.count,
  );
  const indices: number[] = [];
  const faceMaterials: number[] = [];
  for (const { start, count, materialIndex = 0 } of materials
    ? geometry.groups
    : [{ start: 0, count: Infinity, materialIndex: 0 }]) {
    const flip = flips[materialIndex];
    if (flip === undefined) continue;
    const end = Math.min(drawnEnd, start + count);
    for (let first = Math.max(start, drawRange.start); first + 3 <= end; first += 3) {
      for (const corner of flip ? [first, first + 2, first + 1] : [first, first + 1, first + 2]) {
        indices.push(index ? index.getX(corner) : corner);
      }
      faceMaterials.push(materialIndex);
    }
  }
  return world.addMesh({
    vertices: verticesOf(recipe),
    indices,
    materials,
    faceMaterials: materials && faceMaterials,
  });
}

export interface SharedMesh {
  readonly mesh: Mesh;
  readonly key: string;
  users: number;
}

export class MeshCache {
  readonly #world: World;
  readonly #meshes = new Map<string, SharedMesh>();
  readonly #numbers = new WeakMap<object, number>();
  #lastNumber = 0;

  constructor(world: World) {
    this.#world = world;
  }

  acquire(recipe: MeshRecipe): SharedMesh {
    const { geometry, materials, flips, linear } = recipe;
    const attributes = [geometry.getAttribute("position"), geometry.index];
    const key = JSON.stringify([
      attributes.map((attribute) => attribute && [this.#numberOf(attribute), versionOf(attribute)]),
      geometry.drawRange,
      materials && [
        geometry.groups,
        materials.map((each) => (typeof each === "object" ? this.#numberOf(each) : each)),
      ],
      flips,
      linear,
    ]);
    const shared = this.#meshes.get(key) ?? { mesh: build(this.#world, recipe), key, users: 0 };
    this.#meshes.set(key, shared);
    shared.users++;
    return shared;
  }

  release(shared: SharedMesh): void {
    if (--shared.users > 0) return;
    shared.mesh.destroy();
    this.#meshes.delete(shared.key);
  }

  #numberOf(thing: Attribute | Material): number {
    const number = this.#numbers.get(thing) ?? ++this.#lastNumber;
    this.#numbers.set(thing, number);
    return number;
  }
}
