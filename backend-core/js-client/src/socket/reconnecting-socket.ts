import { MusterError, callListener, messageOf } from "../errors.js";
import { Timer, backoffMs } from "../retry.js";
import { ValueStore } from "../stores/store.js";
import type { TokenCache } from "../tokens.js";
import { Connection, type WebSocketLike } from "./connection.js";
import type { Device } from "./device.js";
import { type ClientFrame, CloseCode, FINAL, type Ok, type Push, TRY_NEXT_NODE, type Welcome } from "./frames.js";
import { NodeRotation } from "./node-rotation.js";

const MAX_REFUSED_TOKENS = 3;

export interface ConnectionSnapshot {
  /** `closed` is final: the client will not try again. */
  readonly status: "connecting" | "connected" | "reconnecting" | "closed";
  /** The token's user, from the first connection on. */
  readonly user?: string;
  /** The node's name, while connected. */
  readonly node?: string;
  /** Why the client is not connected. It is absent after `close()`. */
  readonly error?: MusterError;
  readonly closeCode?: number;
}

export interface SocketOptions {
  readonly urls: readonly string[];
  readonly tokens: TokenCache;
  readonly device: Device;
  readonly WebSocket: new (url: string) => WebSocketLike;
  /** The hello's other fields. */
  readonly hello: () => object;
  readonly onFrame?: (direction: "sent" | "received", frame: object) => void;
  readonly onWelcome: (node: number) => void;
  readonly onPush: (push: Push) => void;
  readonly onNewToken: () => void;
}

/** Keeps one device connected: it renews the token, and dials again when a connection ends. */
export class ReconnectingSocket {
  readonly state = new ValueStore<ConnectionSnapshot>({ status: "connecting" });
  private readonly rotation: NodeRotation;
  private readonly redial = new Timer();
  private readonly renewal = new Timer();
  private connection: Connection | undefined;
  private tokenInUse = "";
  private failures = 0;
  private refusedTokens = 0;

  constructor(private readonly options: SocketOptions) {
    this.rotation = new NodeRotation(options.urls.length);
    void this.dial();
  }

  get isConnected(): boolean {
    return this.state.getSnapshot().status === "connected";
  }

  get isClosed(): boolean {
    return this.state.getSnapshot().status === "closed";
  }

  /** Empty until the first connection. */
  get user(): string {
    return this.state.getSnapshot().user ?? "";
  }

  /** Sends a frame on the present connection only, and rejects with `disconnected` if there is none. */
  request(frame: ClientFrame): Promise<Ok> {
    if (this.isConnected && this.connection) return this.connection.request(frame);
    return Promise.reject(this.isClosed ? this.closedError() : new MusterError("disconnected", "Not connected."));
  }

  /** Resolves once there is a connection. It rejects if the client closes first, or the time runs out. */
  whenConnected(timeoutMs?: number): Promise<void> {
    return new Promise((resolve, reject) => {
      const timer = new Timer();
      const settle = (error?: MusterError) => {
        timer.clear();
        unsubscribe();
        if (error) reject(error);
        else resolve();
      };
      const check = () => {
        if (this.isConnected) settle();
        else if (this.isClosed) settle(this.closedError());
      };
      const unsubscribe = this.state.subscribe(check);
      if (timeoutMs !== undefined)
        timer.set(timeoutMs, () => settle(new MusterError("disconnected", "Not connected.")));
      check();
    });
  }

  /** Skips the wait before the next try, or checks that the present connection still works. */
  check(): void {
    if (this.isConnected) {
      this.connection?.probe();
    } else {
      // A try that is under way may have begun on the old network. If it fails, the next follows soon.
      this.failures = 0;
      if (this.redial.isSet) this.redial.set(this.rotation.waitMs(), () => void this.dial());
    }
  }

  async renewToken(): Promise<void> {
    this.options.tokens.expire();
    await this.whenConnected();
    await this.sendToken();
    if (this.isConnected) this.scheduleRenewal(0);
  }

