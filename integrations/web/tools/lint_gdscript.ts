// Lints every GDScript file of the repository, and checks its layout. With --write it mends the
// layout. It lives here because this folder has the project's Node.js tools.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { AnalysisHandle } from "@gdscript-analyzer/core";

interface Diagnostic {
  code: string;
  message: string;
  range: { start: number };
}

// Godot has these off by default. The first also misfires on free().
const ignored = ["UNSAFE_METHOD_ACCESS", "UNSAFE_CALL_ARGUMENT"];
const projectFolders = /^(integrations\/godot\/(demo\/)?|tests\/godot\/project\/)/;

process.chdir(`${import.meta.dirname}/../../..`);
const paths = execFileSync("git", ["ls-files", "-z", "*.gd"], { encoding: "utf8" })
  .split("\0")
  .filter(Boolean);
const analysis = new AnalysisHandle();
for (const path of paths) {
  const inProject = `res://${path.replace(projectFolders, "")}`;
  analysis.openDocument(path, readFileSync(path, "utf8"), inProject);
}

const faults: string[] = [];
for (const path of paths) {
  const bytes = readFileSync(path);
  for (const { code, message, range } of analysis.diagnostics(path) as Diagnostic[]) {
    const line = bytes.subarray(0, range.start).toString().split("\n").length;
    if (!ignored.includes(code)) faults.push(`${path}:${String(line)}: ${message}`);
  }
  const formatted = analysis.format(path);
  if (formatted === null || formatted === bytes.toString()) continue;
  if (process.argv.includes("--write")) writeFileSync(path, formatted);
  else faults.push(`${path} is not formatted: run tools/lint_gdscript.ts --write`);
}
console.log([...faults, `${String(paths.length)} GDScript files are linted.`].join("\n"));
process.exitCode = faults.length > 0 || paths.length === 0 ? 1 : 0;
