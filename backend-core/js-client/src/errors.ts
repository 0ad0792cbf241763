/** Codes after which the same request may succeed later. */
const PASSING = ["unavailable", "rate_limited", "timeout", "disconnected"];

/** A refusal by a node, or a failure to reach one. */
export class MusterError extends Error {
  override readonly name = "MusterError";

  /**
   * @param code one of the protocol's error codes; `disconnected` if the connection ended before the answer came; or
   * `closed` once the client has stopped
   * @param retryAfterMs how long the node asked the caller to wait, or 0
   */
  constructor(
    readonly code: string,
    message: string,
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }

  /** Whether trying again later may succeed. */
  get retryable(): boolean {
    return PASSING.includes(this.code);
  }
}

export function toMusterError(failure: unknown): MusterError {
  return failure instanceof MusterError ? failure : new MusterError("internal", messageOf(failure));
}

export function messageOf(failure: unknown): string {
  return failure instanceof Error ? failure.message : String(failure);
}

/** Calls the app's code. What it throws is reported as uncaught, and does not interrupt the client's own work. */
export function callListener(listener: () => void): void {
  try {
    listener();
  } catch (failure) {
    setTimeout(() => {
      throw failure;
    });
  }
}
