import { MusterError, messageOf } from "../errors.js";
import { idError } from "../ids.js";
import type { TokenCache } from "../tokens.js";

const ANSWER_TIMEOUT_MS = 20_000;

/** The part of `fetch` that the client uses. */
export type Fetch = (
  url: string,
  init: { method: string; headers: Record<string, string>; body: string | undefined; signal: AbortSignal },
) => Promise<{ status: number; headers: { get(name: string): string | null }; text(): Promise<string> }>;

/** Sends requests to the API of one of several nodes, and turns a refusal into a {@link MusterError}. */
export class HttpTransport {
  private readonly bases: readonly string[];
  private current = 0;

  constructor(
    urls: readonly string[],
    private readonly tokens: TokenCache,
    // A browser's fetch throws if it is called as a method of another object.
    private readonly send: Fetch = (url, init) => fetch(url, init),
  ) {
    if (urls.length === 0) throw new MusterError("bad_input", "Give the API address of at least one node.");
    this.bases = urls.map((url) => {
      if (!/^https?:\/\/[^/]/.test(url)) throw new MusterError("bad_input", `${url} is not an http or https address.`);
      return url.replace(/\/+$/, "");
    });
  }

  /** Sends later requests to this node first. */
  prefer(node: number): void {
    this.current = node;
  }

  /** A `repeatable` request goes on to the other nodes if one is unavailable, and is repeated with a fresh token. */
  async request<T>(method: string, path: string, body: unknown, repeatable = true): Promise<T> {
    let renewed = false;
    for (let nodesTried = 0; ;) {
      const token = await this.tokens.get();
      const node = this.current;
      try {
        return (await this.exchange(this.bases[node] ?? "", token, method, path, body)) as T;
      } catch (failure) {
        if (!(failure instanceof MusterError)) throw failure;
        if (failure.code === "unauthorized" && !renewed) {
          renewed = true;
          this.tokens.expire();
          continue;
        }
        if (failure.code !== "unavailable") throw failure;
        this.current = (node + 1) % this.bases.length;
        if (!repeatable || ++nodesTried === this.bases.length) throw failure;
      }
    }
  }

  private async exchange(base: string, token: string, method: string, path: string, body: unknown): Promise<unknown> {
    // fetch would refuse such a header with an error that quotes the token.
    if (!/^[!-~]+$/.test(token)) throw new MusterError("unauthorized", "The token is not a JWT.");
    const json = body === undefined ? undefined : JSON.stringify(body);
    const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), ANSWER_TIMEOUT_MS);
    let response, text;
    try {
      response = await this.send(base + path, { method, headers, body: json, signal: abort.signal });
      text = await response.text();
    } catch (failure) {
      const why = abort.signal.aborted ? `no answer in ${ANSWER_TIMEOUT_MS / 1000} s` : messageOf(failure);
      // A browser reports a CORS refusal exactly as it does a dead server.
      const hint = typeof document === "undefined" ? "" : " If the node is running, list this page in its web.origins.";
      throw new MusterError("unavailable", `Cannot reach ${base}: ${why}.${hint}`);
    } finally {
      clearTimeout(timer);
    }
    if (response.status === 204) return undefined;
    const answer = parseObject(text);
    if (answer && response.status < 300) return answer;
    const retryAfterMs = (Number(response.headers.get("Retry-After")) || 0) * 1000;
    if (typeof answer?.code === "string") throw new MusterError(answer.code, String(answer.detail), retryAfterMs);
    throw new MusterError(
      "unavailable",
      `${base} answered ${response.status}, and not as a Muster API does. Is this the API's port?`,
      retryAfterMs,
    );
  }
}

export function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}

/** Checks an id, and encodes it as one step of a path. */
export function segment(what: string, id: string): string {
  const error = idError(what, id);
  if (error) throw error;
  if (id === "." || id === "..") {
    // URL parsers resolve these even when they are percent-encoded, which would call another endpoint.
    throw new MusterError("bad_input", `JavaScript cannot put the ${what} id "${id}" in a URL.`);
  }
  return encodeURIComponent(id);
}

/** React Native's `URLSearchParams` is incomplete, so the query is built by hand. Absent values are left out. */
export function query(values: Record<string, string | number | boolean | undefined>): string {
  const pairs = Object.entries(values).flatMap(([name, value]) =>
    value === undefined ? [] : [`${name}=${encodeURIComponent(value)}`],
  );
  return pairs.length === 0 ? "" : `?${pairs.join("&")}`;
}
