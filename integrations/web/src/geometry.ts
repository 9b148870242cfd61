// Materials, meshes, and the objects that place them.
import * as checks from "./checks.ts";
import type { Core } from "./core.ts";
import { refuse } from "./error.ts";
import { DEFAULT } from "./generated/c_api.ts";
import { Handle, Placed } from "./handle.ts";
import type { BoxOptions, MaterialOptions, MeshOptions, ObjectOptions } from "./types.ts";

/** @internal */
export function presetNames({ library }: Core): string[] {
  const names: string[] = [];
  for (let name; (name = library.api.earshot_material_preset_name(names.length)) !== 0;) {
    names.push(library.text(name));
  }
  return names;
}

const checkMaterial = checks.options({
  preset: checks.text,
  transmissionLoss: checks.bands,
  obstruction: checks.number,
  absorption: checks.bands,
  scattering: checks.number,
  thickness: checks.number,
  passable: checks.flag,
} satisfies checks.ChecksOf<MaterialOptions>);

function writeMaterial(core: Core, def: number, options: MaterialOptions): void {
  const { library, unitsPerMetre } = core;
  const { preset, ...fields } = checkMaterial(options, "a material");
  if (preset !== undefined) {
    const names = presetNames(core);
    if (!names.includes(preset)) {
      refuse(`no material is called "${preset}"; there are: ${names.join(", ")}`);
    }
    library.check(library.api.earshot_material_preset(library.copy(preset), unitsPerMetre, def));
  }
  // Each of these two is worked out from the other, unless both are given.
  if (fields.obstruction !== undefined || fields.transmissionLoss) {
    fields.obstruction ??= DEFAULT;
    fields.transmissionLoss ??= checks.bands(DEFAULT, "");
  }
  library.write("EarshotMaterialDef", def, fields);
}

export class Material extends Handle {
  /** @internal */
  static create(core: Core, options: MaterialOptions): Material {
    const { library, handle } = core;
    return library.scope(() => {
      const def = library.make("EarshotMaterialDef");
      writeMaterial(core, def, options);
      const id = library.create((out) => library.api.earshot_material_create(handle, def, out));
      return new Material(core, id, "material");
    });
  }

  /** Changes the options that are given. */
  set(options: MaterialOptions): void {
    const { library, handle } = this.core;
    library.scope(() => {
      const def = library.make("EarshotMaterialDef");
      library.check(library.api.earshot_material_get(handle, this.id, def));
      writeMaterial(this.core, def, options);
      library.check(library.api.earshot_material_set(handle, this.id, def));
    });
  }

  /** Triangles that used it carry on as if they had never named it. */
  destroy(): void {
    this.release("earshot_material_destroy");
  }
}

const materialIn =
  (core: Core): checks.Check<bigint> =>
  (value, name) => {
    if (value === undefined || value === null) return 0n;
    if (value instanceof Material) return value.idIn(core);
    if (typeof value !== "string") checks.wrong(value, name, "a Material, or the name of a preset");
    const id = core.presets.get(value) ?? Material.create(core, { preset: value }).id;
    core.presets.set(value, id);
    return id;
  };

// A typed array would turn a string into NaN, and wrap a negative or fractional index, in silence.
const packed =
  <Packed extends Float32Array | Uint32Array | Uint16Array>(
    Kind: new (values: ArrayLike<number>) => Packed,
    wanted: string,
  ): checks.Check<Packed> =>
  (value, name) => {
    if (value instanceof Kind) return value;
    if (!checks.isList(value)) checks.wrong(value, name, "an array of numbers");
    const array = new Kind(value as ArrayLike<number>);
    for (let index = 0; index < array.length; index++) {
      const each = value[index];
      if (array instanceof Float32Array ? typeof each !== "number" : each !== array[index]) {
        checks.wrong(each, `${name}[${index}]`, wanted);
      }
    }
    return array;
  };

export class Mesh extends Handle {
  // Or TypeScript would take anything with a `destroy` for a mesh.
  declare private readonly isMesh: true;

