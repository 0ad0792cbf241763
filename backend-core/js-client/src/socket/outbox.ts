import { MusterError, toMusterError } from "../errors.js";
import { retrying } from "../retry.js";
import type { ReconnectingSocket } from "./reconnecting-socket.js";

const MAX_WAITING = 150;

/** Sends messages one at a time, so that a retry cannot put one behind a later one. */
export class Outbox {
  private tail: Promise<unknown> = Promise.resolve();
  private waiting = 0;

  constructor(private readonly socket: ReconnectingSocket) {}

  send(thread: string, text: string, clientId: string): Promise<number> {
    if (this.waiting === MAX_WAITING) {
      return Promise.reject(new MusterError("rate_limited", `${MAX_WAITING} messages are waiting to be sent already.`));
    }
    this.waiting++;
    const sent = this.tail
      .then(() => retrying(() => this.sendOnAnyConnection(thread, text, clientId)))
      .finally(() => this.waiting--);
    this.tail = sent.catch(() => undefined);
    return sent;
  }

  private async sendOnAnyConnection(thread: string, text: string, clientId: string): Promise<number> {
    for (;;) {
      await this.socket.whenConnected();
      try {
        return (await this.socket.request({ type: "send", thread, clientId, text })).seq ?? 0;
      } catch (failure) {
        if (toMusterError(failure).code !== "disconnected") throw failure;
      }
    }
  }
}
