// The renderer in Chromium's AudioWorklet, with the package served as it is installed.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { EarshotNode, EarshotNodeOptions, World } from "earshot";
import { launch, serve } from "../tools/browser.ts";
import { assertNear, project, write } from "./project.ts";

write(
  "index.html",
  '<script type="importmap">{"imports": {"earshot": "/node_modules/earshot/dist/index.js"}}</script>',
);
const server = await serve(project);
const browser = await launch("--autoplay-policy=no-user-gesture-required");
after(async () => {
  await browser.close();
  server.close();
});
const page = await browser.newPage();
await page.goto(server.address);

// The page's own helpers.
declare function offline(
  options?: EarshotNodeOptions,
): Promise<{ context: OfflineAudioContext; world: World; earshot: EarshotNode }>;
declare function tone(context: BaseAudioContext, to: AudioNode): void;
declare function click(): AudioBuffer;
/** Of each channel, in dB, between two times. */
declare function levels(sound: AudioBuffer, from: number, to: number): number[];
await page.evaluate(async () => {
  const { EarshotNode, World } = await import("earshot");
  const helpers: {
    offline: typeof offline;
    tone: typeof tone;
    click: typeof click;
    levels: typeof levels;
  } = {
    async offline(options) {
      const channels = options?.output === "mono" ? 1 : options?.output === "5.1" ? 6 : 2;
      const context = new OfflineAudioContext(channels, 96000, 48000);
      const world = await World.create({ deterministic: true, airAbsorption: false });
      const earshot = await EarshotNode.create(context, world, options);
      earshot.connect(context.destination);
      return { context, world, earshot };
    },
    tone(context, to) {
      const oscillator = new OscillatorNode(context, { frequency: 1000 });
      oscillator.connect(to);
      oscillator.start();
    },
    click() {
      const buffer = new AudioBuffer({ length: 96, sampleRate: 48000 });
      buffer.getChannelData(0)[0] = 1;
      return buffer;
    },
    levels: (sound, from, to) =>
      Array.from({ length: sound.numberOfChannels }, (_, channel) => {
        const part = sound
          .getChannelData(channel)
          .subarray(from * sound.sampleRate, to * sound.sampleRate);
        return (
          10 *
          Math.log10(1e-30 + part.reduce((sum, sample) => sum + sample * sample, 0) / part.length)
        );
      }),
  };
  Object.assign(globalThis, helpers);
});

test("a tone is heard at its distance's level in the open, and 25 dB lower behind a wall", async () => {
  assert.equal(await page.evaluate(() => crossOriginIsolated), false);
  for (const loss of [0, 25]) {
    const [level] = await page.evaluate(async (transmissionLoss) => {
      const { context, world, earshot } = await offline({ output: "mono" });
      if (transmissionLoss > 0) {
        world.addBox({
          min: [2, -9, -9],
          max: [2.1, 9, 9],
          material: world.addMaterial({ transmissionLoss }),
        });
      }
      tone(context, earshot.createSource({ position: [4, 0, 0], pathing: false, wetGain: 0 }));
      world.update(0);
      await earshot.synced();
      return levels(await context.startRendering(), 1, 2);
    }, loss);
    // A sine is 3.01 dB under its peak, and 4 m takes 12.04 dB.
    assertNear(level, -15.05 - loss, 0.2);
  }
});

test("sound comes from the end of the wall that it goes round", async () => {
  for (const side of [-1, 1]) {
    const [left = 0, right = 0] = await page.evaluate(async (x) => {
      const { context, world, earshot } = await offline();
      world.addBox({ min: [-10 - 8 * x, -20, -1.2], max: [10 - 8 * x, 20, -1] });
      tone(context, earshot.createSource({ position: [0, 0, -4], reflections: false, wetGain: 0 }));
      world.update(0);
      await earshot.synced();
      return levels(await context.startRendering(), 1, 2);
    }, side);
    assert.ok(side * (right - left) > 2, `${left} and ${right}`);
  }
});

test("a source straight ahead is in the centre loudspeaker of six", async () => {
  const all = await page.evaluate(async () => {
    const { context, world, earshot } = await offline({ output: "5.1" });
    tone(context, earshot.createSource({ position: [0, 0, -4] }));
    world.update(0);
    await earshot.synced();
    return levels(await context.startRendering(), 1, 2);
  });
  assertNear(all[2], -15.05, 0.3);
  assert.equal(all.filter((level) => level > -30).length, 1);
});

