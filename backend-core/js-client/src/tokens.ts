import { MusterError, messageOf } from "./errors.js";
import { within } from "./retry.js";

/** A token, or a function that gets a fresh one. The function is called again before each token expires. */
export type TokenSource = string | (() => string | Promise<string>);

const FETCH_TIMEOUT_MS = 15_000;
const MIN_KEPT_MS = 500;
const KEPT_IF_UNKNOWN_MS = 60_000;

/** Keeps a token for two thirds of its life, which leaves time for further tries to get the next. */
export class TokenCache {
  private token = "";
  private renewAt = 0;
  private fetching: Promise<string> | undefined;

  constructor(private readonly source: TokenSource) {
    if (typeof source !== "string" && typeof source !== "function") {
      throw new MusterError("bad_input", "token must be a string, or a function that returns one.");
    }
  }

  get msUntilRenewal(): number {
    return Math.max(MIN_KEPT_MS, this.renewAt - Date.now());
  }

  get(): Promise<string> {
    if (Date.now() < this.renewAt) return Promise.resolve(this.token);
    this.fetching ??= this.fetch().finally(() => (this.fetching = undefined));
    return this.fetching;
  }

  /** Makes the next `get` ask the source. */
  expire(): void {
    this.renewAt = 0;
  }

  private async fetch(): Promise<string> {
    const { source } = this;
    try {
      const token: unknown = await within(
        FETCH_TIMEOUT_MS,
        Promise.resolve(typeof source === "string" ? source : source()),
        () => new MusterError("timeout", `the token function took over ${FETCH_TIMEOUT_MS / 1000} s.`),
      );
      if (typeof token !== "string") throw new Error(`the token function returned ${typeof token}, not a string.`);
      this.token = token.trim();
    } catch (failure) {
      throw new MusterError("unavailable", `Cannot get a token: ${messageOf(failure)}`);
    }
    this.renewAt = Date.now() + Math.max(MIN_KEPT_MS, (lifeLeftMs(this.token) * 2) / 3);
    return this.token;
  }
}

/** The claims are not verified: only a node checks signatures. */
function lifeLeftMs(token: string): number {
  try {
    const claims = atob((token.split(".")[1] ?? "").replace(/-/g, "+").replace(/_/g, "/"));
    const { exp, iat } = JSON.parse(claims) as { exp?: number; iat?: number };
    if (typeof exp !== "number") return KEPT_IF_UNKNOWN_MS;
    const left = exp * 1000 - Date.now();
    const whole = typeof iat === "number" ? (exp - iat) * 1000 : Infinity;
    // A device's clock may be wrong by hours, so it is believed only within the token's own span.
    return left > 0 ? Math.min(left, whole) : Math.min(whole, KEPT_IF_UNKNOWN_MS);
  } catch {
    return KEPT_IF_UNKNOWN_MS;
  }
}
