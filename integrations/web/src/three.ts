// Keeps a world in step with a three.js scene and camera.
import * as THREE from "three";
import * as checks from "./checks.ts";
import { EarshotError, messageOf } from "./error.ts";
import { Source } from "./source.ts";
import { SourceNode } from "./source_node.ts";
import { Body, type BodyContext } from "./three_body.ts";
import { MeshCache } from "./three_meshes.ts";
import type { MaterialLike } from "./types.ts";
import { World } from "./world.ts";

/**
 * Put these in an object's `userData.earshot`, or in a glTF node's extras. They hold for all below
 * it.
 */
export interface MeshTags {
  /** True leaves it out. False takes it in even if it is invisible, or carries a source. */
  ignore?: boolean;
  /** In place of what `materialOf` says. */
  material?: MaterialLike;
  /** Default: true where the material's side is BackSide. */
  flipFaces?: boolean;
  /** These three are as in ObjectOptions. */
  door?: boolean;
  openness?: number;
  raysOnly?: boolean;
}

export interface ThreeAdapterOptions {
  /**
   * What a surface is made of. It is asked when a mesh appears or its material is replaced.
   * Default: the preset that has the material's name, if any. Nothing passes through a surface with
   * none.
   */
  materialOf?: (material: THREE.Material, mesh: THREE.Mesh) => MaterialLike | undefined;
}

const checkTags = checks.options(
  {
    ignore: checks.flag,
    material: (value) => value,
    flipFaces: checks.flag,
    door: checks.flag,
    openness: checks.number,
    raysOnly: checks.flag,
  } satisfies checks.ChecksOf<MeshTags>,
  true,
);

const checkAdapter = checks.options({
  materialOf: (value, name) =>
    typeof value === "function" ? value : checks.wrong(value, name, "a function"),
} satisfies checks.ChecksOf<ThreeAdapterOptions>);

// By its flag, since a page may hold two copies of three.js.
function object3D(value: unknown, name: string): THREE.Object3D {
  const object = value as Partial<THREE.Object3D> | null | undefined;
  return object?.isObject3D
    ? (value as THREE.Object3D)
    : checks.wrong(value, name, "a three.js object");
}

// Characters, thick lines, particles and the sky are meshes to three.js, but not walls.
const isWall = (object: THREE.Object3D): object is THREE.Mesh =>
  "isMesh" in object &&
  !("isSkinnedMesh" in object || "isSky" in object || "isSkyMesh" in object) &&
  !("isInstancedBufferGeometry" in (object as THREE.Mesh).geometry);

const position = new THREE.Vector3();
const rotation = new THREE.Quaternion();
const scale = new THREE.Vector3();

export class ThreeAdapter {
  readonly #context: BodyContext;
  readonly #scene: THREE.Object3D;
  #camera: THREE.Object3D;
  #isNewCamera = true;
  readonly #bodies = new Map<THREE.Mesh, { body: Body; seenIn: number }>();
  readonly #carriers = new Map<Source, THREE.Object3D>();
  readonly #lastWarnings = new WeakMap<THREE.Object3D, string>();
  #updateCount = 0;
  #isDestroyed = false;

  /** It takes in the scene's meshes at once. The camera is the listener. */
  constructor(
    world: World,
    scene: THREE.Object3D,
    camera: THREE.Object3D,
    options: ThreeAdapterOptions = {},
  ) {
    if (!(world instanceof World)) {
      checks.wrong(world, "world", 'a World from "await World.create()"');
    }
    checkAdapter(options, "a ThreeAdapter");
    const presets = new Set(world.materialPresets);
    const materialOf = options.materialOf ?? (({ name }) => (presets.has(name) ? name : undefined));
    this.#context = { world, meshes: new MeshCache(world), materialOf };
    this.#scene = object3D(scene, "scene");
    this.#camera = object3D(camera, "camera");
    this.#followMeshes();
  }

  get camera(): THREE.Object3D {
    return this.#camera;
  }
  /** Another camera is a cut: the listener jumps to it. */
  set camera(camera: THREE.Object3D) {
    this.#isNewCamera ||= camera !== this.#camera;
    this.#camera = object3D(camera, "camera");
  }

  /**
   * The source follows the object until it is detached or destroyed. It faces the object's +z, as
   * three.js's PositionalAudio does. The object's own meshes are left out, or it would be inside
   * them.
   */
  attach(source: Source | SourceNode, object: THREE.Object3D): void {
    this.#carriers.set(this.#sourceOf(source), object3D(object, "object"));
  }

