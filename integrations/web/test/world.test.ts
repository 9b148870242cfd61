import assert from "node:assert/strict";
import { test } from "node:test";
import type { ErrorCode } from "earshot";
import { assertNear, decibels, importInProject } from "./project.ts";

const { World, EarshotError } = await importInProject<typeof import("earshot")>("earshot");
const still = { deterministic: true, airAbsorption: false, smoothingTime: 0 };
const kilohertz = 4;

test("a wall takes its loss, on top of the distance's", async () => {
  const world = await World.create(still);
  const radio = world.addSource({ position: [10, 0, 0], pathing: false });
  world.update(0);
  assertNear(decibels(radio.result.dry[kilohertz]), -20, 0.01);
  const material = world.addMaterial({ transmissionLoss: [1, 2, 3, 4, 25, 6, 7, 8] });
  const wall = world.addBox({ min: [2, -9, -9], max: [2.1, 9, 9], material });
  world.update(1);
  assertNear(decibels(radio.result.dry[kilohertz]), -45, 0.01);
  material.set({ transmissionLoss: 10 });
  world.update(1);
  assertNear(decibels(radio.result.dry[kilohertz]), -30, 0.01);
  wall.position = { x: 20, y: 0, z: 0 };
  radio.set({ gain: 0.1, attenuation: { minDistance: 5 } });
  radio.set({ attenuation: { maxDistance: 50 } });
  world.update(1);
  assertNear(radio.result.dry[kilohertz], 0.05, 1e-4);
});

test("in the mode that never waits, a route is found round a wall", async () => {
  const world = await World.create();
  world.addBox({ min: [-60, -60, 0], max: [3, 60, 1] });
  const radio = world.addSource({ position: [0, 0, -4], name: "rádio", reflections: false });
  world.listener.position = [0, 0, 5];
  for (let frame = 0; frame < 2000 && (frame < 60 || world.progress.refinement < 1); frame++) {
    world.update(1 / 60);
  }
  // Two 3-4-5 triangles and the wall's thickness.
  assert.equal(radio.result.pathStatus, "found");
  assertNear(radio.result.pathLength, 11, 0.1);
  assertNear(radio.result.direction.x, 0.6, 0.02);
  assert.deepEqual(radio.path.points[0], { x: 0, y: 0, z: -4 });
  assertNear(world.findPath([0, 0, -4], [0, 0, 5]).length, 11, 0.1);
  assert.deepEqual(
    world
      .hear({ position: [0, 0, -4] }, [
        [0, 0, 5],
        [0, 0, -6],
      ])
      .map(({ pathStatus }) => pathStatus),
    ["found", "direct"],
  );
  const { positions, colors, labels } = world.draw();
  assert.ok(positions.length > 18 && positions.length / 3 === colors.length / 4);
  assert.ok(labels.some(({ text }) => text.includes("rádio")));
  assert.equal(world.stats.playingSources, 1);
});

test("lengths are in the world's units", async () => {
  const world = await World.create({ ...still, unitsPerMetre: 100 });
  const radio = world.addSource({ position: [400, 0, 0] });
  world.update(0);
  assertNear(radio.result.dry[0], 0.25, 1e-4);
});

test("an area is heard from its nearest point", async () => {
  const world = await World.create(still);
  const river = world.addSource({ area: { min: [2, -1, -50], max: [5, 1, 50] }, pathing: false });
  world.update(0);
  assertNear(river.result.distance, 2, 1e-4);
  river.set({ area: null, position: [0, 7, 0] });
  world.update(0);
  assertNear(river.result.distance, 7, 1e-4);
});

test("memory grows for a large mesh, and is given back", async () => {
  const world = await World.create(still);
  const radio = world.addSource({ position: [-1, 0, 0], pathing: false });
  const vertices = Array.from({ length: 100_000 }, (_, index) => [
    index / 100,
    -1,
    -1,
    index / 100,
    2,
    -1,
    index / 100,
    -1,
    2,
  ]).flat();
  world.listener.position = [5, 0, 0];
  const mesh = world.addMesh({ vertices });
  const object = world.addObject({ mesh });
  world.update(0);
  assert.equal(radio.result.dry[0], 0);
  assert.ok(world.stats.memory > 5e6);
  mesh.destroy();
  object.destroy();
  for (let frame = 0; frame < 5; frame++) world.update(1);
  assert.ok(world.stats.memory < 1e6);
});

