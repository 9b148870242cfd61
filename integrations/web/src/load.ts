// Fetches and compiles the WebAssembly, once for each address.
import { EarshotError, messageOf } from "./error.ts";

const modules = new Map<string, Promise<WebAssembly.Module>>();

async function bytesAt(address: string): Promise<BufferSource> {
  if (address.startsWith("file:") && "process" in globalThis) {
    return process.getBuiltinModule("node:fs").readFileSync(new URL(address));
  }
  const response = await fetch(address);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  // Compiling from the stream would need the server to name the right MIME type.
  return response.arrayBuffer();
}

export async function loadModule(
  wasm: string | URL | BufferSource = new URL("./earshot.wasm", import.meta.url),
): Promise<WebAssembly.Module> {
  const isAddress = typeof wasm === "string" || wasm instanceof URL;
  const address = isAddress ? String(wasm) : "the bytes given";
  try {
    if (!isAddress) return await WebAssembly.compile(wasm);
    const module =
      modules.get(address) ?? bytesAt(address).then((bytes) => WebAssembly.compile(bytes));
    modules.set(address, module);
    return await module;
  } catch (cause) {
    modules.delete(address);
    throw new EarshotError(
      "not_loaded",
      `earshot.wasm could not be loaded from ${address}: ${messageOf(cause)}. The "wasm" option says where it is. It needs WebAssembly with SIMD and exceptions.`,
      { cause },
    );
  }
}