  close(error?: MusterError, closeCode?: number): void {
    if (this.isClosed) return;
    this.redial.clear();
    this.renewal.clear();
    this.connection?.close();
    this.connection = undefined;
    this.state.set({ status: "closed", user: this.state.getSnapshot().user, error, closeCode });
  }

  private closedError(): MusterError {
    return new MusterError("closed", `The client is closed. ${this.state.getSnapshot().error?.message ?? ""}`.trim());
  }

  private async dial(): Promise<void> {
    const { urls, tokens, device, hello, onFrame, onPush } = this.options;
    const url = urls[this.rotation.current] ?? "";
    let token: string;
    try {
      token = await tokens.get();
    } catch (failure) {
      this.onEnded(CloseCode.BROKEN, messageOf(failure));
      return;
    }
    if (this.isClosed) return;
    try {
      const frame = () => ({ type: "hello", token, device: device.id, ...hello() });
      this.connection = new Connection(new this.options.WebSocket(url), url, frame, {
        welcomed: (welcome) => this.onWelcome(welcome, token),
        pushed: onPush,
        heldOff: (ms) => this.rotation.holdOff(ms),
        ended: (code, reason) => this.onEnded(code, reason),
        traced: (direction, traced) => callListener(() => onFrame?.(direction, traced)),
      });
    } catch (failure) {
      // Such as a ws address on an https page, which no retry will mend.
      this.close(new MusterError("bad_input", `Cannot open ${url}: ${messageOf(failure)}`));
    }
  }

  private onWelcome({ user, node }: Welcome, token: string): void {
    if (this.user !== "" && this.user !== user) {
      // The stores and the waiting messages belong to the first user.
      this.close(new MusterError("forbidden", "This token is for another user. Make a new client for each user."));
      return;
    }
    this.failures = 0;
    this.refusedTokens = 0;
    this.tokenInUse = token;
    this.scheduleRenewal(0);
    this.state.set({ status: "connected", user, node });
    this.options.onWelcome(this.rotation.current);
  }

  private async sendToken(): Promise<void> {
    const token = await this.options.tokens.get();
    if (token === this.tokenInUse) return;
    await this.request({ type: "token", token });
    this.tokenInUse = token;
    this.options.onNewToken();
  }

  private scheduleRenewal(failures: number): void {
    const { connection, options } = this;
    const again = (count: number) => {
      if (connection === this.connection) this.scheduleRenewal(count);
    };
    this.renewal.set(failures === 0 ? options.tokens.msUntilRenewal : backoffMs(failures), () => {
      this.sendToken().then(
        () => again(0),
        () => {
          // If no try succeeds, the node closes the connection when the old token expires, and that is reported.
          options.tokens.expire();
          again(failures + 1);
        },
      );
    });
  }

  private onEnded(closeCode: number, reason: string): void {
    if (this.isClosed) return;
    this.connection = undefined;
    this.renewal.clear();
    const badToken = closeCode === CloseCode.BAD_TOKEN;
    const error = new MusterError(badToken ? "unauthorized" : (FINAL[closeCode] ?? "unavailable"), reason);
    if (badToken) this.options.tokens.expire();
    const renamed = closeCode === CloseCode.REPLACED && this.options.device.renew();
    if ((closeCode in FINAL && !renamed) || (badToken && ++this.refusedTokens === MAX_REFUSED_TOKENS)) {
      this.close(error, closeCode);
      return;
    }
    this.rotation.choose(TRY_NEXT_NODE.includes(closeCode));
    // The random wait comes on top, so that devices that were refused together do not return together.
    this.redial.set(this.rotation.waitMs() + backoffMs(this.failures++), () => void this.dial());
    this.state.set({ status: "reconnecting", user: this.state.getSnapshot().user, error, closeCode });
  }
}
