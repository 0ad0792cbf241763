import { type MusterError, toMusterError } from "../errors.js";
import { Timer, backoffMs } from "../retry.js";
import type { ReconnectingSocket } from "./reconnecting-socket.js";

/**
 * Runs a step that brings the client and the node into agreement, such as sending the watch list.
 *
 * One run is in progress at a time, and any number of requests during it make one more. The step reads the present
 * state each time, so quick changes merge and the last one lands. A failure that may pass is retried with backoff for
 * as long as the connection lasts. Nothing runs between connections: the owner asks again after each welcome.
 */
export class SyncTask {
  private readonly pause = new Timer();
  private requested = false;
  private running = false;
  private failures = 0;

  /** @param gapMs the least time between two runs */
  constructor(
    private readonly socket: ReconnectingSocket,
    private readonly step: () => Promise<void>,
    private readonly onError: (error: MusterError) => void = () => undefined,
    private readonly gapMs = 0,
  ) {}

  get isRunning(): boolean {
    return this.running;
  }

  request(): void {
    this.requested = true;
    // The run starts after the caller's own work, so that a whole render makes one frame.
    if (!this.running && !this.pause.isSet) void Promise.resolve().then(() => this.run());
  }

  /** As `request`, without waiting out a failure on the connection before. */
  restart(): void {
    this.stop();
    this.request();
  }

  stop(): void {
    this.requested = false;
    this.failures = 0;
    this.pause.clear();
  }

  private async run(): Promise<void> {
    if (this.running || !this.requested || !this.socket.isConnected) return;
    this.requested = false;
    this.running = true;
    let waitMs = this.gapMs;
    try {
      await this.step();
      this.failures = 0;
    } catch (failure) {
      const error = toMusterError(failure);
      if (error.code !== "disconnected" && error.code !== "closed") {
        // The token that the API refused is renewed meanwhile, or else the connection ends.
        if (error.retryable || error.code === "unauthorized") {
          this.requested = true;
          waitMs += error.retryAfterMs + backoffMs(this.failures++);
        }
        this.onError(error);
      }
    }
    this.running = false;
    if (waitMs > 0 && !this.socket.isClosed) this.pause.set(waitMs, () => void this.run());
    else void this.run();
  }
}