test("a click in a room rings for as long as Eyring's formula says", async () => {
  for (const reflections of [true, false]) {
    const [early = 0, late = 0] = await page.evaluate(async (own) => {
      const { context, world, earshot } = await offline({ output: "mono" });
      const material = world.addMaterial({ absorption: 0.1 });
      for (const axis of [0, 1, 2]) {
        for (const at of [-3.2, 3]) {
          world.addBox({
            min: [-3.2, -3.2, -3.2].with(axis, at),
            max: [3.2, 3.2, 3.2].with(axis, at + 0.2),
            material,
          });
        }
      }
      earshot.play(click(), { position: [1, 0.5, -2], reflections: own });
      world.update(0);
      await earshot.synced();
      const sound = await context.startRendering();
      return [...levels(sound, 0.2, 0.5), ...levels(sound, 0.8, 1.1)];
    }, reflections);
    // 0.161 × 216 m³ / (216 m² × -ln 0.9)
    assertNear((60 * 0.6) / (early - late), 1.53, 0.3);
  }
});

test("a one-shot keeps its first sample, and is late by its travel time", async () => {
  const [before = 0, during] = await page.evaluate(async () => {
    const { context, world, earshot } = await offline({ output: "mono" });
    earshot.play(click(), {
      position: [0, 0, -171.5],
      propagationDelay: true,
      attenuation: { model: "none" },
    });
    world.update(0);
    await earshot.synced();
    const sound = await context.startRendering();
    return [...levels(sound, 0, 0.49), ...levels(sound, 0.49, 0.59)];
  });
  assert.ok(before < -150);
  // All of one sample's energy, over 4,800 of them.
  assertNear(during, -36.8, 1.5);
});

test("in real time, one-shots give their places back, and one too many is refused by name", async () => {
  const { played, refusal, peak, sourcesLeft } = await page.evaluate(async () => {
    const { EarshotNode, World } = await import("earshot");
    const context = new AudioContext();
    const world = await World.create();
    const earshot = await EarshotNode.create(context, world, { maxSources: 2 });
    const analyser = new AnalyserNode(context, { fftSize: 32768 });
    earshot.connect(analyser).connect(context.destination);
    const samples = new Float32Array(analyser.fftSize);
    // However slowly this page runs, no one-shot is dropped as late.
    performance.now = () => 0;
    const found = { played: 0, refusal: "", peak: 0, sourcesLeft: 1 };
    while (found.played < 10 || found.sourcesLeft > 0 || found.peak === 0) {
      try {
        for (; found.played < 10; found.played++) earshot.play(click(), { position: [0, 0, -1] });
      } catch (error) {
        found.refusal = String(error);
      }
      world.update(0.01);
      await new Promise((resolve) => setTimeout(resolve, 10));
      analyser.getFloatTimeDomainData(samples);
      found.peak = Math.max(found.peak, ...samples);
      found.sourcesLeft = world.stats.playingSources;
    }
    Reflect.deleteProperty(performance, "now");
    await context.close();
    return found;
  });
  assert.deepEqual([played, sourcesLeft], [10, 0]);
  assert.match(refusal, /all 2 sources are in use.*raise maxSources/);
  assert.ok(peak > 0.1);
});

test("a destroyed source fades out, with no click", async () => {
  const [during = 0, afterwards = 0, largestStep] = await page.evaluate(async () => {
    const { context, world, earshot } = await offline({ output: "mono" });
    const source = earshot.createSource({ position: [0, 0, -1] });
    tone(context, source);
    world.update(0);
    await earshot.synced();
    void context.suspend(1.0103).then(async () => {
      source.destroy();
      await earshot.synced();
      await context.resume();
    });
    const sound = await context.startRendering();
    const samples = sound.getChannelData(0).subarray(24000);
    const step = samples.reduce(
      (most, sample, index) => Math.max(most, Math.abs(sample - (samples[index - 1] ?? sample))),
      0,
    );
    return [levels(sound, 0.5, 1)[0], levels(sound, 1.2, 2)[0], step];
  });
  assertNear(during, -3.01, 0.2);
  assert.ok(afterwards < -120);
  // The steepest that a full-scale sine of 1 kHz gets is 2π / 48.
  assert.ok(largestStep < 0.14, String(largestStep));
});

test("so does a whole world, and a source inside a solid is warned of", async () => {
  const { largestStep, afterwards, warnings } = await page.evaluate(async () => {
    const { EarshotNode, World } = await import("earshot");
    const context = new AudioContext({ sampleRate: 48000 });
    const found = { largestStep: 0, afterwards: 1, warnings: [] as string[] };
    const world = await World.create({
      deterministic: true,
      onWarning: (text) => found.warnings.push(text),
    });
    const earshot = await EarshotNode.create(context, world, { output: "mono" });
    const analyser = new AnalyserNode(context, { fftSize: 32768 });
    earshot.connect(analyser).connect(context.destination);
    world.addBox({ min: [20, -1, -1], max: [22, 1, 1] });
    earshot.createSource({ position: [21, 0, 0] });
    const steady = new ConstantSourceNode(context);
    steady.connect(earshot.createSource({ position: [0, 0, -1], pathing: false, wetGain: 0 }));
    steady.start();
    const samples = new Float32Array(analyser.fftSize);
    const readUntil = async (holds: () => boolean) => {
      do {
        await new Promise((resolve) => setTimeout(resolve, 10));
        analyser.getFloatTimeDomainData(samples);
      } while (!holds());
    };
    world.update(0);
    await readUntil(
      () =>
        Math.abs(samples[0] ?? 0) > 0.5 &&
        Math.abs((samples[0] ?? 0) - (samples[20000] ?? 0)) < 0.01,
    );
    world.destroy();
    await readUntil(() => samples.at(-1) === 0);
    found.largestStep = Math.max(
      ...samples.slice(1).map((sample, index) => Math.abs(sample - (samples[index] ?? 0))),
    );
    found.afterwards = samples.at(-1) ?? 1;
    await context.close();
    return found;
  });
  // From 1 to 0 in 960 samples.
  assert.ok(largestStep < 0.002, String(largestStep));
  assert.equal(afterwards, 0);
  assert.equal(warnings.length, 1);
  assert.match(warnings.join(), /inside a solid/);
});

