export { EarshotNode } from "./earshot_node.ts";
export { EarshotError, type ErrorCode } from "./error.ts";
export type { LevelObject, Material, Mesh } from "./geometry.ts";
export type { Listener, Source } from "./source.ts";
export { SourceNode } from "./source_node.ts";
export type * from "./types.ts";
export { World } from "./world.ts";
