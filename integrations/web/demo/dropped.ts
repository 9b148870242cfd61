// Reads a visitor's own level.
import * as THREE from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";
import type { MeshTags } from "earshot/three";
import { Door, type Level } from "./level.ts";

const eyeHeight = 1.7;

async function parse(file: File, renderer: THREE.WebGLRenderer): Promise<THREE.Object3D> {
  const bytes = await file.arrayBuffer();
  if (new TextDecoder().decode(bytes.slice(0, 4)) !== "glTF") {
    throw new Error("it is not a binary glTF file. Export the level as .glb");
  }
  const stated = bytes.byteLength < 12 ? 12 : new DataView(bytes).getUint32(8, true);
  if (bytes.byteLength < stated) {
    throw new Error(`it is cut short, at ${bytes.byteLength} of ${stated} bytes`);
  }

  // A file that names others must not make the page fetch them.
  const manager = new THREE.LoadingManager().setURLModifier((address) =>
    /^(blob|data):/.test(address) ? address : "data:,",
  );
  const draco = new DRACOLoader();
  const ktx2 = new KTX2Loader().detectSupport(renderer);
  const loader = new GLTFLoader(manager)
    .setDRACOLoader(draco)
    .setKTX2Loader(ktx2)
    .setMeshoptDecoder(MeshoptDecoder);
  try {
    const { scene } = (await loader.parseAsync(bytes, "")) as { scene?: THREE.Object3D };
    return scene ?? new THREE.Group();
  } catch (cause) {
    throw new Error(`it is damaged, or needs other files (${String(cause)})`, { cause });
  } finally {
    draco.dispose();
    ktx2.dispose();
  }
}

// The middle four fifths of the vertices, in plan, since a town may stand on a far larger plain.
function busiestPart(root: THREE.Object3D, bounds: THREE.Box3): THREE.Box3 {
  const points: THREE.Vector3[] = [];
  root.traverse((object) => {
    const position = (object as Partial<THREE.Mesh>).geometry?.attributes.position;
    for (let index = 0; position && index < position.count; index += 17) {
      points.push(
        new THREE.Vector3().fromBufferAttribute(position, index).applyMatrix4(object.matrixWorld),
      );
    }
  });
  const part = bounds.clone();
  for (const axis of points.length >= 20 ? (["x", "z"] as const) : []) {
    const sorted = Float64Array.from(points, (point) => point[axis]).sort();
    part.min[axis] = sorted[Math.floor(0.1 * sorted.length)] ?? 0;
    part.max[axis] = sorted[Math.floor(0.9 * sorted.length)] ?? 0;
  }
  return part;
}

// Places at eye height over a floor, those under a roof first, and then from the middle outwards.
function standingPlaces(root: THREE.Object3D, bounds: THREE.Box3): THREE.Vector3[] {
  const down = new THREE.Vector3(0, -1, 0);
  const centre = bounds.getCenter(new THREE.Vector3());
  const size = bounds.getSize(new THREE.Vector3());
  const places: { at: THREE.Vector3; roofed: boolean }[] = [];
  for (let index = 0; index < 32; index++) {
    // A sunflower spiral covers the plan evenly.
    const reach = Math.sqrt((index + 0.5) / 32) / 2;
    const top = new THREE.Vector3(
      centre.x + size.x * reach * Math.cos(2.4 * index),
      bounds.max.y + 1,
      centre.z + size.z * reach * Math.sin(2.4 * index),
    );
    const floors = new THREE.Raycaster(top, down).intersectObject(root).filter(({ face }) => face);
    const floor = floors.findLast(
      ({ point }, order) => (floors[order - 1]?.point.y ?? Infinity) - point.y > eyeHeight + 0.5,
    );
    if (floor) {
      places.push({ at: floor.point.setY(floor.point.y + eyeHeight), roofed: floor !== floors[0] });
    }
  }
  return places.sort((a, b) => Number(b.roofed) - Number(a.roofed)).map(({ at }) => at);
}

/** Throws if the file is of no use. */
export async function readLevel(file: File, renderer: THREE.WebGLRenderer): Promise<Level> {
  const root = await parse(file, renderer);
  const doors: Door[] = [];
  let meshCount = 0;
  root.traverse((object) => {
    if (object instanceof THREE.Mesh) meshCount++;
    if ((object.userData.earshot as MeshTags | null | undefined)?.door) {
      doors.push(new Door(object));
    }
  });
  const bounds = new THREE.Box3().setFromObject(root, true);
  if (meshCount === 0 || bounds.isEmpty()) throw new Error("it has no triangles");
  if (!Number.isFinite(bounds.min.distanceTo(bounds.max))) {
    throw new Error("some of its vertices are not finite numbers");
  }

  const [start = bounds.getCenter(new THREE.Vector3()), ...others] = standingPlaces(
    root,
    busiestPart(root, bounds),
  );
  const radio =
    others.find((place) => place.distanceTo(start) > 3 && place.distanceTo(start) < 12) ??
    start.clone().setZ(start.z - 3);
  return {
    name: file.name,
    root,
    materials: {},
    sources: [
      {
        name: "radio",
        sound: "melody",
        position: radio,
        options: { attenuation: { minDistance: 2 } },
      },
    ],
    doors,
    start,
    heading: Math.atan2(start.x - radio.x, start.z - radio.z),
    flying: true,
  };
}