test("a source that is connected as a panner would be keeps its own place", async () => {
  const [left = 0, right = 0] = await page.evaluate(async () => {
    const { context, world, earshot } = await offline({ output: "stereo" });
    earshot.createSource({ position: [-1, 0, 0] });
    const source = earshot.createSource({ position: [4, 0, 0] });
    source.disconnect();
    source.connect(earshot);
    tone(context, source);
    tone(context, earshot);
    world.update(0);
    await earshot.synced();
    return levels(await context.startRendering(), 1, 2);
  });
  assertNear(right, -15.05, 0.5);
  assert.ok(left < right - 10);
});

test("a finished source ignores moves, and destroying it stops the sound on its way", async () => {
  const [level = 0] = await page.evaluate(async () => {
    const { context, world, earshot } = await offline({ output: "mono" });
    const shot = earshot.play(click(), { position: [0, 0, -300], propagationDelay: true });
    world.update(0);
    await earshot.synced();
    void context.suspend(0.2).then(async () => {
      shot.finish();
      shot.position = [0, 0, -299];
      shot.destroy();
      await earshot.synced();
      await context.resume();
    });
    return levels(await context.startRendering(), 0, 2);
  });
  assert.ok(level < -200);
});

test("one-shots do not pile up while the context is suspended", async () => {
  const waiting = await page.evaluate(async () => {
    const { EarshotNode, World } = await import("earshot");
    const context = new AudioContext();
    await context.suspend();
    const world = await World.create();
    const earshot = await EarshotNode.create(context, world, { maxSources: 4 });
    let now = 0;
    performance.now = () => now;
    const shots = Array.from({ length: 200 }, () => {
      now += 100;
      return earshot.play(click());
    });
    world.update(0);
    Reflect.deleteProperty(performance, "now");
    const left = shots.filter((shot) => !shot.isDestroyed).length;
    await context.close();
    return left;
  });
  // Those of the last quarter of a second.
  assert.equal(waiting, 3);
});

test("misuse of the node throws an error that names the cause", async () => {
  const messages = await page.evaluate(async () => {
    const { EarshotNode, World } = await import("earshot");
    const { context, world, earshot } = await offline();
    const source = earshot.createSource();
    const misuses = [
      () => EarshotNode.create(world as never, world),
      () => EarshotNode.create(context, World.create() as never),
      () => EarshotNode.create(context, world, { output: "surround" as never }),
      () => EarshotNode.create(new OfflineAudioContext(2, 128, 8000), world),
      () =>
        EarshotNode.create(new OfflineAudioContext(2, 128, 48000), world, {
          processor: "/none.js",
        }),
      () => World.create({ wasm: "/none.wasm" }),
      () => new (EarshotNode as unknown as new (context: unknown) => unknown)(context),
      () => earshot.play("step.wav" as never),
      () => earshot.createSource({ maxDelay: 99 }),
      () => source.connect(context.destination),
      () => {
        world.destroy();
        return earshot.createSource();
      },
      () => source.result,
    ];
    const caught = [];
    for (const misuse of misuses) {
      caught.push(
        await Promise.resolve()
          .then(misuse)
          .then(() => "no error", String),
      );
    }
    return caught;
  });
  const causes = [
    /context is of type World/,
    /world is of type Promise.*await World.create/,
    /output is "surround", but must be one of: mono/,
    /sampleRate is 8000, but must be from 22050/,
    /processor.js could not be loaded from \/none.js/,
    /\/none.wasm: the server answered 404/,
    /await EarshotNode.create/,
    /buffer is "step.wav", but must be an AudioBuffer/,
    /maxDelay is 99/,
    /heard through its own EarshotNode/,
    /EarshotNode has been destroyed/,
    /has been destroyed/,
  ];
  causes.forEach((cause, index) => {
    assert.match(messages[index] ?? "", new RegExp(`^EarshotError: .*${cause.source}`));
  });
});
