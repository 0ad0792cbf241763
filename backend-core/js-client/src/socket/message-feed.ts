import type { MusterApi } from "../api/muster-api.js";
import { callListener, toMusterError } from "../errors.js";
import type { Message } from "../types.js";
import type { ThreadPush } from "./frames.js";
import type { ReconnectingSocket } from "./reconnecting-socket.js";
import { SyncTask } from "./sync-task.js";

const PAGE = 200;

/** Delivers the messages of every thread once and in order, and fetches those that were not pushed. */
export class MessageFeed {
  private readonly delivered: Map<string, number>;
  /** The threads that have undelivered messages, with the last number that is known to exist. */
  private readonly owed = new Map<string, number>();
  /** For a thread whose starting point is not known yet: the number just before its first push. */
  private readonly beforeFirstPush = new Map<string, number>();
  private readonly task: SyncTask;
  /** Where the reading of the inbox has got to. It outlives a failure, so that a rate limit cannot starve late pages. */
  private scan: { cursor?: string } | undefined = {};

  constructor(
    private readonly socket: ReconnectingSocket,
    private readonly api: MusterApi,
    private readonly listener: (message: Message) => void,
    resume: Readonly<Record<string, number>> = {},
  ) {
    this.delivered = new Map(Object.entries(resume));
    this.task = new SyncTask(socket, () => this.catchUp());
  }

  onWelcome(): void {
    this.scan = {};
    this.task.restart();
  }

  onMessage(message: Message): void {
    const { thread, seq } = message;
    if (!this.delivered.has(thread)) {
      const starts = this.scan ? this.beforeFirstPush : this.delivered;
      if (!starts.has(thread)) starts.set(thread, seq - 1);
    }
    this.deliverIfNext(message);
    if (this.owe(thread, seq)) this.task.request();
  }

  onThreadChange({ thread, change, seq = 0 }: ThreadPush): void {
    if (change === "removed") {
      // Someone who is added again starts with nothing unread.
      for (const map of [this.delivered, this.owed, this.beforeFirstPush]) map.delete(thread);
    } else if (change === "unread") {
      if (this.delivered.has(thread)) this.owe(thread, seq);
      else this.scan = {};
      this.task.request();
    }
  }

  stop(): void {
    this.task.stop();
  }

  private owe(thread: string, seq: number): boolean {
    if (seq <= (this.delivered.get(thread) ?? 0)) return false;
    this.owed.set(thread, Math.max(seq, this.owed.get(thread) ?? 0));
    return true;
  }

  private async catchUp(): Promise<void> {
    while (this.scan) await this.readInboxPage(this.scan);
    // A thread that got a push has moved to the inbox's first page, perhaps after that page was read.
    for (const [thread, seq] of this.beforeFirstPush) {
      if (!this.delivered.has(thread)) this.delivered.set(thread, seq);
    }
    this.beforeFirstPush.clear();
    for (const thread of this.owed.keys()) {
      try {
        await this.readOwed(thread);
      } catch (failure) {
        // The user has left the thread. That must not hold up the others.
        if (!["forbidden", "not_found"].includes(toMusterError(failure).code)) throw failure;
        this.owed.delete(thread);
      }
    }
  }

  private async readInboxPage(scan: { cursor?: string }): Promise<void> {
    const page = await this.api.inbox(this.socket.user, scan);
    for (const { thread, unread, lastMessage } of page.threads) {
      const last = lastMessage?.seq ?? 0;
      if (!this.delivered.has(thread)) {
        this.delivered.set(thread, Math.min(last - unread, this.beforeFirstPush.get(thread) ?? last));
      }
      this.owe(thread, last);
    }
    if (this.scan === scan) this.scan = page.next === undefined ? undefined : { cursor: page.next };
  }

  private async readOwed(thread: string): Promise<void> {
    for (let after = this.delivered.get(thread); after !== undefined; after = this.delivered.get(thread)) {
      if (after >= (this.owed.get(thread) ?? 0) || this.socket.isClosed) break;
      const messages = await this.api.messages(thread, { after, limit: PAGE });
      if (messages.length === 0) break;
      for (const message of messages) this.deliverIfNext(message);
    }
    if (this.delivered.has(thread)) this.owed.delete(thread);
  }

  private deliverIfNext(message: Message): void {
    if (this.delivered.get(message.thread) !== message.seq - 1 || this.socket.isClosed) return;
    this.delivered.set(message.thread, message.seq);
    callListener(() => this.listener(message));
  }
}
