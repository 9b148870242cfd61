/** The kinds of failure. Later releases may add more. */
export type ErrorCode =
  "invalid_argument" | "destroyed" | "out_of_memory" | "limit_exceeded" | "not_loaded" | "internal";

/** A call was refused, and changed nothing. The message names the cause. */
export class EarshotError extends Error {
  override readonly name = "EarshotError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

/** @internal */
export function refuse(message: string): never {
  throw new EarshotError("invalid_argument", message);
}

/** @internal */
export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);
