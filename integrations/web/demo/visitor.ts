// Moves the camera with the keys and the mouse.
import * as THREE from "three";
import type { Level } from "./level.ts";

const metresASecond = { walking: 2.4, flying: 4 };
const radiansASecond = 2;
const radiansAPixel = 0.0025;
const bodyRadius = 0.3;

export class Visitor {
  readonly camera = new THREE.PerspectiveCamera(70, 1, 0.05, 2000);
  readonly #held = new Set<string>();

  constructor() {
    this.camera.rotation.order = "YXZ";
    addEventListener("keydown", ({ code }) => this.#held.add(code));
    addEventListener("keyup", ({ code }) => this.#held.delete(code));
    addEventListener("blur", () => {
      this.#held.clear();
    });
    addEventListener("mousemove", ({ movementX, movementY, buttons, target }) => {
      // Dragging works too, where the browser will not lock the pointer.
      if (!document.pointerLockElement && !(buttons === 1 && target instanceof HTMLCanvasElement)) {
        return;
      }
      const { rotation } = this.camera;
      rotation.y -= movementX * radiansAPixel;
      rotation.x = THREE.MathUtils.clamp(rotation.x - movementY * radiansAPixel, -1.5, 1.5);
    });
  }

  enter({ start, heading }: Level): void {
    this.camera.position.copy(start);
    this.camera.rotation.set(0, heading, 0);
  }

  move(level: Level, seconds: number): void {
    const { position, rotation } = this.camera;
    rotation.y += this.#axis(["ArrowRight"], ["ArrowLeft"]) * radiansASecond * seconds;
    const step = new THREE.Vector3(
      this.#axis(["KeyA"], ["KeyD"]),
      level.flying ? this.#axis(["KeyC"], ["Space"]) : 0,
      this.#axis(["KeyW", "ArrowUp"], ["KeyS", "ArrowDown"]),
    )
      .applyAxisAngle(THREE.Object3D.DEFAULT_UP, rotation.y)
      .setLength(metresASecond[level.flying ? "flying" : "walking"] * seconds);
    // One axis at a time, so that the visitor slides along a wall.
    for (const part of [step.clone().setZ(0), new THREE.Vector3(0, 0, step.z)]) {
      if (level.flying || !this.#isBlocked(level, part)) position.add(part);
    }
  }

  #axis(less: string[], more: string[]): number {
    const isHeld = (code: string): boolean => this.#held.has(code);
    return Number(more.some(isHeld)) - Number(less.some(isHeld));
  }

  // By a ray at knee height from each side of the body.
  #isBlocked({ root }: Level, step: THREE.Vector3): boolean {
    const ahead = step.clone().normalize();
    const walls = root.children.filter((child) => child instanceof THREE.Mesh);
    return [-0.5, 0.5].some((side) => {
      const from = new THREE.Vector3(ahead.z, 0, -ahead.x)
        .multiplyScalar(side * bodyRadius)
        .add(this.camera.position)
        .setY(0.5);
      return (
        step.length() > 0 &&
        new THREE.Raycaster(from, ahead, 0, step.length() + bodyRadius).intersectObjects(
          walls,
          false,
        ).length > 0
      );
    });
  }
}
