import * as checks from "./checks.ts";
import { Core } from "./core.ts";
import { EarshotError, messageOf, refuse } from "./error.ts";
import { LOG_WARNING, layouts } from "./generated/c_api.ts";
import { LevelObject, Material, Mesh, presetNames } from "./geometry.ts";
import { Library } from "./library.ts";
import { loadModule } from "./load.ts";
import { readDrawing, readPath, readResult } from "./results.ts";
import { Listener, Source, checkSource, makeSourceDef } from "./source.ts";
import type * as types from "./types.ts";

const settingChecks = {
  occlusionMaxDistance: checks.number,
  occlusionMaxSyncDistance: checks.number,
  pathMaxLength: checks.number,
  smoothingTime: checks.number,
  diffractionStrength: checks.number,
  airAbsorption: checks.flag,
  echoSources: checks.count,
  voxelSize: checks.number,
  memoryBudget: checks.count,
} satisfies checks.ChecksOf<types.Settings>;
const checkSettings = checks.options(settingChecks);

const checkWorld = checks.options({
  ...settingChecks,
  unitsPerMetre: checks.number,
  // At 0 the library would start threads, which it cannot here.
  backgroundSlice: (value, name) =>
    checks.number(value, name) >= 1e-6 ? (value as number) : checks.wrong(value, name, "above 0"),
  deterministic: checks.flag,
  onWarning: (value, name) =>
    typeof value === "function"
      ? (value as (message: string) => void)
      : checks.wrong(value, name, "a function"),
  wasm: (value) => value as types.WorldOptions["wasm"],
} satisfies checks.ChecksOf<types.WorldOptions>);

/** @internal What plays a world's sources. */
export interface Follower {
  updated(seconds: number): void;
  destroy(): void;
}

/**
 * A level, its sources and one listener. It needs no audio, and runs on the thread that made it.
 */
export class World {
  readonly listener: Listener;
  /** @internal */
  readonly core: Core;
  /** @internal */
  readonly module: WebAssembly.Module;
  /** @internal */
  readonly followers = new Set<Follower>();
  /** @internal */
  readonly warn: (message: string) => void;

  static async create(options: types.WorldOptions = {}): Promise<World> {
    const {
      wasm,
      onWarning,
      unitsPerMetre = 1,
      backgroundSlice = 0.003,
      deterministic,
      ...settings
    } = checkWorld(options, "a world");
    // It is put off, since the library is in the middle of a call, and must not be entered again.
    const warn = (message: string): void => {
      queueMicrotask(() => {
        if (onWarning) onWarning(message);
        else console.warn(`Earshot: ${message}`);
      });
    };
    const module = await loadModule(wasm);
    const imports = Library.imports(
      () => library,
      (level, text) => {
        if (level >= LOG_WARNING) warn(library.text(text));
      },
    );
    const library: Library = await WebAssembly.instantiate(module, imports)
      .then((instance) => new Library(instance))
      .catch((cause: unknown) => {
        throw new EarshotError("not_loaded", `earshot.wasm could not start: ${messageOf(cause)}`, {
          cause,
        });
      });
    const handle = library.scope(() => {
      const log = library.api.earshot_web_log_hook();
      const def = library.make("EarshotWorldDef", {
        unitsPerMetre,
        backgroundSlice,
        deterministic,
        log,
      });
      const made = library.temporary(4);
      library.check(library.api.earshot_world_create(def, made));
      return library.view.getUint32(made, true);
    });
    const world = new World(new Core(library, handle, unitsPerMetre), module, warn);
    world.#apply(settings);
    return world;
  }

  private constructor(core: Core, module: WebAssembly.Module, warn: (message: string) => void) {
    if (!(core instanceof Core)) refuse('a world is made by "await World.create()", not by "new"');
    const { library, handle } = core;
    core.listener = library.scope(() =>
      library.create((out) =>
        library.api.earshot_listener_create(handle, library.make("EarshotListenerDef"), out),
      ),
    );
    this.listener = new Listener(core, core.listener, "listener");
    this.core = core;
    this.module = module;
    this.warn = warn;
  }

  /** The names of the built-in materials. */
  get materialPresets(): string[] {
    return presetNames(this.core);
  }

  addMaterial(options: types.MaterialOptions): Material {
    return Material.create(this.core, options);
  }

  /** Builds a ray tree at once, which takes about a second for a million triangles. */
  addMesh(options: types.MeshOptions): Mesh {
    return Mesh.create(this.core, options);
  }

