// A level as it is heard, both through Earshot and through Web Audio's own panners.
import * as THREE from "three";
import { EarshotNode, type SourceNode, World } from "earshot";
import { ThreeAdapter } from "earshot/three";
import type { Level } from "./level.ts";
import { makeLoop } from "./sounds.ts";

export interface Outputs {
  earshot: AudioNode;
  plain: AudioNode;
}

export interface StageSource {
  name: string;
  marker: THREE.Object3D;
  node: SourceNode;
  panner: PannerNode;
  loop: AudioBufferSourceNode;
}

function glide(parameters: AudioParam[], to: THREE.Vector3, time: number): void {
  parameters.forEach((parameter, axis) =>
    parameter.setTargetAtTime(to.getComponent(axis), time, 0.02),
  );
}

export class Stage {
  readonly level: Level;
  readonly world: World;
  readonly sources: StageSource[];
  readonly #adapter: ThreeAdapter;
  readonly #context: BaseAudioContext;

  /** It has a world of its own, so that the last stage is unharmed if this fails. */
  static async create(
    level: Level,
    camera: THREE.Camera,
    outputs: Outputs,
    onWarning: (message: string) => void,
  ): Promise<Stage> {
    const world = await World.create({ onWarning });
    try {
      const earshot = await EarshotNode.create(outputs.earshot.context, world, {
        output: "binaural",
        maxSources: 8,
      });
      return new Stage(level, camera, earshot, outputs);
    } catch (error) {
      world.destroy();
      throw error;
    }
  }

  private constructor(level: Level, camera: THREE.Camera, earshot: EarshotNode, outputs: Outputs) {
    const { world, context } = earshot;
    this.level = level;
    this.world = world;
    this.#context = context;
    const materials = new Map(
      Object.entries(level.materials).map(([name, options]) => [name, world.addMaterial(options)]),
    );
    const presets = world.materialPresets;
    const usual = world.addMaterial({ preset: "brick", absorption: 0.15 });
    this.#adapter = new ThreeAdapter(world, level.root, camera, {
      materialOf: ({ name }) => materials.get(name) ?? (presets.includes(name) ? name : usual),
    });
    earshot.connect(outputs.earshot);

    this.sources = level.sources.map(({ name, sound, position, options }) => {
      const marker = new THREE.Mesh(
        new THREE.SphereGeometry(0.12),
        new THREE.MeshBasicMaterial({ color: 0xff8a1e }),
      );
      marker.position.copy(position);
      level.root.add(marker);
      const node = earshot.createSource({ ...options, name });
      this.#adapter.attach(node, marker);
      const panner = new PannerNode(context, {
        panningModel: "HRTF",
        refDistance: options.attenuation?.minDistance ?? 1,
      });
      const loop = makeLoop(context, sound);
      loop.connect(node);
      loop
        .connect(new GainNode(context, { gain: options.gain ?? 1 }))
        .connect(panner)
        .connect(outputs.plain);
      loop.start();
      return { name, marker, node, panner, loop };
    });
  }

  update(seconds: number): void {
    for (const door of this.level.doors) door.move(seconds);
    this.#adapter.update(seconds);
    // Web Audio's own listener stays at the origin, so the panners are placed as the camera sees
    // them.
    for (const { marker, panner } of this.sources) {
      const seen = this.#adapter.camera.worldToLocal(marker.getWorldPosition(new THREE.Vector3()));
      glide(
        [panner.positionX, panner.positionY, panner.positionZ],
        seen,
        this.#context.currentTime,
      );
    }
  }

  destroy(): void {
    for (const { loop, panner } of this.sources) {
      loop.stop();
      panner.disconnect();
    }
    this.world.destroy();
  }
}