  detach(source: Source | SourceNode): void {
    this.#carriers.delete(this.#sourceOf(source));
  }

  /** Follows whatever has moved, come or gone, and then updates the world. Call it once a frame. */
  update(seconds: number): void {
    if (this.#isDestroyed) {
      throw new EarshotError("destroyed", "the ThreeAdapter has been destroyed");
    }
    const { world } = this.#context;
    for (const [source, carrier] of this.#carriers) {
      if (source.isDestroyed) {
        this.#carriers.delete(source);
        continue;
      }
      this.#readPose(carrier);
      // Half a turn about y, since a source faces its -z.
      const { x, y, z, w } = rotation;
      source.place(checks.vector(position, "the position of a source's object"), {
        x: -z,
        y: w,
        z: x,
        w: -y,
      });
    }
    this.#followMeshes();
    this.#readPose(this.#camera);
    if (this.#isNewCamera) world.listener.teleport(position, rotation);
    else {
      world.listener.place(
        checks.vector(position, "the camera's position"),
        checks.quaternion(rotation, "the camera's rotation"),
      );
    }
    this.#isNewCamera = false;
    world.update(seconds);
  }

  /** Takes the scene's meshes out of the world. Sources stay where they are. */
  destroy(): void {
    for (const { body } of this.#bodies.values()) body.remove();
    this.#bodies.clear();
    this.#carriers.clear();
    this.#isDestroyed = true;
  }

  #sourceOf(given: Source | SourceNode): Source {
    const source = given instanceof SourceNode ? given.source : given;
    if (!(source instanceof Source)) checks.wrong(given, "source", "a Source or a SourceNode");
    if (!source.isDestroyed) source.idIn(this.#context.world.core);
    return source;
  }

  #readPose(object: THREE.Object3D): void {
    object.updateWorldMatrix(true, false);
    object.matrixWorld.decompose(position, rotation, scale);
    // A scale of 0 leaves no rotation to read.
    if (!Number.isFinite(rotation.w)) rotation.identity();
  }

  #followMeshes(): void {
    this.#updateCount++;
    this.#scene.updateWorldMatrix(true, true);
    this.#visit(this.#scene, {}, new Set([this.#camera, ...this.#carriers.values()]), true);
    for (const [mesh, { body, seenIn }] of this.#bodies) {
      if (seenIn === this.#updateCount) continue;
      body.remove();
      this.#bodies.delete(mesh);
    }
  }

  // `counts`: with no `ignore` tag, its parent would be taken in.
  #visit(
    object: THREE.Object3D,
    inherited: MeshTags,
    carriers: Set<THREE.Object3D>,
    counts: boolean,
  ): void {
    // Sound keeps to the finest level of detail, whichever one is drawn.
    const level =
      object.parent && "isLOD" in object.parent
        ? (object.parent as THREE.LOD).levels.findIndex((each) => each.object === object)
        : -1;
    if (level > 0) return;
    counts &&= (object.visible || level === 0) && !carriers.has(object);
    const own = object.userData.earshot as MeshTags | undefined;
    if (own !== undefined && !this.#succeeds(object, () => checkTags(own, "userData.earshot"))) {
      return;
    }
    const tags = own ? { ...inherited, ...own } : inherited;
    if (!(tags.ignore ?? !counts) && isWall(object)) {
      this.#succeeds(object, () => {
        this.#follow(object, tags);
      });
    }
    for (const child of object.children) this.#visit(child, tags, carriers, counts);
  }

  #follow(mesh: THREE.Mesh, tags: MeshTags): void {
    if ("isBatchedMesh" in mesh) {
      throw new Error("a BatchedMesh is not supported; add an invisible copy with `ignore: false`");
    }
    const entry = this.#bodies.get(mesh) ?? { body: new Body(this.#context, mesh), seenIn: 0 };
    this.#bodies.set(mesh, entry);
    entry.seenIn = this.#updateCount;
    entry.body.follow(tags);
  }

  // One bad mesh must not stop the game's frames, or fill its console.
  #succeeds(object: THREE.Object3D, work: () => unknown): boolean {
    try {
      work();
      return true;
    } catch (error) {
      const { world } = this.#context;
      if (world.core.isDestroyed) throw error;
      const warning = `the ${object.type} "${object.name}" is left out: ${messageOf(error)}`;
      if (this.#lastWarnings.get(object) !== warning) world.warn(warning);
      this.#lastWarnings.set(object, warning);
      return false;
    }
  }
}
