// Checks the types of what a caller passes, and turns it into what C takes. The C library checks
// the ranges. Each function here takes a value and the name to call it by in an error.
import { refuse } from "./error.ts";
import type { Quaternion, Vector } from "./types.ts";

export type Check<Out> = (value: unknown, name: string) => Out;
type Checked<Checks> = {
  [Key in keyof Checks]?: Checks[Key] extends Check<infer Out> ? Out : never;
};
/** A check for each of the options. */
export type ChecksOf<Options> = Record<keyof Options, Check<unknown>>;

export function wrong(value: unknown, name: string, wanted: string): never {
  const isObject = (typeof value === "object" && value !== null) || typeof value === "function";
  const shown = Array.isArray(value)
    ? `an array of ${value.length}`
    : isObject
      ? `of type ${(value.constructor as { name: string } | undefined)?.name ?? "Object"}`
      : typeof value === "string"
        ? JSON.stringify(value)
        : String(value);
  refuse(`${name} is ${shown}, but must be ${wanted}`);
}

export const number: Check<number> = (value, name) =>
  typeof value === "number" && Number.isFinite(value)
    ? value
    : wrong(value, name, "a finite number");

export const count: Check<number> = (value, name) =>
  typeof value === "number" && value >>> 0 === value
    ? value
    : wrong(value, name, "a whole number, 0 or more");

export const flag: Check<number> = (value, name) =>
  typeof value === "boolean" ? Number(value) : wrong(value, name, "true or false");

export const text: Check<string> = (value, name) =>
  typeof value === "string" ? value : wrong(value, name, "a string");

/** One of these names, as the number that C has for it. */
export const choice =
  (numbers: Record<string, number>): Check<number> =>
  (value, name) =>
    (typeof value === "string" && Object.hasOwn(numbers, value) ? numbers[value] : undefined) ??
    wrong(value, name, `one of: ${Object.keys(numbers).join(", ")}`);

export const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);

export const list =
  <Out>(check: Check<Out>): Check<Out[]> =>
  (value, name) =>
    isList(value)
      ? Array.from(value, (each, index) => check(each, `${name}[${index}]`))
      : wrong(value, name, "an array");

/** A number for each octave, or one for them all. */
export const bands: Check<number[]> = (value, name) => {
  if (typeof value === "number") return new Array<number>(8).fill(number(value, name));
  return isList(value) && value.length === 8
    ? list(number)(value, name)
    : wrong(value, name, "a number, or 8 of them for the octaves from 63 Hz to 8 kHz");
};

// These two run for each thing that moves, so they build a name only to refuse it.
function component(value: unknown, name: string, axis: string): number {
  return typeof value === "number" && Number.isFinite(value)
    ? value
    : number(value, `${name}.${axis}`);
}

export const vector: Check<Vector> = (value, name) => {
  const given = (
    isList(value) && value.length === 3 ? { x: value[0], y: value[1], z: value[2] } : value
  ) as Partial<Vector> | null;
  if (typeof given !== "object" || given?.x === undefined) {
    wrong(value, name, "{x, y, z} or [x, y, z]");
  }
  return {
    x: component(given.x, name, "x"),
    y: component(given.y, name, "y"),
    z: component(given.z, name, "z"),
  };
};

export const quaternion: Check<Quaternion> = (value, name) => {
  const given = (
    isList(value) && value.length === 4
      ? { x: value[0], y: value[1], z: value[2], w: value[3] }
      : value
  ) as Partial<Quaternion> | null;
  if (typeof given !== "object" || given?.w === undefined) {
    wrong(value, name, "a quaternion: {x, y, z, w} or [x, y, z, w]");
  }
  const { x, y, z } = vector(given, name);
  return { x, y, z, w: component(given.w, name, "w") };
};

/** An object with no keys but those of `checks`. A key that is undefined counts as left out. */
export function options<Checks extends Record<string, Check<unknown>>>(
  checks: Checks,
  nested = false,
): Check<Checked<Checks>> {
  return (value, name) => {
    if (typeof value !== "object" || value === null || isList(value)) {
      wrong(value, name, "an object of options");
    }
    const checked: Record<string, unknown> = {};
    for (const [key, each] of Object.entries(value)) {
      const check = Object.hasOwn(checks, key) ? checks[key] : undefined;
      if (!check) {
        refuse(`${name} has no option "${key}"; it has: ${Object.keys(checks).join(", ")}`);
      }
      if (each !== undefined) checked[key] = check(each, nested ? `${name}.${key}` : key);
    }
    return checked as Checked<Checks>;
  };
}

export function required<Value>(value: Value | undefined, name: string): Value {
  return value ?? refuse(`${name} is required`);
}
