import { parseObject } from "../api/http.js";
import { MusterError } from "../errors.js";
import { Timer } from "../retry.js";
import { type ClientFrame, CloseCode, type Ok, type Push, type ServerFrame, type Welcome } from "./frames.js";

const WELCOME_TIMEOUT_MS = 15_000;
const MIN_ANSWER_TIMEOUT_MS = 3_000;

/** What browsers, React Native and the `ws` package have in common. Their event types differ, hence `never`. */
export interface WebSocketLike {
  onopen: ((event: never) => void) | null;
  onmessage: ((event: never) => void) | null;
  onclose: ((event: never) => void) | null;
  onerror: ((event: never) => void) | null;
  send(text: string): void;
  close(code?: number): void;
  terminate?(): void;
}

export interface ConnectionEvents {
  welcomed(welcome: Welcome): void;
  pushed(push: Push): void;
  /** The node has asked not to be dialled for a while. */
  heldOff(ms: number): void;
  ended(code: number, reason: string): void;
  traced(direction: "sent" | "received", frame: object): void;
}

interface Request {
  readonly size: number;
  resolve(ok: Ok): void;
  reject(error: MusterError): void;
}

/** One WebSocket, from dialling until it ends: the hello, heartbeats, and the matching of replies to requests. */
export class Connection {
  private readonly requests = new Map<number, Request>();
  private readonly heartbeat = new Timer();
  /** Set while a frame is expected. A dead network path gives no error, so only silence reveals it. */
  private readonly deadline = new Timer();
  private lastId = 0;
  private welcomed = false;
  private ended = false;

  constructor(
    private readonly socket: WebSocketLike,
    url: string,
    hello: () => ClientFrame,
    private readonly events: ConnectionEvents,
  ) {
    socket.onopen = () => this.write(hello());
    socket.onmessage = ({ data }: { data: unknown }) => this.read(data);
    socket.onclose = ({ code = CloseCode.BROKEN, reason }: { code?: number; reason?: string }) => {
      const broken = this.welcomed ? `The connection to ${url} was lost.` : `Cannot reach ${url}.`;
      this.end(code, code !== CloseCode.BROKEN && reason ? reason : broken);
    };
    // Node's own WebSocket reports a failure to connect with no close event.
    socket.onerror = () => {
      if (!this.welcomed) this.end(CloseCode.BROKEN, `Cannot reach ${url}.`);
    };
    this.expectFrame(WELCOME_TIMEOUT_MS);
  }

  /** Rejects with `disconnected` if the connection ends first. */
  request(frame: ClientFrame): Promise<Ok> {
    return new Promise((resolve, reject) => {
      const id = ++this.lastId;
      this.requests.set(id, { size: this.write({ ...frame, id }), resolve, reject });
    });
  }

  /** Ends the connection unless the node shows soon that it is still there. */
  probe(): void {
    this.write({ type: "heartbeat" });
    this.expectFrame(MIN_ANSWER_TIMEOUT_MS);
  }

  /** Closes cleanly, so that the device is offline at once. No event follows. */
  close(): void {
    if (this.ended) return;
    this.release(CloseCode.NORMAL, "The client is closed.");
    this.socket.close(CloseCode.NORMAL);
  }

  abandon(reason: string): void {
    if (this.ended) return;
    this.end(CloseCode.BROKEN, reason);
    if (this.socket.terminate) this.socket.terminate();
    else this.socket.close(CloseCode.ABANDONED);
  }

  private write(frame: ClientFrame): number {
    const text = JSON.stringify(frame);
    if (!this.ended) {
      this.socket.send(text);
      this.events.traced("sent", "token" in frame ? { ...frame, token: "…" } : frame);
    }
    return text.length;
  }

  private read(data: unknown): void {
    const frame = parseObject(String(data)) as ServerFrame | undefined;
    if (this.ended || !frame) return;
    this.events.traced("received", frame);
    if (this.welcomed || frame.type === "welcome") this.deadline.clear();
    if (frame.type === "welcome") {
      this.welcomed = true;
      this.scheduleHeartbeat(frame);
      this.events.welcomed(frame);
    } else if (frame.type === "ok") {
      this.take(frame.id)?.resolve(frame);
    } else if (frame.type === "error") {
      if (!this.welcomed || frame.code === "unavailable") this.events.heldOff(frame.retryAfterMs ?? 0);
      this.take(frame.id)?.reject(new MusterError(frame.code, frame.message, frame.retryAfterMs));
    } else {
      this.events.pushed(frame);
    }
  }

  private take(id = 0): Request | undefined {
    const request = this.requests.get(id);
    this.requests.delete(id);
    return request;
  }

  /** Silence is timed from the heartbeat, not from the last frame, as a hidden tab's timers may be a minute late. */
  private scheduleHeartbeat(welcome: Welcome): void {
    this.heartbeat.set(welcome.heartbeatMs, () => {
      this.scheduleHeartbeat(welcome);
      if (!this.deadline.isSet) {
        this.expectFrame(Math.max(MIN_ANSWER_TIMEOUT_MS, welcome.leaseMs - welcome.heartbeatMs));
      }
      this.write({ type: "heartbeat" });
    });
  }

  private expectFrame(ms: number): void {
    this.deadline.set(ms, () => this.abandon("The node is not answering."));
  }

  private end(code: number, reason: string): void {
    if (this.ended) return;
    this.release(code, reason);
    this.events.ended(code, reason);
  }

  private release(code: number, reason: string): void {
    this.ended = true;
    this.heartbeat.clear();
    this.deadline.clear();
    // The largest frame must have been over the limit, and sending it again would end the next connection too.
    const largest = Math.max(...Array.from(this.requests.values(), ({ size }) => size));
    for (const request of this.requests.values()) {
      request.reject(
        code === CloseCode.TOO_LARGE && request.size === largest
          ? new MusterError("too_large", "The frame is larger than the node allows (limits.frame).")
          : new MusterError("disconnected", reason),
      );
    }
    this.requests.clear();
  }
}
