// Sources, and the listener.
import * as checks from "./checks.ts";
import type { Core } from "./core.ts";
import { refuse } from "./error.ts";
import * as C from "./generated/c_api.ts";
import { Placed } from "./handle.ts";
import type { Library } from "./library.ts";
import { readPath, readResult } from "./results.ts";
import type {
  AttenuationOptions,
  Path,
  QuaternionLike,
  Result,
  SourceOptions,
  VectorLike,
} from "./types.ts";

const checkAttenuation = checks.options(
  {
    model: checks.choice({
      inverse: C.MODEL_INVERSE,
      linear: C.MODEL_LINEAR,
      exponential: C.MODEL_EXPONENTIAL,
      none: C.MODEL_NONE,
    }),
    minDistance: checks.number,
    maxDistance: checks.number,
    beyondMax: checks.choice({
      hold: C.BEYOND_MAX_HOLD,
      continue: C.BEYOND_MAX_CONTINUE,
      silence: C.BEYOND_MAX_SILENCE,
    }),
    rolloff: checks.number,
    coneInner: checks.number,
    coneOuter: checks.number,
    coneOuterGain: checks.number,
  } satisfies checks.ChecksOf<AttenuationOptions>,
  true,
);

const checkShape = checks.options(
  {
    min: checks.vector,
    max: checks.vector,
    center: checks.vector,
    radius: checks.number,
    fadeDistance: checks.number,
  },
  true,
);

function checkArea(value: unknown, name: string) {
  if (value === null) return null;
  const shape = checkShape(value, name);
  const keys = Object.keys(shape)
    .filter((key) => key !== "fadeDistance")
    .sort()
    .join();
  if (keys !== "max,min" && keys !== "center,radius") {
    refuse(`${name} needs either min and max, or center and radius`);
  }
  return { ...shape, kind: shape.center ? C.SHAPE_SPHERE : C.SHAPE_BOX };
}

/** @internal */
export const sourceChecks = {
  position: checks.vector,
  rotation: checks.quaternion,
  name: checks.text,
  gain: checks.number,
  wetGain: checks.number,
  priority: checks.number,
  playing: checks.flag,
  attenuation: checkAttenuation,
  occlusion: checks.choice({
    ignore: C.OCCLUSION_IGNORE,
    single_ray: C.OCCLUSION_SINGLE_RAY,
    multi_ray: C.OCCLUSION_MULTI_RAY,
  }),
  pathing: checks.flag,
  reflections: checks.flag,
  radius: checks.number,
  area: checkArea,
  outdoors: checks.flag,
} satisfies checks.ChecksOf<SourceOptions>;
/** @internal */
export const checkSource = checks.options(sourceChecks);
type CheckedSource = ReturnType<typeof checkSource>;

function writeSource(library: Library, def: number, given: CheckedSource): void {
  const { position, rotation, name, attenuation, occlusion, area, ...fields } = given;
  if (fields.pathing === 0 && fields.reflections === 1) {
    refuse("reflections need pathing, which is false");
  }
  if (fields.pathing === 0) fields.reflections ??= 0;
  const before = attenuation && library.read("EarshotSourceDef", def).attenuation;
  library.write("EarshotSourceDef", def, {
    ...fields,
    pose: { position, rotation },
    occlusionMode: occlusion,
    name: name === undefined ? undefined : library.copy(name),
    area: area === null ? 0 : area && library.make("EarshotShape", area),
    attenuation:
      attenuation &&
      library.make("EarshotAttenuation", {
        ...(before ? library.read("EarshotAttenuation", before) : {}),
        ...attenuation,
      }),
  });
}

/** @internal A temporary EarshotSourceDef. Unlike C's, its defaults have everything on. */
export function makeSourceDef(
  library: Library,
  given: CheckedSource,
  reflections: boolean,
): number {
  const def = library.make("EarshotSourceDef", {
    occlusionMode: C.OCCLUSION_MULTI_RAY,
    pathing: 1,
    reflections: Number(reflections),
  });
  writeSource(library, def, given);
  return def;
}

export class Listener extends Placed {
  /** @internal How many times it has been teleported. */
  jumps = 0;

  /** Moves it with no glide from where it was, and cuts the reverb that is ringing. */
  teleport(position: VectorLike, rotation: QuaternionLike = this.rotation): void {
    this.jumpTo(position, rotation);
    this.jumps++;
  }

  /** @internal */
  sendPose(pose: number, flags: number): number {
    return this.core.library.api.earshot_listener_set_pose(this.core.handle, this.id, pose, flags);
  }
}

/** A place that sound comes from. To hear it as well, make it with `EarshotNode.createSource`. */
export class Source extends Placed {
  /** @internal */
  static create(core: Core, options: SourceOptions): Source {
    const given = checkSource(options, "a source");
    const { library, handle } = core;
    return library.scope(() => {
      const def = makeSourceDef(library, given, true);
      const source = new Source(
        core,
        library.create((out) => library.api.earshot_source_create(handle, def, out)),
        "source",
      );
      source.notePose(given.position, given.rotation);
      return source;
    });
  }

  /** What the listener hears of it, as of the last update. Each reading makes a new object. */
  get result(): Result {
    const { core } = this;
    const { library, handle, listener } = core;
    const { bytes } = C.layouts.EarshotResult;
    return library.scope(() => {
      const result = library.temporary(bytes);
      library.check(
        library.api.earshot_results_get(
          handle,
          listener,
          core.idAddress(this.id),
          1,
          result,
          bytes,
        ),
      );
      return readResult(library, result);
    });
  }

  /** The route that carries most of its sound, as of the last update. */
  get path(): Path {
    const { library, handle, listener } = this.core;
    return readPath(library, (path) =>
      library.api.earshot_source_get_path(handle, listener, this.id, path),
    );
  }

  /** Changes the options that are given. */
  set(options: SourceOptions): void {
    const given = checkSource(options, "a source");
    const { library, handle } = this.core;
    library.scope(() => {
      const def = library.make("EarshotSourceDef");
      library.check(library.api.earshot_source_get(handle, this.id, def));
      writeSource(library, def, given);
      library.check(library.api.earshot_source_set(handle, this.id, def));
    });
    this.notePose(given.position, given.rotation);
  }

  /** Moves it with no glide from where it was. */
  teleport(position: VectorLike, rotation: QuaternionLike = this.rotation): void {
    this.jumpTo(position, rotation);
  }

  destroy(): void {
    this.release("earshot_source_destroy");
  }

  /** @internal */
  sendPose(pose: number, flags: number): number {
    const { core } = this;
    return core.library.api.earshot_sources_set_poses(
      core.handle,
      core.idAddress(this.id),
      1,
      pose,
      0,
      flags,
    );
  }
}
