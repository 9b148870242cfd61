// Fills dist/, which is what `npm pack` takes. scripts/platforms/web builds the WebAssembly first.
import { buildSync } from "esbuild";
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, rmSync } from "node:fs";

const wasm = "../../build-web/bin/earshot.wasm";
if (!existsSync(wasm)) throw new Error(`${wasm} is missing: run scripts/platforms/web first.`);

await import("./generate.ts");
rmSync("dist", { recursive: true, force: true });
execFileSync("tsc", ["-p", "tsconfig.build.json"], { stdio: "inherit" });
// No public type refers to these.
for (const name of [
  "generated",
  "checks",
  "core",
  "frame_maker",
  "library",
  "load",
  "messages",
  "results",
  "three_body",
  "three_meshes",
]) {
  rmSync(name === "generated" ? "dist/generated" : `dist/${name}.d.ts`, { recursive: true });
}

const settings = {
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
} as const;
// Class names are kept for error messages and stack traces.
buildSync({
  ...settings,
  entryPoints: ["src/index.ts", "src/three.ts"],
  splitting: true,
  chunkNames: "shared",
  external: ["three"],
  keepNames: true,
});
// A bundler copies the processor as it is, so it must import nothing.
buildSync({ ...settings, entryPoints: ["src/processor.ts"] });
copyFileSync(wasm, "dist/earshot.wasm");
copyFileSync("../../LICENSE", "LICENSE");
copyFileSync("../../NOTICES.md", "dist/NOTICES.md");
copyFileSync("/usr/share/common-licenses/Apache-2.0", "dist/Apache-2.0");
