// Draws the level and the routes.
import * as THREE from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import type { Stage } from "./stage.ts";

export class View {
  readonly renderer: THREE.WebGLRenderer;
  readonly scene = new THREE.Scene();
  readonly #routes = new LineSegments2(
    new LineSegmentsGeometry(),
    new LineMaterial({ color: 0x16e0ff, linewidth: 3, depthTest: false, transparent: true }),
  );

  constructor(canvas: HTMLCanvasElement) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    const sun = new THREE.DirectionalLight(0xffffff, 1.3);
    sun.position.set(3, 8, 5);
    this.scene.background = new THREE.Color(0xa9c9e8);
    this.scene.add(sun, new THREE.HemisphereLight(0xffffff, 0x8a8478, 1.7), this.#routes);
    this.#routes.frustumCulled = false;
    this.#routes.renderOrder = 1;
  }

  draw(stage: Stage, camera: THREE.PerspectiveCamera, showRoutes: boolean): void {
    if (
      camera.aspect !== innerWidth / innerHeight ||
      this.renderer.domElement.height !== innerHeight
    ) {
      this.renderer.setSize(innerWidth, innerHeight, false);
      camera.aspect = innerWidth / innerHeight;
      camera.updateProjectionMatrix();
    }
    const ends = showRoutes ? routeEnds(stage, camera) : [];
    this.#routes.visible = ends.length > 0;
    this.#routes.geometry.dispose();
    if (ends.length > 0) this.#routes.geometry = new LineSegmentsGeometry().setPositions(ends);
    this.renderer.render(this.scene, camera);
  }
}

// A leg that ends at the eye would be seen end on, so routes end low in front of it.
function routeEnds({ world }: Stage, camera: THREE.Camera): number[] {
  const { positions } = world.draw(["routes"]);
  const inFront = camera.localToWorld(new THREE.Vector3(0, -0.25, -0.4));
  const end = new THREE.Vector3();
  for (let index = 0; index < positions.length; index += 3) {
    if (end.fromArray(positions, index).distanceTo(camera.position) < 0.1) {
      inFront.toArray(positions, index);
    }
  }
  return [...positions];
}
