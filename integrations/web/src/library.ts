// One instance of the C library, and the means to pass it structs. This runs in the audio worklet
// too, which has no TextDecoder and no `performance`.
import { EarshotError, type ErrorCode } from "./error.ts";
import { type Functions, type Structs, inits, layouts } from "./generated/c_api.ts";

type Name = keyof Structs;
type Scalar = keyof typeof scalarBytes;
type Field = readonly [offset: number, type: Scalar | Name, count?: number];
/** Any of a struct's fields. Those that are left out, or undefined, stay as they are. */
export type Some<T> = T extends number[]
  ? readonly number[]
  : T extends object
    ? { [Key in keyof T]?: Some<T[Key]> }
    : T;

interface Exports extends Functions {
  memory: WebAssembly.Memory;
  _initialize: () => void;
  malloc: (bytes: number) => number;
  free: (address: number) => void;
  earshot_web_log_hook: () => number;
}

const scalarBytes = { Uint8: 1, Int32: 4, Uint32: 4, Float32: 4, Float64: 8, BigUint64: 8 };
const isScalar = (type: Scalar | Name): type is Scalar => type in scalarBytes;
const bytesOf = (type: Scalar | Name): number =>
  isScalar(type) ? scalarBytes[type] : layouts[type].bytes;
const fieldsOf = (name: Name): Record<string, Field> => layouts[name].fields;

// In the order of EarshotStatus, from 1.
const errorCodes: ErrorCode[] = [
  "invalid_argument",
  "destroyed",
  "out_of_memory",
  "limit_exceeded",
];

// The C library's message, with fields under their JavaScript names.
function translate(message: string): string {
  return message.replace(/^earshot\w+: /, "").replace(/\b[a-z]+(_[a-z]+)+\b/g, (word) => {
    const field = word.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
    return Object.values(layouts).some((layout) => field in layout.fields) ? field : word;
  });
}

export class Library {
  readonly api: Exports;
  /** Views of the whole memory. Any call may grow it, which replaces them. */
  view!: DataView;
  bytes!: Uint8Array<ArrayBuffer>;
  floats!: Float32Array<ArrayBuffer>;
  readonly #temporary: number[] = [];

  /** The caller makes the instance, with `imports`: a page must await that, and a worklet cannot. */
  constructor(instance: WebAssembly.Instance) {
    this.api = instance.exports as unknown as Exports;
    this.#renewViews();
    this.api._initialize();
  }

  /** `library` is first called once the instance runs. `log` takes a level and a text's address. */
  static imports(
    library: () => Library,
    log: (level: number, text: number) => void,
  ): WebAssembly.Imports {
    const clock = "performance" in globalThis ? performance : Date;
    return {
      earshot: { log },
      env: {
        emscripten_notify_memory_growth: () => {
          library().#renewViews();
        },
      },
      wasi_snapshot_preview1: {
        clock_time_get: (_clock: number, _precision: bigint, nanoseconds: number) => {
          library().view.setBigUint64(nanoseconds, BigInt(Math.round(clock.now() * 1e6)), true);
          return 0;
        },
      },
    };
  }

  /** Throws if the status is a failure. */
  check(status: number): void {
    if (status !== 0) {
      const message = translate(this.text(this.api.earshot_last_error()));
      throw new EarshotError(errorCodes[status - 1] ?? "internal", message);
    }
  }

  text(address: number): string {
    const bytes = this.bytes.subarray(address, this.bytes.indexOf(0, address));
    // The renderer's messages are all ASCII.
    return "TextDecoder" in globalThis
      ? new TextDecoder().decode(bytes)
      : String.fromCharCode(...bytes);
  }

  allocate(bytes: number): number {
    const address = bytes < 2 ** 31 ? this.api.malloc(Math.max(bytes, 1)) : 0;
    if (address === 0) {
      throw new EarshotError("out_of_memory", `there is no room for ${bytes} bytes`);
    }
    return address;
  }

  /** Runs `work`, and then frees all that it took by `temporary`, `copy` and `make`. */
  scope<Result>(work: () => Result): Result {
    const before = this.#temporary.length;
    try {
      return work();
    } finally {
      for (const address of this.#temporary.splice(before)) this.api.free(address);
    }
  }

  temporary(bytes: number): number {
    const address = this.allocate(bytes);
    this.#temporary.push(address);
    return address;
  }

  copy(data: ArrayBufferView | string): number {
    const array = typeof data === "string" ? new TextEncoder().encode(`${data}\0`) : data;
    const address = this.temporary(array.byteLength);
    this.bytes.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), address);
    return address;
  }

  /** A temporary struct with its defaults, and then these values. */
  make<N extends Name>(name: N, values?: Some<Structs[N]>): number {
    const { bytes } = layouts[name];
    const address = this.temporary(bytes);
    this.bytes.fill(0, address, address + bytes);
    if (name in inits) this.check(this.api[inits[name as keyof typeof inits]](address, bytes));
    this.write(name, address, values);
    return address;
  }

  /** Calls a function that makes something, and gives its id. */
  create(call: (id: number) => number): bigint {
    const id = this.temporary(scalarBytes.BigUint64);
    this.check(call(id));
    return this.view.getBigUint64(id, true);
  }

  write<N extends Name>(name: N, address: number, values: Some<Structs[N]> | undefined): void {
    this.#write(name, address, values);
  }

  read<N extends Name>(name: N, address: number): Structs[N] {
    return this.#read(name, address) as Structs[N];
  }

  readArray<N extends Name>(name: N, address: number, count: number): Structs[N][] {
    return Array.from({ length: count }, (_, index) =>
      this.read(name, address + index * bytesOf(name)),
    );
  }

  #write(type: Scalar | Name, address: number, value: unknown): void {
    if (value === undefined) return;
    if (Array.isArray(value)) {
      value.forEach((each, index) => {
        this.#write(type, address + index * bytesOf(type), each);
      });
    } else if (type === "BigUint64") {
      this.view.setBigUint64(address, value as bigint, true);
    } else if (isScalar(type)) {
      this.view[`set${type}`](address, value as number, true);
    } else {
      for (const [key, [offset, inner]] of Object.entries(fieldsOf(type))) {
        this.#write(inner, address + offset, (value as Record<string, unknown>)[key]);
      }
    }
  }

  #read(type: Scalar | Name, address: number, count?: number): unknown {
    if (count !== undefined) {
      return Array.from({ length: count }, (_, index) =>
        this.#read(type, address + index * bytesOf(type)),
      );
    }
    if (isScalar(type)) return this.view[`get${type}`](address, true);
    const struct: Record<string, unknown> = {};
    for (const [key, [offset, inner, length]] of Object.entries(fieldsOf(type))) {
      struct[key] = this.#read(inner, address + offset, length);
    }
    return struct;
  }

  #renewViews(): void {
    const { buffer } = this.api.memory;
    this.view = new DataView(buffer);
    this.bytes = new Uint8Array(buffer);
    this.floats = new Float32Array(buffer);
  }
}
