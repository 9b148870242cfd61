// What EarshotNode and its processor say to each other. They share no memory, since that would need
// special headers from the server. Each source has a slot, which is its input of the worklet node.
// Input 0 is no slot, since a sound that is connected to the node by mistake arrives there.

export const processorName = "earshot";

export interface ProcessorOptions {
  module: WebAssembly.Module;
  output: number;
  slots: number;
  unitsPerMetre: number;
}

export interface Frame {
  kind: "frame";
  /** An EarshotResult for each of `slots`, or with none, one that only places the listener. */
  results: Uint8Array<ArrayBuffer>;
  slots: number[];
  /** An EarshotSurroundings. */
  surroundings?: Uint8Array<ArrayBuffer>;
  cutReverb: boolean;
  /** Slots whose one-shots wait to be told that this frame has arrived. */
  oneShots?: number[];
}

export type ToProcessor =
  | Frame
  | { kind: "start"; slot: number; propagationDelay?: number; maxDelay?: number }
  | { kind: "finish" | "destroy"; slot: number }
  | { kind: "ping" | "close" };

export type FromProcessor =
  | { kind: "freed" | "ready"; slot: number }
  | { kind: "failed"; message: string }
  | { kind: "pong" | "stray" | "closed" };