  /** @internal */
  static create(core: Core, options: MeshOptions): Mesh {
    const given = checks.options({
      vertices: packed(Float32Array, "a number"),
      indices: packed(Uint32Array, "a whole number, 0 or more"),
      flipFaces: checks.flag,
      materials: checks.list(materialIn(core)),
      faceMaterials: packed(Uint16Array, "a whole number from 0 to 65,535"),
    } satisfies checks.ChecksOf<MeshOptions>)(options, "a mesh");
    const { indices, flipFaces, materials, faceMaterials } = given;
    const vertices = checks.required(given.vertices, "vertices");
    const vertexCount = vertices.length / 3;
    const triangleCount = (indices?.length ?? vertexCount) / 3;
    if (!Number.isInteger(vertexCount)) {
      refuse(`vertices has ${vertices.length} numbers, but needs three for each vertex`);
    }
    if (!Number.isInteger(triangleCount)) {
      refuse(
        `there are ${indices ? `${indices.length} indices` : `${vertexCount} vertices and no indices`}, but each triangle needs three`,
      );
    }
    if (faceMaterials && faceMaterials.length !== triangleCount) {
      refuse(
        `faceMaterials has ${faceMaterials.length} entries, but there are ${triangleCount} triangles`,
      );
    }
    const { library, handle } = core;
    return library.scope(() => {
      const def = library.make("EarshotMeshDef", {
        vertexCount,
        triangleCount,
        flipFaces,
        vertices: library.copy(vertices),
        indices: indices && library.copy(indices),
        faceMaterials: faceMaterials && library.copy(faceMaterials),
        materials: materials && library.copy(new BigUint64Array(materials)),
        materialCount: materials?.length,
      });
      return new Mesh(
        core,
        library.create((out) => library.api.earshot_mesh_create(handle, def, out)),
        "mesh",
      );
    });
  }

  /** Objects that use it keep its triangles until they go. */
  destroy(): void {
    this.release("earshot_mesh_destroy");
  }
}

const meshlessChecks = (core: Core) =>
  ({
    position: checks.vector,
    rotation: checks.quaternion,
    material: materialIn(core),
    scale: checks.vector,
    door: checks.flag,
    openness: checks.number,
    raysOnly: checks.flag,
    enabled: checks.flag,
  }) satisfies checks.ChecksOf<Omit<ObjectOptions, "mesh">>;

const checkObject = (core: Core, options: ObjectOptions) =>
  checks.options({
    ...meshlessChecks(core),
    mesh: (value, name) =>
      value instanceof Mesh
        ? value.idIn(core)
        : checks.wrong(value, name, "a Mesh from world.addMesh"),
  })(options, "an object");

/** A mesh in its place in the level. */
export class LevelObject extends Placed {
  /** @internal */
  static create(core: Core, options: ObjectOptions): LevelObject {
    const given = checkObject(core, options);
    checks.required(given.mesh, "mesh");
    return LevelObject.#fromChecked(core, given);
  }

  /** @internal */
  static createBox(core: Core, options: BoxOptions): LevelObject {
    const checkBox = checks.options({
      ...meshlessChecks(core),
      min: checks.vector,
      max: checks.vector,
    });
    const { min, max, ...given } = checkBox(options, "a box");
    const { library, handle } = core;
    return library.scope(() => {
      const low = library.make("EarshotVec3", checks.required(min, "min"));
      const high = library.make("EarshotVec3", checks.required(max, "max"));
      const mesh = library.create((out) =>
        library.api.earshot_mesh_create_box(handle, low, high, out),
      );
      try {
        return LevelObject.#fromChecked(core, { ...given, mesh });
      } finally {
        library.api.earshot_mesh_destroy(handle, mesh);
      }
    });
  }

  static #fromChecked(
    core: Core,
    { position, rotation, ...fields }: ReturnType<typeof checkObject>,
  ): LevelObject {
    const { library, handle } = core;
    return library.scope(() => {
      const def = library.make("EarshotObjectDef", { ...fields, pose: { position, rotation } });
      const id = library.create((out) => library.api.earshot_object_create(handle, def, out));
      const object = new LevelObject(core, id, "object");
      object.notePose(position, rotation);
      return object;
    });
  }

  /** Changes the options that are given. */
  set(options: ObjectOptions): void {
    const { position, rotation, ...fields } = checkObject(this.core, options);
    const { library, handle } = this.core;
    library.scope(() => {
      const def = library.make("EarshotObjectDef");
      library.check(library.api.earshot_object_get(handle, this.id, def));
      library.write("EarshotObjectDef", def, { ...fields, pose: { position, rotation } });
      library.check(library.api.earshot_object_set(handle, this.id, def));
    });
    this.notePose(position, rotation);
  }

  destroy(): void {
    this.release("earshot_object_destroy");
  }

  /** @internal */
  sendPose(pose: number): number {
    const { core } = this;
    return core.library.api.earshot_objects_set_poses(
      core.handle,
      core.idAddress(this.id),
      1,
      pose,
      0,
    );
  }
}
