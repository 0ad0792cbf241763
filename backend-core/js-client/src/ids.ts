import { MusterError } from "./errors.js";

const MAX_LENGTH = 128;

/** Returns why a node would refuse this id, or undefined if it is valid. `what` is a word such as "user". */
export function idError(what: string, id: unknown): MusterError | undefined {
  const refuse = (rule: string) => new MusterError("bad_input", `A ${what} id ${rule}.`);
  if (typeof id !== "string") return refuse(`must be a string, not ${typeof id}`);
  const points = Array.from(id, (character) => character.codePointAt(0) ?? 0);
  if (points.length < 1 || points.length > MAX_LENGTH) {
    return refuse(`has 1 to ${MAX_LENGTH} characters; this one has ${points.length}`);
  }
  if (points.some((point) => point < 0x20 || (point >= 0x7f && point <= 0x9f))) {
    return refuse("must not hold control characters");
  }
  return points.some((point) => point >= 0xd800 && point <= 0xdfff) ? refuse("must be valid Unicode text") : undefined;
}

/** These ids must be unique but not secret, so `Math.random` will do, and React Native has nothing better built in. */
export function randomId(): string {
  return [Date.now(), Math.random() * 2 ** 52, Math.random() * 2 ** 52]
    .map((part) => Math.floor(part).toString(36))
    .join("");
}
