// A user's project, outside the checkout, with Earshot installed from the tarball.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

export const web = resolve(import.meta.dirname, "..");
export const project = mkdtempSync(join(tmpdir(), "earshot-"));
after(() => {
  rmSync(project, { recursive: true });
});

export const run = (program: string, ...words: string[]): string =>
  execFileSync(program, words, { cwd: project, encoding: "utf8" });

export function write(name: string, text: string): string {
  writeFileSync(join(project, name), text);
  return join(project, name);
}

// EARSHOT_TARBALL names one that is already made, such as a release's.
export const tarball =
  process.env.EARSHOT_TARBALL ??
  join(project, run("npm", "pack", "--silent", "--ignore-scripts", web).trim());
write("package.json", '{"type": "module"}');
run("npm", "install", "--silent", "--offline", "--no-audit", tarball);

/** Adds one of the packages that the checkout has. */
export function install(name: string): void {
  cpSync(join(web, "node_modules", name), join(project, "node_modules", name), { recursive: true });
}

/** Imports a package as the project's own code would. */
export async function importInProject<Module>(name: string): Promise<Module> {
  const file = write(`${name.replace("/", "-")}.js`, `export * from "${name}";`);
  return (await import(pathToFileURL(file).href)) as Module;
}

export const decibels = (gain = NaN): number => 20 * Math.log10(gain);

export function assertNear(actual: number | undefined, expected: number, within: number): void {
  assert.ok(
    Math.abs((actual ?? NaN) - expected) <= within,
    `${String(actual)} is not within ${within} of ${expected}`,
  );
}
