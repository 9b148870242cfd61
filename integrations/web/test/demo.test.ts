// Drives the built demo page with keys and files, and measures what it plays. Screenshots are left
// in build-web/screenshots.
import assert from "node:assert/strict";
import { resolve } from "node:path";
import { after, test } from "node:test";
import { launch, serve } from "../tools/browser.ts";

const buildFolder = resolve(import.meta.dirname, "../../../build-web");
const server = await serve(`${buildFolder}/demo`);
const browser = await launch();
after(async () => {
  await browser.close();
  server.close();
});
const page = await browser.newPage({ viewport: { width: 900, height: 560 } });
page.setDefaultTimeout(120_000);
const errors: string[] = [];
page.on("pageerror", (error) => errors.push(error.message));

// Everything that goes to the loudspeakers also goes to a meter.
declare const meter: AnalyserNode;
await page.addInitScript(() => {
  const connect = Reflect.get(AudioNode.prototype, "connect") as (
    this: AudioNode,
    ...rest: unknown[]
  ) => AudioNode;
  Reflect.set(
    AudioNode.prototype,
    "connect",
    function (this: AudioNode, to: unknown, ...rest: unknown[]) {
      if (to instanceof AudioDestinationNode) {
        Object.assign(globalThis, {
          meter: connect.call(this, new AnalyserNode(this.context, { fftSize: 32768 })),
        });
      }
      return connect.call(this, to, ...rest);
    },
  );
});

/** In dB, over the meter's 0.7 s, once a second more has been played. */
const playedLevel = (): Promise<number> =>
  page.evaluate(async () => {
    const until = meter.context.currentTime + 1.2;
    while (meter.context.currentTime < until) await new Promise((wake) => setTimeout(wake, 50));
    const samples = new Float32Array(meter.fftSize);
    meter.getFloatTimeDomainData(samples);
    return (
      10 * Math.log10(samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length)
    );
  });

const radio = page.getByRole("row", { name: "radio" });
const radioLevel = async (): Promise<number> =>
  parseFloat((await radio.getByRole("cell").nth(1).textContent()) ?? "");
const screenshot = (name: string) =>
  page.screenshot({ path: `${buildFolder}/screenshots/${name}.png` });
const mapped = () => page.getByText(/An update takes [\d.]+ ms\.$/).waitFor();

async function drop(name: string, bytes: Uint8Array): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(file.bytes)], file.name));
      return transfer;
    },
    { name, bytes: [...bytes] },
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

// A floor of two triangles, 20 m square.
function floorFile(changes: object = {}): Uint8Array {
  const corners = new Float32Array([
    -10, 0, -10, -10, 0, 10, 10, 0, 10, -10, 0, -10, 10, 0, 10, 10, 0, -10,
  ]);
  const json = JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [
      {
        bufferView: 0,
        componentType: 5126,
        count: 6,
        type: "VEC3",
        min: [-10, 0, -10],
        max: [10, 0, 10],
      },
    ],
    bufferViews: [{ buffer: 0, byteLength: corners.byteLength }],
    buffers: [{ byteLength: corners.byteLength }],
    ...changes,
  }).padEnd(1024);
  const head = (text: string, ...numbers: number[]) => [
    Buffer.from(text),
    Buffer.from(new Uint32Array(numbers).buffer),
  ];
  return Buffer.concat([
    ...head("glTF", 2, 28 + json.length + corners.byteLength, json.length),
    ...head(`JSON${json}`, corners.byteLength),
    Buffer.from("BIN\0"),
    Buffer.from(corners.buffer),
  ]);
}

test("outside the house it is quiet, and with Earshot off the walls are gone", async () => {
  await page.goto(server.address);
  await page.getByRole("button", { name: "click to start" }).click();
  await radio.getByText("route").waitFor();
  await mapped();
  await screenshot("outside");
  const withWalls = await playedLevel();
  await page.keyboard.press("b");
  await page.getByText("Earshot is off").waitFor();
  const withoutWalls = await playedLevel();
  await page.keyboard.press("b");
  assert.ok(withWalls > -70 && withoutWalls > withWalls + 4, `${withWalls} and ${withoutWalls} dB`);
});

test("a door swings open, and walking in brings the radio near", async () => {
  const [shown, played] = [await radioLevel(), await playedLevel()];
  await page.keyboard.press("e");
  await radio.getByText("in sight").waitFor();
  await screenshot("door-open");
  await page.keyboard.down("w");
  await radio
    .getByRole("cell")
    .nth(1)
    .getByText(/^-?[0-3] dB/)
    .waitFor();
  await page.keyboard.up("w");
  await screenshot("inside");
  assert.ok((await radioLevel()) > shown + 15);
  assert.ok((await playedLevel()) > played + 10);
});

test("a bad file gives a message, and leaves the scene as it was", async () => {
  const files: [string, Uint8Array, RegExp][] = [
    [
      "<b>notes</b>.glb",
      Buffer.from("hello"),
      /^<b>notes<\/b>.glb was not opened: it is not a binary glTF/,
    ],
    ["empty.glb", Buffer.from(""), /^empty.glb was not opened/],
    ["short.glb", floorFile().subarray(0, 500), /cut short, at 500 of 1124 bytes/],
    ["bare.glb", floorFile({ nodes: [{}] }), /it has no triangles/],
    ["broken.glb", floorFile({ accessors: [] }), /^broken.glb was not opened: it is damaged/],
  ];
  for (const [name, bytes, message] of files) {
    await drop(name, bytes);
    await page.getByRole("alert").getByText(message).waitFor();
  }
  await screenshot("bad-file");
  assert.equal(await page.getByRole("heading").textContent(), "Earshot: the house");
  assert.equal(await page.getByRole("row").count(), 4);
  assert.ok((await playedLevel()) > -40);
});

test("a good file takes the house's place, with a radio in it", async () => {
  await drop("floor.glb", floorFile());
  await page.getByRole("heading", { name: "floor.glb" }).waitFor();
  await radio.getByText("in sight").waitFor();
  await screenshot("own-level");
  assert.equal(await page.getByRole("alert").textContent(), "");
  assert.ok((await playedLevel()) > -45);
  assert.deepEqual(errors, []);
});