test("misuse throws an error that names the cause, and changes nothing", async () => {
  const [world, other] = [await World.create(still), await World.create()];
  const radio = world.addSource({ position: [1, 2, 3] });
  const gone = world.addSource();
  gone.destroy();
  gone.destroy();
  const triangle = [0, 0, 0, 1, 0, 0, 0, 1, 0];
  const any = (value: unknown) => value as never;
  const cases: [() => unknown, RegExp, ErrorCode?][] = [
    [() => world.addSource(any({ postion: [0, 0, 0] })), /no option "postion"; it has: position,/],
    [() => world.addSource(any([1, 2, 3])), /a source is an array of 3, but must be an object/],
    [() => world.addSource(any({ gain: "1" })), /gain is "1", but must be a finite number/],
    [() => world.addSource({ pathing: false, reflections: true }), /reflections need pathing/],
    [() => world.addSource({ wetGain: -1 }), /^wetGain is -1, but must be from 0/],
    [() => world.addSource(any({ occlusion: "multi" })), /one of: ignore, single_ray, multi_ray/],
    [() => world.addSource(any({ area: { min: [0, 0, 0] } })), /area needs either min and max/],
    [
      () => world.addSource({ attenuation: { minDistance: NaN } }),
      /attenuation.minDistance is NaN/,
    ],
    [() => (radio.position = [1, 2]), /position is an array of 2/],
    [() => (radio.position = { x: 1, y: NaN, z: 0 }), /position.y is NaN/],
    [() => (radio.rotation = [0, 90, 0]), /must be a quaternion/],
    [
      () => {
        radio.set({ position: [9, 9, 9], gain: -1 });
      },
      /gain is -1/,
    ],
    [
      () => world.addBox({ min: [0, 0, 0], max: [1, 1, 1], material: "bricks" }),
      /"bricks"; there are: .*wood_door/,
    ],
    [() => world.addBox(any({ min: [0, 0, 0] })), /max is required/],
    [() => world.addMesh({ vertices: [0, 0, 0, 1] }), /4 numbers, but needs three/],
    [
      () => world.addMesh({ vertices: triangle, indices: [0, 1, 3] }),
      /uses vertex 3, but there are only 3/,
    ],
    [() => world.addMesh({ vertices: triangle, indices: [0, 1, 1.5] }), /indices\[2\] is 1.5/],
    [
      () => world.addMesh({ vertices: triangle, faceMaterials: [0, 0] }),
      /2 entries, but there are 1 triangles/,
    ],
    [
      () => world.addObject({ mesh: other.addMesh({ vertices: triangle }) }),
      /mesh belongs to another world/,
    ],
    [() => world.addObject(any({ mesh: radio })), /mesh is of type Source, but must be a Mesh/],
    [
      () => {
        world.update(any(undefined));
      },
      /seconds is undefined/,
    ],
    [
      () => {
        world.set({ airAbsorption: true, voxelSize: 100 });
      },
      /voxelSize, in metres, is 100/,
    ],
    [() => new (World as unknown as new () => unknown)(), /await World.create/],
    [() => gone.result, /source has been destroyed/, "destroyed"],
    [
      () => {
        other.destroy();
        other.update(0);
      },
      /world has been destroyed/,
      "destroyed",
    ],
  ];
  for (const [misuse, message, code = "invalid_argument"] of cases) {
    assert.throws(misuse, { name: "EarshotError", code, message });
  }
  assert.throws(() => ((radio.position as { x: number }).x = 5), TypeError);

  world.update(0);
  assert.deepEqual(radio.position, { x: 1, y: 2, z: 3 });
  assertNear(radio.result.dry[7], 1 / Math.sqrt(14), 1e-5);
  assert.equal(world.stats.playingSources, 1);
  await assert.rejects(World.create({ backgroundSlice: 0 }), EarshotError);
  await assert.rejects(World.create({ wasm: new Uint8Array(8) }), { code: "not_loaded" });
});

test("the library's warnings reach the game", async () => {
  const warnings: string[] = [];
  const world = await World.create({
    ...still,
    memoryBudget: 1,
    voxelSize: 0.02,
    onWarning: (message) => warnings.push(message),
  });
  for (let x = 0; x < 12; x++) world.addBox({ min: [x, 0, 0], max: [x + 0.1, 3, 12] });
  world.addSource({ position: [5.5, 1, 6], reflections: false });
  world.update(0);
  await Promise.resolve();
  assert.match(warnings.join(), /voxel/);
});
