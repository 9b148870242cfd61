// Plays a workload that bench_update wrote, through the package's own API in Chromium, and prints
// the seconds that it has taken by the end of each frame. bench/update/table.py runs this.
// usage: node update.ts WORKLOAD.json
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { launch, serve } from "../tools/browser.ts";

interface Stroll {
  from: number[];
  to: number[];
}
interface Workload {
  seconds: number;
  pathing: boolean;
  reflections: boolean;
  syncDistance: number;
  loss: number[];
  walls: number[];
  sources: Stroll[];
  listener: Stroll;
}

async function play(json: string): Promise<number[]> {
  const { seconds, pathing, reflections, syncDistance, loss, walls, sources, listener } =
    JSON.parse(json) as Workload;
  const { World } = await import("earshot");
  const world = await World.create({ deterministic: true, occlusionMaxSyncDistance: syncDistance });
  world.addObject({
    mesh: world.addMesh({ vertices: walls }),
    material: world.addMaterial({ transmissionLoss: loss }),
  });
  const movers = sources
    .map((stroll) => ({
      ...stroll,
      thing: world.addSource({ position: stroll.from, pathing, reflections }),
    }))
    .filter(({ from, to }) => from.some((value, axis) => value !== to[axis]));
  world.listener.position = listener.from;
  const rate = 60;
  for (let frame = 0; frame < rate || (pathing && world.progress.refinement < 1); frame++) {
    world.update(1 / rate);
  }

  const all = [...movers, { ...listener, thing: world.listener }];
  const totals = [];
  const start = performance.now();
  for (let frame = 1; frame <= seconds * rate; frame++) {
    const share = frame / (seconds * rate);
    for (const { thing, from, to } of all) {
      thing.position = from.map((value, axis) => value + share * ((to[axis] ?? 0) - value));
    }
    world.update(1 / rate);
    totals.push((performance.now() - start) / 1000);
  }
  return totals;
}

const server = await serve(fileURLToPath(new URL("..", import.meta.url)));
const browser = await launch();
try {
  const page = await browser.newPage();
  await page.goto(`${server.address}bench/`);
  console.log((await page.evaluate(play, readFileSync(process.argv[2] ?? "", "utf8"))).join("\n"));
} finally {
  await browser.close();
  server.close();
}
