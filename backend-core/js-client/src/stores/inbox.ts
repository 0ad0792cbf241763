import type { MusterApi } from "../api/muster-api.js";
import type { MusterError } from "../errors.js";
import type { ReconnectingSocket } from "../socket/reconnecting-socket.js";
import { SyncTask } from "../socket/sync-task.js";
import type { InboxEntry, Message } from "../types.js";
import { type Store, ValueStore } from "./store.js";

/** Busy groups must not make a client read its inbox without pause. */
const GAP_MS = 250;

export interface InboxSnapshot {
  readonly loading: boolean;
  /** The user's threads, latest first. */
  readonly threads: readonly InboxEntry[];
  readonly hasMore: boolean;
  /** Why the last read failed. */
  readonly error?: MusterError;
}

export interface Inbox extends Store<InboxSnapshot> {
  /** Adds the next 100 threads. */
  readonly loadMore: () => void;
  /** Reads the list again. A new title, a mute and another device's reading are not pushed. */
  readonly refresh: () => void;
}

export class InboxStore implements Inbox {
  private readonly store = new ValueStore<InboxSnapshot>({ loading: true, threads: [], hasMore: false }, () =>
    this.refresh(),
  );
  readonly subscribe = this.store.subscribe;
  readonly getSnapshot = this.store.getSnapshot;
  private readonly task: SyncTask;
  private pagesWanted = 1;
  private pagesRead = 0;

  constructor(
    private readonly socket: ReconnectingSocket,
    private readonly api: MusterApi,
  ) {
    this.task = new SyncTask(
      socket,
      () => this.read(),
      (error) => this.store.update({ error }),
      GAP_MS,
    );
  }

  readonly refresh = (): void => {
    if (this.store.isActive) this.task.request();
  };

  readonly loadMore = (): void => {
    if (!this.getSnapshot().hasMore) return;
    this.pagesWanted = this.pagesRead + 1;
    this.refresh();
  };

  onWelcome(): void {
    this.task.restart();
  }

  onMessage(message: Message): void {
    const { threads } = this.getSnapshot();
    const entry = threads.find(({ thread }) => thread === message.thread);
    const added = message.seq - (entry?.lastMessage?.seq ?? 0);
    // A read that is under way may have begun before this message, and would then hide it.
    if (!entry || added > 1 || this.task.isRunning) this.refresh();
    if (!entry || added !== 1) return;
    const unread = message.from === this.socket.user ? 0 : entry.unread + 1;
    const others = threads.filter((other) => other !== entry);
    this.store.update({ threads: [{ ...entry, unread, lastMessage: message }, ...others] });
  }

  onRead(thread: string, seq: number): void {
    const { threads } = this.getSnapshot();
    const entry = threads.find((each) => each.thread === thread);
    if (this.task.isRunning) this.refresh();
    const unread = Math.max(0, (entry?.lastMessage?.seq ?? 0) - seq);
    if (!entry || unread >= entry.unread) return;
    this.store.update({ threads: threads.map((each) => (each === entry ? { ...entry, unread } : each)) });
  }

  stop(): void {
    this.task.stop();
  }

  private async read(): Promise<void> {
    if (!this.store.isActive) return;
    const threads = new Map<string, InboxEntry>();
    let cursor: string | undefined;
    let pages = 0;
    do {
      const page = await this.api.inbox(this.socket.user, { cursor });
      for (const entry of page.threads) threads.set(entry.thread, entry);
      cursor = page.next;
    } while (++pages < this.pagesWanted && cursor !== undefined);
    this.pagesRead = pages;
    this.store.set({ loading: false, threads: Array.from(threads.values()), hasMore: cursor !== undefined });
  }
}
