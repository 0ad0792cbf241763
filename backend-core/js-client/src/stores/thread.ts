import type { MusterApi } from "../api/muster-api.js";
import { type MusterError, toMusterError } from "../errors.js";
import { randomId } from "../ids.js";
import type { ThreadPush } from "../socket/frames.js";
import type { Outbox } from "../socket/outbox.js";
import type { ReconnectingSocket } from "../socket/reconnecting-socket.js";
import { SyncTask } from "../socket/sync-task.js";
import type { Message } from "../types.js";
import { type Store, ValueStore } from "./store.js";

const PAGE = 50;
/** A longer gap is not filled: the store starts again from the latest page. */
const MAX_GAP = 200;
/** `loadOlder` raises this by what it loads. */
const KEPT_MESSAGES = 1_000;
const KEPT_FAILURES = 150;

export interface PendingMessage {
  readonly clientId: string;
  readonly text: string;
  /** Set once sending has failed. Call `retry` or `discard`. */
  readonly error?: MusterError;
}

export interface ThreadSnapshot {
  readonly loading: boolean;
  /** The latest messages, oldest first and with no gaps. */
  readonly messages: readonly Message[];
  /** Your messages that the node has not stored yet. */
  readonly pending: readonly PendingMessage[];
  readonly hasOlder: boolean;
  /** Why the last read failed. It is `forbidden` if you are not a member. */
  readonly error?: MusterError;
}

/** A conversation, kept current for as long as its store has a subscriber. */
export interface Thread extends Store<ThreadSnapshot> {
  /** Shows the message in `pending` until it is stored. A failure is reported there too. */
  readonly send: (text: string) => void;
  readonly retry: (clientId: string) => void;
  /** Removes a failed message from `pending`. */
  readonly discard: (clientId: string) => void;
  readonly loadOlder: () => Promise<void>;
  /** Marks the loaded messages as read. It is cheap to call after every change. */
  readonly markRead: () => void;
}

export interface ThreadServices {
  readonly socket: ReconnectingSocket;
  readonly api: MusterApi;
  readonly outbox: Outbox;
  /** The thread has gained or lost its subscribers, or has turned out to be readable or not. */
  onChange(thread: ThreadStore): void;
  onRead(thread: string, seq: number): void;
}

export class ThreadStore implements Thread {
  private readonly store = new ValueStore<ThreadSnapshot>(
    { loading: true, messages: [], pending: [], hasOlder: false },
    (active) => {
      if (active) this.reading.restart();
      this.services.onChange(this);
    },
  );
  readonly subscribe = this.store.subscribe;
  readonly getSnapshot = this.store.getSnapshot;
  private readonly reading: SyncTask;
  private readonly marking: SyncTask;
  /** Messages that arrived before an earlier one, by number. */
  private readonly early = new Map<number, Message>();
  private kept = KEPT_MESSAGES;
  private readSeq = 0;
  private markedSeq = 0;
  isReadable = false;

  constructor(
    readonly id: string,
    private readonly services: ThreadServices,
  ) {
    this.reading = new SyncTask(
      services.socket,
      () => this.readLatest(),
      (error) => this.onError(error),
    );
    this.marking = new SyncTask(services.socket, () => this.saveReadSeq());
  }

  get isActive(): boolean {
    return this.store.isActive;
  }

  readonly send = (text: string): void => void this.deliver({ clientId: randomId(), text });

  readonly retry = (clientId: string): void => {
    const failed = this.getSnapshot().pending.find((message) => message.clientId === clientId && message.error);
    if (failed) void this.deliver({ clientId, text: failed.text });
  };

  readonly discard = (clientId: string): void => {
    const { pending } = this.getSnapshot();
    this.store.update({ pending: pending.filter((message) => message.clientId !== clientId || !message.error) });
  };

  readonly loadOlder = async (): Promise<void> => {
    const before = this.getSnapshot().messages[0]?.seq ?? 1;
    if (before === 1) return;
    const older = await this.services.api.messages(this.id, { before, limit: PAGE });
    const { messages } = this.getSnapshot();
    // Another call may have loaded the same page meanwhile.
    if (messages[0]?.seq !== before) return;
    this.kept += older.length;
    this.show([...older, ...messages]);
  };

  readonly markRead = (): void => {
    if (this.lastSeq <= this.readSeq) return;
    this.readSeq = this.lastSeq;
    this.marking.request();
  };

