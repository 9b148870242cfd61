import * as THREE from "three";
import { readLevel } from "./dropped.ts";
import { makeHouse } from "./house.ts";
import { type Level, disposeOf } from "./level.ts";
import { element, say, showResults } from "./panel.ts";
import { Stage } from "./stage.ts";
import { View } from "./view.ts";
import { Visitor } from "./visitor.ts";

const canvas = element("view", HTMLCanvasElement);
const start = element("start", HTMLButtonElement);
const switches = {
  earshot: element("earshot", HTMLInputElement),
  routes: element("routes", HTMLInputElement),
};
const fileChooser = element("file", HTMLInputElement);
const causeOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

class Demo {
  readonly #view = new View(canvas);
  readonly #visitor = new Visitor();
  readonly #context = new AudioContext();
  readonly #outputs = {
    earshot: new GainNode(this.#context),
    plain: new GainNode(this.#context, { gain: 0 }),
  };
  #stage: Stage | undefined;
  #lastTime: number | undefined;
  #shownAt = -Infinity;
  // Files are opened one after another, so that the last one dropped is the one that stays.
  #opening = Promise.resolve();

  async run(): Promise<void> {
    // A source beside the ear in a live room can be over full scale.
    const limiter = new DynamicsCompressorNode(this.#context, {
      threshold: -6,
      knee: 3,
      ratio: 20,
    });
    for (const output of Object.values(this.#outputs)) output.connect(limiter);
    limiter.connect(this.#context.destination);
    await this.#enter(makeHouse());
    this.#listenForSwitches();
    this.#listenForFiles();
    this.#view.renderer.setAnimationLoop((time) => {
      this.#frame(time / 1000);
    });
    start.textContent = "Put on headphones, and click to start";
    start.disabled = false;
  }

  async #enter(level: Level): Promise<void> {
    const stage = await Stage.create(level, this.#visitor.camera, this.#outputs, say);
    if (this.#stage) {
      this.#stage.destroy();
      disposeOf(this.#stage.level.root.removeFromParent());
    }
    this.#stage = stage;
    this.#view.scene.add(level.root);
    this.#visitor.enter(level);
  }

  #frame(time: number): void {
    if (!this.#stage) return;
    // A page that was hidden must not leap ahead.
    const seconds = Math.min(time - (this.#lastTime ?? time), 0.25);
    this.#lastTime = time;
    this.#visitor.move(this.#stage.level, seconds);
    this.#stage.update(seconds);
    this.#view.draw(this.#stage, this.#visitor.camera, switches.routes.checked);
    if (time - this.#shownAt > 0.1) {
      this.#shownAt = time;
      showResults(this.#stage, switches.earshot.checked);
    }
  }

  #listenForSwitches(): void {
    for (const target of [start, canvas]) {
      target.addEventListener("click", () => {
        start.hidden = true;
        void this.#context.resume();
        // Where it is refused, dragging turns the view.
        void Promise.resolve(canvas.requestPointerLock()).catch(() => undefined);
      });
    }
    switches.earshot.addEventListener("change", () => {
      const gain = Number(switches.earshot.checked);
      this.#outputs.earshot.gain.setTargetAtTime(gain, this.#context.currentTime, 0.02);
      this.#outputs.plain.gain.setTargetAtTime(1 - gain, this.#context.currentTime, 0.02);
    });
    // Or Space, which flies up, would also press whatever was clicked last.
    addEventListener("pointerup", () =>
      setTimeout(() => (document.activeElement as HTMLElement | null)?.blur()),
    );
    addEventListener("keydown", ({ code, repeat, ctrlKey, metaKey }) => {
      if (repeat || ctrlKey || metaKey) return;
      if (code === "KeyB") switches.earshot.click();
      if (code === "KeyR") switches.routes.click();
      if (code === "KeyE") this.#swingNearestDoor();
      if (code === "KeyQ") this.#bringRadio();
    });
  }

  #swingNearestDoor(): void {
    const { position } = this.#visitor.camera;
    const distanceTo = (leaf: THREE.Object3D): number =>
      new THREE.Box3().setFromObject(leaf).distanceToPoint(position);
    this.#stage?.level.doors
      .toSorted((a, b) => distanceTo(a.leaf) - distanceTo(b.leaf))[0]
      ?.swing();
  }

  #bringRadio(): void {
    const radio = this.#stage?.sources[0];
    if (!radio) return;
    const place = this.#visitor.camera.localToWorld(new THREE.Vector3(0, -0.3, -0.8));
    radio.marker.position.copy(place);
    radio.node.teleport(place);
  }

  #listenForFiles(): void {
    addEventListener("dragover", (event) => {
      event.preventDefault();
    });
    addEventListener("drop", (event) => {
      event.preventDefault();
      this.#open(event.dataTransfer?.files[0]);
    });
    fileChooser.addEventListener("change", () => {
      this.#open(fileChooser.files?.[0]);
      fileChooser.value = "";
    });
  }

  #open(file: File | undefined): void {
    if (!file) return;
    this.#opening = this.#opening.then(async () => {
      say(`Opening ${file.name}…`);
      try {
        const level = await readLevel(file, this.#view.renderer);
        say("");
        await this.#enter(level);
      } catch (error) {
        say(`${file.name} was not opened: ${causeOf(error)}.`);
      }
    });
  }
}

try {
  await new Demo().run();
} catch (error) {
  start.hidden = true;
  say(`The demo cannot run here: ${causeOf(error)}`);
}
