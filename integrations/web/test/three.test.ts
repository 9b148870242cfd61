import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, decibels, importInProject, install } from "./project.ts";

install("three");
const THREE = await importInProject<typeof import("three")>("three");
const { World } = await importInProject<typeof import("earshot")>("earshot");
const { ThreeAdapter } = await importInProject<typeof import("earshot/three")>("earshot/three");

// The camera is at the origin, and a source 10 m ahead. Each wall's name is its loss in dB.
async function setUp(pathing = false) {
  const warnings: string[] = [];
  const world = await World.create({
    deterministic: true,
    airAbsorption: false,
    smoothingTime: 0,
    onWarning: (message) => warnings.push(message),
  });
  const scene = new THREE.Scene();
  const camera = new THREE.PerspectiveCamera();
  const adapter = new ThreeAdapter(world, scene, camera, {
    materialOf: ({ name }) => world.addMaterial({ transmissionLoss: Number(name) }),
  });
  const source = world.addSource({
    position: [0, 0, -10],
    occlusion: "single_ray",
    pathing,
    reflections: false,
  });
  const assertLoss = (expected: number) => {
    adapter.update(1);
    assertNear(-20 - decibels(source.result.dry[4]), expected, 0.01);
  };
  return { world, scene, camera, adapter, source, warnings, assertLoss };
}

const look = (loss: number) => new THREE.MeshBasicMaterial({ name: String(loss) });
const slab = () => new THREE.BoxGeometry(2, 2, 0.1);
function wall(loss: number) {
  const mesh = new THREE.Mesh(slab(), look(loss));
  mesh.position.set(0.1, 0.2, -5);
  return mesh;
}

test("it follows what appears, moves, hides, changes and goes", async () => {
  const { scene, adapter, world, assertLoss } = await setUp();
  const mesh = wall(7);
  const group = new THREE.Group().add(mesh);
  scene.add(group);
  assertLoss(7);
  group.position.x = 3;
  assertLoss(0);
  mesh.scale.x = -4;
  assertLoss(7);
  group.visible = false;
  assertLoss(0);
  mesh.userData.earshot = { ignore: false };
  mesh.material = look(9);
  assertLoss(9);
  mesh.geometry.translate(0, 5, 0);
  assertLoss(0);
  mesh.geometry = slab();
  assertLoss(9);
  group.userData.earshot = { door: true, openness: 1 };
  assertLoss(0);
  delete group.userData.earshot;
  assertLoss(9);
  group.removeFromParent();
  assertLoss(0);
  adapter.destroy();
  assert.throws(() => {
    adapter.update(0);
  }, /ThreeAdapter has been destroyed/);
  world.update(0);
});

test("each instance is a wall, unless it is past the count or scaled to nothing", async () => {
  const { scene, assertLoss } = await setUp();
  const walls = new THREE.InstancedMesh(slab(), look(5), 4);
  for (let index = 0; index < 4; index++) {
    walls.setMatrixAt(index, new THREE.Matrix4().makeTranslation(0.1, 0.2, -2 - index));
  }
  scene.add(walls);
  assertLoss(20);
  walls.count = 3;
  assertLoss(15);
  walls.setMatrixAt(0, new THREE.Matrix4().makeScale(0, 0, 0));
  walls.instanceMatrix.needsUpdate = true;
  assertLoss(10);
});

test("a sheared mesh is where it is drawn", async () => {
  const { scene, assertLoss } = await setUp();
  const mesh = wall(6);
  mesh.matrixAutoUpdate = false;
  scene.add(mesh);
  // It leans 3 m along x for each metre up, and the ray passes 0.8 m above its middle.
  for (const [lean, loss] of [
    [3, 6],
    [-3, 0],
    [3.1, 6],
    [0, 0],
  ] as const) {
    mesh.matrix.set(1, lean, 0, -2.4, 0, 1, 0, -0.8, 0, 0, 1, -5, 0, 0, 0, 1);
    mesh.matrixWorldNeedsUpdate = true;
    assertLoss(loss);
  }
});

test("groups have their own materials, and a level of detail counts once", async () => {
  const { scene, assertLoss } = await setUp();
  const sheet = new THREE.PlaneGeometry(8, 2, 2, 1);
  sheet.addGroup(0, 6, 0);
  sheet.addGroup(6, 6, 1);
  const mesh = new THREE.Mesh(sheet, [look(3), look(11)]);
  mesh.position.set(1, 0.2, -5);
  scene.add(mesh);
  assertLoss(3);
  mesh.position.x = -1;
  assertLoss(11);
  const [fine, coarse] = [wall(4), wall(30)];
  fine.visible = false;
  scene.clear().add(new THREE.LOD().addLevel(fine).addLevel(coarse, 10));
  assertLoss(4);
});

test("a box that is drawn from inside is a room, and not a solid", async () => {
  const { scene, source, adapter } = await setUp(true);
  const room = new THREE.Mesh(new THREE.BoxGeometry(4, 4, 4), look(20));
  room.position.z = -10;
  scene.add(room);
  adapter.update(1);
  assert.equal(source.result.pathStatus, "in_solid");
  room.material.side = THREE.BackSide;
  adapter.update(1);
  assert.equal(source.result.pathStatus, "unreachable");
});

test("a source rides its object, facing +z, and the listener rides the camera", async () => {
  const { scene, camera, adapter, source, world, assertLoss } = await setUp();
  const radio = new THREE.Mesh(new THREE.BoxGeometry(), look(40));
  radio.position.set(50, 0, 0);
  scene.add(radio, new THREE.Group().add(camera).translateX(40));
  adapter.attach(source, radio);
  source.set({ attenuation: { coneInner: 10, coneOuter: 20, coneOuterGain: 0.1 } });
  assertLoss(20);
  radio.lookAt(40, 0, 0);
  assertLoss(0);
  assert.deepEqual(world.listener.position, { x: 40, y: 0, z: 0 });
  assert.throws(() => {
    adapter.attach(source, "radio" as never);
  }, /must be a three.js object/);
});

test("a bad mesh is named once and left out, and the rest still work", async () => {
  const { scene, warnings, assertLoss } = await setUp();
  const [broken, mistagged] = [wall(1), wall(2)];
  broken.name = "ruin";
  broken.geometry.getAttribute("position").setX(0, NaN);
  mistagged.userData.earshot = { dor: true };
  mistagged.add(wall(16));
  scene.add(broken, mistagged, wall(8));
  assertLoss(8);
  assertLoss(8);
  await Promise.resolve();
  assert.equal(warnings.length, 2);
  assert.match(warnings[0] ?? "", /"ruin" is left out: vertex 0 /);
  assert.match(warnings[1] ?? "", /no option "dor"/);
});