  /** Reads whatever may not have been pushed. */
  refresh(): void {
    this.reading.restart();
    this.marking.restart();
  }

  onMessage(message: Message): void {
    if (this.early.size < MAX_GAP) this.early.set(message.seq, message);
    const { loading, messages } = this.getSnapshot();
    if (!loading) this.show(messages.map((known) => (known.seq === message.seq ? message : known)));
    if (message.seq > this.lastSeq) this.reading.request();
  }

  onThreadChange({ change, seq = Infinity }: ThreadPush): void {
    if (change !== "unread" || seq > this.lastSeq) this.reading.request();
  }

  stop(): void {
    this.reading.stop();
    this.marking.stop();
  }

  private get lastSeq(): number {
    const { messages } = this.getSnapshot();
    return messages[messages.length - 1]?.seq ?? 0;
  }

  private async readLatest(): Promise<void> {
    if (!this.isActive) return;
    const { api } = this.services;
    let latest = await api.messages(this.id, { limit: PAGE });
    const after = this.lastSeq;
    const missed = (latest[0]?.seq ?? 1) - after - 1;
    if (after > 0 && missed > 0 && missed <= MAX_GAP) {
      latest = [...(await api.messages(this.id, { after, limit: missed })), ...latest];
    }
    const first = latest[0]?.seq ?? 1;
    const last = first + latest.length - 1;
    const known = first <= this.lastSeq + 1 ? this.getSnapshot().messages : [];
    this.show([...known.filter(({ seq }) => seq < first), ...latest, ...known.filter(({ seq }) => seq > last)], {
      loading: false,
      error: undefined,
    });
    this.setReadable(true);
  }

  private onError(error: MusterError): void {
    this.store.update({ error, loading: this.getSnapshot().loading && error.retryable });
    if (!error.retryable) this.setReadable(false);
  }

  private setReadable(readable: boolean): void {
    if (this.isReadable === readable) return;
    this.isReadable = readable;
    this.services.onChange(this);
  }

  /** Publishes a run of messages, followed by the early ones that now fit. */
  private show(run: readonly Message[], change: Partial<ThreadSnapshot> = {}): void {
    const all = [...run];
    const next = () => this.early.get((all[all.length - 1]?.seq ?? 0) + 1);
    for (let message = next(); message; message = next()) all.push(message);
    const last = all[all.length - 1]?.seq ?? 0;
    for (const seq of this.early.keys()) if (seq <= last) this.early.delete(seq);

    // A push has no clientId, and may come before the answer to the send. Matching by text keeps it from showing twice.
    let { pending } = this.getSnapshot();
    for (const { seq, from, text } of this.getSnapshot().loading ? [] : all) {
      if (seq <= this.lastSeq || from !== this.services.socket.user) continue;
      const echoed = pending.find((message) => !message.error && message.text === text);
      pending = pending.filter((message) => message !== echoed);
    }
    const messages = all.slice(-this.kept);
    this.store.update({ ...change, messages, pending, hasOlder: (messages[0]?.seq ?? 1) > 1 });
  }

  private async deliver(message: PendingMessage): Promise<void> {
    const { clientId, text } = message;
    const others = () => this.getSnapshot().pending.filter((other) => other.clientId !== clientId);
    this.store.update({ pending: [...others(), message] });
    try {
      const seq = await this.services.outbox.send(this.id, text, clientId);
      if (seq > this.lastSeq && this.isActive) {
        // The push replaces this, with the node's own time.
        this.onMessage({ thread: this.id, seq, from: this.services.socket.user, text, at: new Date().toISOString() });
      }
      if (others().length < this.getSnapshot().pending.length) this.store.update({ pending: others() });
    } catch (failure) {
      const all = [...others(), { clientId, text, error: toMusterError(failure) }];
      const dropped = all.filter(({ error }) => error).slice(0, -KEPT_FAILURES);
      this.store.update({ pending: all.filter((each) => !dropped.includes(each)) });
    }
  }

  private async saveReadSeq(): Promise<void> {
    const seq = this.readSeq;
    if (seq <= this.markedSeq) return;
    await this.services.api.markRead(this.id, this.services.socket.user, seq);
    this.markedSeq = seq;
    this.services.onRead(this.id, seq);
  }
}
