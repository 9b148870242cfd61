// The package's public names and types, against the lists in tests/compat.
import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import ts from "typescript";
import { project, web } from "./project.ts";

const installed = join(project, "node_modules/earshot");
const entries = ["index", "three"].map((name) => join(installed, `dist/${name}.d.ts`));
const program = ts.createProgram(entries, {
  types: [],
  noLib: true,
  module: ts.ModuleKind.Preserve,
});
const checker = program.getTypeChecker();

// The alternatives of a union each get a line, so that a later release can add more.
function linesOfType(name: string, type: ts.TypeNode | undefined): string[] {
  if (!type) return [];
  const parts = ts.isUnionTypeNode(type) ? type.types : [type];
  return parts.map(
    (part) => `${name}: ${part.getText().replace(/\s+/g, " ").replaceAll("types.", "")}`,
  );
}

function linesOf(name: string, node: ts.Node): string[] {
  const flags = ts.getCombinedModifierFlags(node as ts.Declaration);
  if (flags & ts.ModifierFlags.Private) return [];
  if (ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node)) {
    const parents = (node.heritageClauses ?? []).map((clause) => `${name} ${clause.getText()}`);
    const members = node.members.flatMap((member) =>
      linesOf(`${name}.${member.name?.getText() ?? "constructor"}`, member),
    );
    return [...parents, ...members];
  }
  if (ts.isFunctionLike(node)) {
    const call = flags & ts.ModifierFlags.Static ? `static ${name}` : name;
    const parameters = node.parameters.flatMap((each, index) =>
      linesOfType(`${call}(${index}${each.questionToken ? "?" : ""})`, each.type),
    );
    return [...parameters, ...linesOfType(ts.isAccessor(node) ? call : `${call}()`, node.type)];
  }
  const { questionToken, type } = node as ts.PropertySignature;
  return linesOfType(questionToken ? `${name}?` : name, type);
}

function exportsOf(path: string): ts.Symbol[] {
  const file = program.getSourceFile(path);
  const module = file && checker.getSymbolAtLocation(file);
  assert.ok(module, path);
  return checker.getExportsOfModule(module);
}

test("it keeps the names that each release promised, and has no others", () => {
  const manifest = readFileSync(join(installed, "package.json"), "utf8");
  // handle.d.ts is not exported, but its members are inherited.
  const symbols = [...entries, join(installed, "dist/handle.d.ts")].flatMap(exportsOf);
  const today = [
    ...Object.keys((JSON.parse(manifest) as { exports: object }).exports),
    ...symbols.flatMap((symbol) => {
      const isAlias = symbol.flags & ts.SymbolFlags.Alias;
      const { declarations = [] } = isAlias ? checker.getAliasedSymbol(symbol) : symbol;
      return declarations.flatMap((node) => linesOf(symbol.name, node));
    }),
  ];
  const promised = globSync(join(web, "../../tests/compat/release_*/npm.txt")).flatMap((path) =>
    readFileSync(path, "utf8").trim().split("\n"),
  );
  const gone = promised.filter((line) => !today.includes(line));
  const added = today.filter((line) => !promised.includes(line));
  assert.equal(gone.length, 0, `These are gone:\n${gone.join("\n")}`);
  assert.equal(added.length, 0, `These are in no release's npm.txt:\n${added.join("\n")}`);
});
