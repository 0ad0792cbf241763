import { type MusterError, toMusterError } from "./errors.js";

const FIRST_WAIT_MS = 500;
const MAX_DOUBLINGS = 6;
const MAX_TRIES = 6;
/** `setTimeout` fires at once if it is given more than this. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** A random wait whose upper end starts at 0.5 s and doubles up to 32 s, so that clients do not return together. */
export function backoffMs(earlierFailures: number): number {
  return Math.random() * FIRST_WAIT_MS * 2 ** Math.min(earlierFailures, MAX_DOUBLINGS);
}

/** A timeout that is either set once or not at all. */
export class Timer {
  private handle: ReturnType<typeof setTimeout> | undefined;

  get isSet(): boolean {
    return this.handle !== undefined;
  }

  set(ms: number, step: () => void): void {
    this.clear();
    this.handle = setTimeout(
      () => {
        this.handle = undefined;
        if (ms > MAX_TIMER_MS) this.set(ms - MAX_TIMER_MS, step);
        else step();
      },
      Math.min(ms, MAX_TIMER_MS),
    );
  }

  clear(): void {
    clearTimeout(this.handle);
    this.handle = undefined;
  }
}

/** Rejects with the given error unless the promise settles in time. */
export function within<T>(ms: number, promise: Promise<T>, late: () => MusterError): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(late()), ms);
    promise.finally(() => clearTimeout(timer)).then(resolve, reject);
  });
}

/** Tries a few times while the failure may pass, and waits as long as the node asks. */
export async function retrying<T>(attempt: () => Promise<T>): Promise<T> {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (failure) {
      const error = toMusterError(failure);
      if (!error.retryable || failures + 1 === MAX_TRIES) throw error;
      await new Promise((resolve) => setTimeout(resolve, error.retryAfterMs + backoffMs(failures)));
    }
  }
}
