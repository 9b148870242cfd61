// The house of examples/house, with one more door.
import { parse } from "jsonc-parser";
import * as THREE from "three";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import type { MaterialOptions } from "earshot";
import sceneText from "../../../examples/house/house.json?raw";
import shellText from "../../../examples/house/house.obj?raw";
import { Door, type Level, type SoundName } from "./level.ts";

// As much of a scene file as the house uses.
type Triple = [number, number, number];
interface SceneObject {
  name: string;
  box?: { min: Triple; max: Triple };
  material?: string;
  door?: boolean;
  position?: Triple;
}
interface Scene {
  materials: Record<string, MaterialOptions>;
  objects: SceneObject[];
  sources: {
    name: string;
    position: Triple;
    gain?: number;
    attenuation?: { min_distance: number };
    sound: SoundName;
  }[];
}

const kitchenDoor: SceneObject = {
  name: "kitchen door",
  box: { min: [-0.022, 0, 0], max: [0.022, 2.1, 1] },
  material: "wood_door",
  door: true,
  position: [6.05, 0, 1],
};

const colours: Record<string, number> = {
  walls: 0xc08a6a,
  partition: 0xe6dfd0,
  ceiling: 0xd8d8d8,
  carpet: 0x5f7fa3,
  pane: 0x9fd4ee,
  concrete: 0x93a08a,
  curtain: 0xd9b64e,
  wood_door: 0x7a4e2d,
};

function lookOf(name = ""): THREE.Material {
  const transparent = name === "pane" || name === "curtain";
  return new THREE.MeshLambertMaterial({
    name,
    color: colours[name] ?? 0xffffff,
    transparent,
    opacity: transparent ? 0.45 : 1,
    flatShading: true,
  });
}

// Flat colours alone would hide the corners.
function outline(mesh: THREE.Mesh): void {
  mesh.add(
    new THREE.LineSegments(
      new THREE.EdgesGeometry(mesh.geometry),
      new THREE.LineBasicMaterial({ color: 0x000000, transparent: true, opacity: 0.3 }),
    ),
  );
}

export function makeHouse(): Level {
  const scene = parse(sceneText) as Scene;
  const root = new OBJLoader().parse(shellText);
  const meshes = () =>
    root.children.filter(
      (child): child is THREE.Mesh<THREE.BufferGeometry, THREE.Material> =>
        child instanceof THREE.Mesh,
    );
  for (const mesh of meshes()) mesh.material = lookOf(mesh.material.name);

  const doors: Door[] = [];
  for (const { name, box, material, door, position } of [...scene.objects, kitchenDoor]) {
    if (!box) continue;
    const bounds = new THREE.Box3().setFromArray([...box.min, ...box.max]);
    const geometry = new THREE.BoxGeometry(...bounds.getSize(new THREE.Vector3()).toArray());
    const mesh = new THREE.Mesh(
      geometry.translate(...bounds.getCenter(new THREE.Vector3()).toArray()),
      lookOf(material),
    );
    mesh.name = name;
    mesh.userData.earshot = { door };
    if (position) {
      mesh.position.set(...position);
      doors.push(new Door(mesh));
    }
    root.add(mesh);
  }
  meshes().forEach(outline);

  const sources = scene.sources.map(({ name, position, gain, attenuation, sound }) => ({
    name,
    sound,
    position: new THREE.Vector3(...position),
    options: { gain, attenuation: { minDistance: attenuation?.min_distance } },
  }));
  return {
    name: "the house",
    root,
    materials: scene.materials,
    sources,
    doors,
    start: new THREE.Vector3(1.5, 1.7, 9.5),
    heading: 0,
    flying: false,
  };
}
