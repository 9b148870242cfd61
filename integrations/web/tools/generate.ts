// Describes the C API to TypeScript, from its headers: src/generated/c_api.ts has the constants, the
// functions, and each struct's type and layout in 32-bit WebAssembly.
// usage: node generate.ts [EXPORTS.txt LAYOUT_CHECK.c]
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";

const include = new URL("../../../include/earshot/", import.meta.url);
const source = new URL("../src/", import.meta.url);
const headers = [
  "base",
  "world",
  "geometry",
  "distance",
  "sources",
  "results",
  "queries",
  "debug",
  "render",
];
const code = headers
  .map((name) => readFileSync(new URL(`${name}.h`, include), "utf8"))
  .join("")
  .replace(/\/\*.*?\*\//gs, "");

interface Type {
  name: string;
  bytes: number;
  alignment: number;
}
interface Field {
  name: string;
  type: Type;
  offset: number;
  count?: number;
}

const scalar = (name: string, bytes: number): Type => ({ name, bytes, alignment: bytes });
const pointer = scalar("Uint32", 4);
const types = new Map([
  ["uint8_t", scalar("Uint8", 1)],
  ["int32_t", scalar("Int32", 4)],
  ["uint32_t", scalar("Uint32", 4)],
  ["uint64_t", scalar("BigUint64", 8)],
  ["float", scalar("Float32", 4)],
  ["double", scalar("Float64", 8)],
]);
const id = scalar("BigUint64", 8);
const structs = new Map<Type, Field[]>();

const groups = (pattern: RegExp, text: string): string[][] =>
  [...text.matchAll(pattern)].map((match) => match.slice(1));
const camelCase = (name: string): string =>
  name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
const roundUp = (bytes: number, unit: number): number => Math.ceil(bytes / unit) * unit;
const constants = new Map(
  groups(/\b(EARSHOT_\w+) (?:= )?\(?(-?\d+)(?:\.0f)?\b/g, code).map(([name, value]) => [
    name,
    Number(value),
  ]),
);

function typeOf(declaration: string): Type {
  const name = /\w+/.exec(declaration.replace("const ", ""))?.[0] ?? "";
  const type = declaration.includes("*") || name.endsWith("Fn") ? pointer : types.get(name);
  if (!type) throw new Error(`generate.ts cannot read the declaration: ${declaration}`);
  return type;
}

for (const [name = "", body = ""] of groups(/typedef struct (\w+) \{(.*?)\}/gs, code)) {
  if (body.trim() === "uint64_t id;") {
    types.set(name, id);
    continue;
  }
  const fields: Field[] = [];
  let bytes = 0;
  for (const [kind = "", names = ""] of groups(/((?:const )?\w+\*?) ([^;]+);/g, body)) {
    for (const [field = "", size] of groups(/(\w+)(?:\[(\w+)\])?/g, names)) {
      const type = typeOf(kind);
      const count = size === undefined ? undefined : (constants.get(size) ?? Number(size));
      const offset = roundUp(bytes, type.alignment);
      fields.push({ name: field, type, offset, count });
      bytes = offset + type.bytes * (count ?? 1);
    }
  }
  const alignment = Math.max(...fields.map((field) => field.type.alignment));
  const type = { name, bytes: roundUp(bytes, alignment), alignment };
  types.set(name, type);
  structs.set(type, fields);
}

function structType(fields: Field[]): string {
  const members = fields.map(({ name, type, count }) => {
    const value = structs.has(type)
      ? `Structs["${type.name}"]`
      : type.name === id.name
        ? "bigint"
        : "number";
    return `${camelCase(name)}: ${value}${count ? "[]" : ""}`;
  });
  return `{ ${members.join("; ")} }`;
}

function layout({ bytes }: Type, fields: Field[]): string {
  const members = fields.map(
    ({ name, type, offset, count }) =>
      `${camelCase(name)}: [${offset}, "${type.name}"${count ? `, ${count}` : ""}]`,
  );
  return `{ bytes: ${bytes}, fields: { ${members.join(", ")} } }`;
}

// An id is passed as a BigInt. Any other struct is passed by its address.
function signature(name: string, parameters: string): string {
  const typed = groups(/([^,]+) (\w+)(?:\[\w+\])?(?:,|$)/g, parameters).map(
    ([kind = "", called = ""]) =>
      `${called}: ${types.get(kind.trim()) === id ? "bigint" : "number"}`,
  );
  return `${name}: (${typed.join(", ")}) => number;`;
}

// Only the functions that are called are exported, so that the linker drops the rest.
const typescript = readdirSync(source)
  .filter((name) => name.endsWith(".ts"))
  .map((name) => readFileSync(new URL(name, source), "utf8"));
const called = new Set(typescript.join().match(/\bearshot_\w+/g));
const functions = groups(/EARSHOT_API [^(;]*?(\w+)\(([^)]*)\);/g, code).filter(
  ([name = ""]) => called.has(name) || name.endsWith("_init"),
);
const inits = groups(/(\w+_init)\(\s*(\w+)\*/g, code);

const all = [...structs];
mkdirSync(new URL("generated/", source), { recursive: true });
writeFileSync(
  new URL("generated/c_api.ts", source),
  [
    "// Written by tools/generate.ts.",
    ...[...constants].map(([name = "", value]) => `export const ${name.slice(8)} = ${value};`),
    "export interface Structs {",
    ...all.map(([type, fields]) => `  ${type.name}: ${structType(fields)};`),
    "}\nexport const layouts = {",
    ...all.map(([type, fields]) => `  ${type.name}: ${layout(type, fields)},`),
    "} as const;\nexport const inits = {",
    ...inits.map(([name = "", struct = ""]) => `  ${struct}: "${name}",`),
    "} as const;\nexport interface Functions {",
    ...functions.map(([name = "", parameters = ""]) => `  ${signature(name, parameters)}`),
    "}\n",
  ].join("\n"),
);

const [exportsPath, checkPath] = process.argv.slice(2);
if (exportsPath && checkPath) {
  const exported = [
    "malloc",
    "free",
    "earshot_web_log_hook",
    ...functions.map(([name = ""]) => name),
  ];
  writeFileSync(exportsPath, exported.map((name) => `_${name}\n`).join(""));
  const checks = all.flatMap(([{ name, bytes }, fields]) => [
    `sizeof(${name}) == ${bytes}`,
    ...fields.map((field) => `offsetof(${name}, ${field.name}) == ${field.offset}`),
  ]);
  writeFileSync(
    checkPath,
    "#include <earshot/earshot.h>\n" +
      checks.map((check) => `_Static_assert(${check}, "");\n`).join(""),
  );
}
