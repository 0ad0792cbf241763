import { setTimeout as pause } from "node:timers/promises";
import assert from "node:assert/strict";

/** Long enough for a busy machine. Only a failing test waits this long. */
export const TIMEOUT_MS = 60_000;

/** Repeats a check until it stops throwing, and returns its result. */
export async function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    try {
      return await check();
    } catch (failure) {
      if (Date.now() > deadline) throw failure;
      await pause(20);
    }
  }
}

/** Waits until a value is deeply equal to the expected one. */
export async function becomes(read: () => unknown, expected: unknown): Promise<void> {
  await eventually(async () => assert.deepEqual(await read(), expected));
}