  addObject(options: types.ObjectOptions & { mesh: Mesh }): LevelObject {
    return LevelObject.create(this.core, options);
  }

  addBox(options: types.BoxOptions): LevelObject {
    return LevelObject.createBox(this.core, options);
  }

  /** A source whose results you only read. `EarshotNode.createSource` makes one that is heard. */
  addSource(options: types.SourceOptions = {}): Source {
    return Source.create(this.core, options);
  }

  /** Changes the settings that are given. */
  set(settings: types.Settings): void {
    this.#apply(checkSettings(settings, "the settings"));
  }

  /** Takes in every change, and works out what is heard. Call it once a frame. */
  update(seconds: number): void {
    const { library, handle } = this.core;
    library.check(library.api.earshot_world_update(handle, checks.number(seconds, "seconds")));
    for (const follower of this.followers) follower.updated(seconds);
  }

  /**
   * What each ear would hear of a sound, in the level of the last update. `reflections` is off
   * unless given.
   */
  hear(sound: types.SourceOptions, ears: readonly types.VectorLike[]): types.Result[] {
    const places = checks.list(checks.vector)(ears, "ears");
    const { library, handle } = this.core;
    const { bytes } = layouts.EarshotResult;
    return library.scope(() => {
      const def = makeSourceDef(library, checkSource(sound, "a source"), false);
      const points = library.copy(new Float64Array(places.flatMap(({ x, y, z }) => [x, y, z])));
      const results = library.temporary(places.length * bytes);
      library.check(
        library.api.earshot_hear(handle, def, points, places.length, 0, results, bytes),
      );
      return places.map((_, index) => readResult(library, results + index * bytes));
    });
  }

  /**
   * Finds a route through the air, in the level of the last update. It first maps what it needs.
   */
  findPath(from: types.VectorLike, to: types.VectorLike): types.Path {
    const { library, handle } = this.core;
    const point = (value: unknown, name: string): number =>
      library.make("EarshotVec3", checks.vector(value, name));
    return readPath(library, (path) =>
      library.api.earshot_path_find(handle, point(from, "from"), point(to, "to"), path),
    );
  }

  /** Lines and labels that show what the last update found. */
  draw(kinds: readonly types.DrawKind[] = ["sources", "routes"]): types.Drawing {
    return readDrawing(this.core, kinds);
  }

  /** How far the level is mapped. Until then, sources are heard by their rays alone. */
  get progress(): types.Progress {
    const { library, handle } = this.core;
    return library.scope(() => {
      const address = library.make("EarshotProgress");
      library.check(library.api.earshot_world_get_progress(handle, address));
      const { air, refinement } = library.read("EarshotProgress", address);
      return { air, refinement };
    });
  }

  get stats(): types.Stats {
    const { library, handle } = this.core;
    return library.scope(() => {
      const address = library.make("EarshotStats");
      library.check(library.api.earshot_world_get_stats(handle, address));
      const all = library.read("EarshotStats", address);
      const { playingSources, routes, updateSeconds, deferredSearches, estimatedRoutes } = all;
      const { estimatedReverbs, fullCells, cutGraphs, omittedReverbTiles } = all;
      return {
        playingSources,
        routes,
        updateSeconds,
        memory: Number(all.memory),
        deferredSearches,
        estimatedRoutes,
        estimatedReverbs,
        fullCells,
        cutGraphs,
        omittedReverbTiles,
      };
    });
  }

  /** Frees everything in it, and destroys the EarshotNodes that play it. */
  destroy(): void {
    for (const follower of this.followers) follower.destroy();
    this.core.destroy();
  }

  #apply({ voxelSize, memoryBudget, ...fields }: ReturnType<typeof checkSettings>): void {
    const { library, handle } = this.core;
    const { api } = library;
    library.scope(() => {
      const before = library.make("EarshotSettings");
      const volume = library.make("EarshotVolume");
      library.check(api.earshot_world_get_settings(handle, before));
      library.check(api.earshot_world_get_volume(handle, volume));
      const settings = library.make("EarshotSettings", {
        ...library.read("EarshotSettings", before),
        ...fields,
      });
      library.write("EarshotVolume", volume, { voxelSize, memoryBudget });
      library.check(api.earshot_world_set_settings(handle, settings));
      const status = api.earshot_world_set_volume(handle, volume);
      // A call that is refused changes nothing.
      if (status !== 0) api.earshot_world_set_settings(handle, before);
      library.check(status);
    });
  }
}
