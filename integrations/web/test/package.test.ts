// The tarball, as a user's tools meet it.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build, createServer } from "vite";
import { launch, serve } from "../tools/browser.ts";
import { install, project, run, tarball, web, write } from "./project.ts";

test("it is under 400 KB, and has the library's version", () => {
  assert.ok(statSync(tarball).size < 400_000, `${statSync(tarball).size} bytes`);
  const { version } = JSON.parse(
    readFileSync(join(project, "node_modules/earshot/package.json"), "utf8"),
  ) as { version: string };
  assert.ok(
    readFileSync(join(web, "../../CMakeLists.txt"), "utf8").includes(
      `project(earshot VERSION ${version} `,
    ),
  );
});

test("the manual's examples compile against its types, which catch a mistake", () => {
  install("@types/three");
  const manual = ["README.md", "../../docs/web.md"]
    .map((page) => readFileSync(join(web, page), "utf8"))
    .join("");
  const examples = [...manual.matchAll(/(?:<!-- given: ([^\n]*) -->\n)?```ts\n(.*?)```/gs)];
  assert.ok(examples.length > 2);
  const files = examples.map(([, given = "", code = ""], index) =>
    write(`example${index}.ts`, `${given}\n${code}\nexport {};`),
  );
  write(
    "mistake.ts",
    'import { World } from "earshot";\n// @ts-expect-error\n(await World.create()).addSource({ occlusion: "multi" });',
  );
  const tsc = [
    join(web, "node_modules/.bin/tsc"),
    "--strict",
    "--noEmit",
    "--module",
    "nodenext",
    "--target",
    "es2022",
  ] as const;
  // three.js's own types need packages that are not here, so only ours are checked whole.
  run(...tsc, "mistake.ts");
  run(...tsc, "--skipLibCheck", ...files);
});

test("a bundler finds the WebAssembly and the processor, in a build and in its server", async () => {
  write("index.html", '<script type="module" src="./game.js"></script>');
  write(
    "game.js",
    `import { EarshotNode, World } from "earshot";
     const context = new OfflineAudioContext(1, 48000, 48000);
     const world = await World.create();
     const earshot = await EarshotNode.create(context, world, { output: "mono" });
     const tone = new OscillatorNode(context);
     tone.connect(earshot.createSource({ position: [0, 0, -2], pathing: false, wetGain: 0 }));
     tone.start();
     earshot.connect(context.destination);
     world.update(0);
     await earshot.synced();
     const sound = await context.startRendering();
     document.body.textContent = "peak " + Math.max(...sound.getChannelData(0).slice(24000)).toFixed(1);`,
  );
  await build({ root: project, logLevel: "silent" });
  const built = await serve(join(project, "dist"));
  const live = await (
    await createServer({ root: project, logLevel: "silent", server: { port: 0 } })
  ).listen();
  const browser = await launch();
  try {
    for (const address of [built.address, live.resolvedUrls?.local[0] ?? ""]) {
      const page = await browser.newPage();
      page.on("pageerror", console.error);
      await page.goto(address);
      assert.equal(await page.getByText("peak").textContent(), "peak 0.5");
    }
  } finally {
    await browser.close();
    await live.close();
    built.close();
  }
});
