// One three.js mesh in the world: an object for it, or for each of its instances.
import * as THREE from "three";
import type { LevelObject } from "./geometry.ts";
import type { MeshTags } from "./three.ts";
import { type MeshCache, type MeshRecipe, type SharedMesh, versionOf } from "./three_meshes.ts";
import type { MaterialLike } from "./types.ts";
import type { World } from "./world.ts";

export interface BodyContext {
  world: World;
  meshes: MeshCache;
  materialOf(material: THREE.Material, mesh: THREE.Mesh): MaterialLike | undefined;
}

/** Says whether a list of values differs from the last list, with no allocation if it does not. */
class Watch {
  readonly #values: unknown[] = [];
  #count = 0;
  #changed = false;

  add(value: unknown): this {
    this.#changed ||= !Object.is(this.#values[this.#count], value);
    this.#values[this.#count++] = value;
    return this;
  }

  takeChanged(): boolean {
    const changed = this.#changed || this.#values.length !== this.#count;
    this.#values.length = this.#count;
    this.#count = 0;
    this.#changed = false;
    return changed;
  }
}

interface Instance {
  object: LevelObject;
  shared: SharedMesh;
  matrix: THREE.Matrix4;
  isSheared: boolean;
}

const matrix = new THREE.Matrix4();
const position = new THREE.Vector3();
const rotation = new THREE.Quaternion();
const scale = new THREE.Vector3();
const axes = [new THREE.Vector3(), new THREE.Vector3(), new THREE.Vector3()] as const;

// As under a turned child of a stretched parent. No scale and rotation can then stand for it.
function isSheared(): boolean {
  matrix.extractBasis(...axes);
  const [x, y, z] = axes;
  for (const axis of axes) axis.normalize();
  return Math.abs(x.dot(y)) + Math.abs(y.dot(z)) + Math.abs(z.dot(x)) > 1e-4;
}

const sameLinearPart = (a: THREE.Matrix4, b: THREE.Matrix4): boolean =>
  a.elements.every((value, index) => index >= 12 || value === b.elements[index]);

export class Body {
  readonly #context: BodyContext;
  readonly #mesh: THREE.Mesh;
  readonly #shapeWatch = new Watch();
  readonly #placeWatch = new Watch();
  readonly #tagWatch = new Watch();
  #recipe: MeshRecipe | undefined;
  #material: MaterialLike | undefined;
  #instances: (Instance | undefined)[] = [];

  constructor(context: BodyContext, mesh: THREE.Mesh) {
    this.#context = context;
    this.#mesh = mesh;
  }

  /** If it throws, the mesh is left out until it next changes. */
  follow(tags: MeshTags): void {
    const reshaped = this.#shapeChanged(tags);
    const moved = this.#placeChanged();
    const retagged = this.#tagWatch
      .add(tags.door)
      .add(tags.openness)
      .add(tags.raysOnly)
      .takeChanged();
    try {
      if (reshaped) {
        this.remove();
        this.#recipe = undefined;
        this.#chooseRecipe(tags);
      }
      if (reshaped || moved || retagged) this.#placeInstances(tags, retagged);
    } catch (error) {
      this.remove();
      throw error;
    }
  }

  remove(): void {
    while (this.#instances.length > 0) this.#drop(this.#instances.pop());
  }

  #shapeChanged(tags: MeshTags): boolean {
    const { geometry, material } = this.#mesh;
    const { position: corners } = geometry.attributes;
    const watch = this.#shapeWatch.add(geometry).add(tags.material).add(tags.flipFaces);
    watch.add(corners).add(versionOf(corners)).add(geometry.index).add(versionOf(geometry.index));
    watch.add(geometry.drawRange.start).add(geometry.drawRange.count);
    if (!Array.isArray(material)) return watch.add(material).add(material.side).takeChanged();
    for (const each of material as (THREE.Material | undefined)[]) watch.add(each).add(each?.side);
    for (const group of geometry.groups) {
      watch.add(group.start).add(group.count).add(group.materialIndex);
    }
    return watch.takeChanged();
  }

  #placeChanged(): boolean {
    const watch = this.#placeWatch;
    for (const element of this.#mesh.matrixWorld.elements) watch.add(element);
    const { instanceMatrix, count } = this.#mesh as Partial<THREE.InstancedMesh>;
    return watch.add(instanceMatrix).add(instanceMatrix?.version).add(count).takeChanged();
  }

  #chooseRecipe(tags: MeshTags): void {
    const { geometry, material } = this.#mesh;
    if (!geometry.hasAttribute("position")) return;
    const looks = [material].flat() as (THREE.Material | undefined)[];
    const materials = looks.map(
      (look) => tags.material ?? (look && this.#context.materialOf(look, this.#mesh)),
    );
    // A room is often a box that is drawn from inside.
    const flips = looks.map((look) => tags.flipFaces ?? look?.side === THREE.BackSide);
    const hasGroups = Array.isArray(material);
    this.#recipe = { geometry, flips, materials: hasGroups ? materials : undefined };
    this.#material = hasGroups ? undefined : materials[0];
  }

  #placeInstances(tags: MeshTags, retagged: boolean): void {
    if (!this.#recipe) return;
    const mesh = this.#mesh;
    const instanced = "isInstancedMesh" in mesh ? (mesh as THREE.InstancedMesh) : undefined;
    const count = instanced ? Math.min(instanced.count, instanced.instanceMatrix.count) : 1;
    while (this.#instances.length > count) this.#drop(this.#instances.pop());
    for (let index = 0; index < count; index++) {
      if (instanced) instanced.getMatrixAt(index, matrix);
      else matrix.identity();
      matrix.premultiply(mesh.matrixWorld);
      if (retagged || !this.#instances[index]?.matrix.equals(matrix)) {
        this.#place(index, this.#recipe, tags);
      }
    }
  }

  // Puts an instance at `matrix`.
  #place(
    index: number,
    recipe: MeshRecipe,
    { door = false, openness = 0, raysOnly = false }: MeshTags,
  ): void {
    const determinant = matrix.determinant();
    const sheared = isSheared();
    let instance = this.#instances[index];
    // A scale of 0 is the usual way to hide an instance.
    if (
      instance &&
      (determinant === 0 ||
        ((sheared || instance.isSheared) && !sameLinearPart(matrix, instance.matrix)))
    ) {
      this.#drop(instance);
      instance = this.#instances[index] = undefined;
    }
    if (determinant === 0) return;
    matrix.decompose(position, rotation, scale);
    const options = { position, door, openness, raysOnly, ...(sheared ? {} : { rotation, scale }) };
    if (instance) {
      instance.object.set(options);
      instance.matrix.copy(matrix);
      return;
    }
    const { world, meshes } = this.#context;
    const flips = recipe.flips.map((flip) => flip !== determinant < 0);
    const shared = meshes.acquire(
      sheared ? { ...recipe, flips, linear: matrix.elements.slice(0, 12) } : recipe,
    );
    try {
      const object = world.addObject({ ...options, mesh: shared.mesh, material: this.#material });
      this.#instances[index] = { object, shared, matrix: matrix.clone(), isSheared: sheared };
    } catch (error) {
      meshes.release(shared);
      throw error;
    }
  }

  #drop(instance: Instance | undefined): void {
    if (!instance) return;
    instance.object.destroy();
    this.#context.meshes.release(instance.shared);
  }
}
