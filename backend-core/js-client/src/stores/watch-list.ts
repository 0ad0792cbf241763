import { type MusterError, toMusterError } from "../errors.js";
import { idError } from "../ids.js";
import type { ReconnectingSocket } from "../socket/reconnecting-socket.js";
import { SyncTask } from "../socket/sync-task.js";
import type { Presence } from "../types.js";
import { type Store, ValueStore } from "./store.js";
import { WeakCache } from "./weak-cache.js";

/** Keeps a list that scrolls well under the node's limit on frames. */
const GAP_MS = 100;

export interface PresenceSnapshot extends Presence {
  /** True until the node has said what the state is. The state is `unknown` meanwhile. */
  readonly loading?: boolean;
  /** Why this user is not being watched: the id is invalid, or the list is full. */
  readonly error?: MusterError;
}

type PresenceStore = ValueStore<PresenceSnapshot>;

const loading = (user: string): PresenceSnapshot => ({ user, state: "unknown", loading: true });

/** Watches the users whose stores have subscribers. */
export class WatchList {
  private readonly stores = new WeakCache((user) => this.create(user));
  private readonly wanted = new Map<string, PresenceStore>();
  /** Those whom the node may be watching. They stay current, as it sends nothing new for a user who stays listed. */
  private readonly listed = new Map<string, PresenceStore>();
  private readonly task: SyncTask;
  /** A node does not say what its limit is, so it lies between the longest list taken and the shortest refused. */
  private longestTaken = 0;
  private shortestRefused: { length: number; error: MusterError } | undefined;

  constructor(private readonly socket: ReconnectingSocket) {
    this.task = new SyncTask(socket, () => this.send(), undefined, GAP_MS);
  }

  get(user: string): Store<PresenceSnapshot> {
    return this.stores.get(user);
  }

  onWelcome(): void {
    if (this.wanted.size + this.listed.size > 0) this.task.restart();
  }

  onPush(users: readonly Presence[]): void {
    for (const presence of users) {
      const store = this.listed.get(presence.user);
      if (store && JSON.stringify(store.getSnapshot()) !== JSON.stringify(presence)) store.set(presence);
    }
  }

  stop(): void {
    this.task.stop();
  }

  private create(user: string): PresenceStore {
    // One invalid id would make the node refuse the whole list.
    const error = idError("user", user);
    if (error) return new ValueStore<PresenceSnapshot>({ user, state: "unknown", error });
    const store: PresenceStore = new ValueStore(loading(user), (active) => {
      if (active) this.wanted.set(user, store);
      else this.wanted.delete(user);
      this.task.request();
    });
    return store;
  }

  private async send(): Promise<void> {
    const all = Array.from(this.wanted);
    const refused = this.shortestRefused;
    const overflows = refused !== undefined && all.length >= refused.length;
    const sent = new Map(overflows ? all.slice(0, Math.floor((this.longestTaken + refused.length) / 2)) : all);
    for (const [user, store] of sent) this.listed.set(user, store);
    try {
      await this.socket.request({ type: "watch", users: Array.from(sent.keys()) });
    } catch (failure) {
      const error = toMusterError(failure);
      if (error.code !== "limit_exceeded" && error.code !== "too_large") throw error;
      this.shortestRefused = { length: sent.size, error };
      if (this.longestTaken >= sent.size) this.longestTaken = 0;
      this.task.request();
      return;
    }
    this.longestTaken = Math.max(this.longestTaken, sent.size);
    for (const [user, store] of this.listed) {
      if (sent.has(user)) continue;
      this.listed.delete(user);
      store.set(loading(user));
    }
    if (!overflows) return;
    if (this.longestTaken + 1 < refused.length) this.task.request();
    else for (const [user, store] of all.slice(sent.size)) store.set({ user, state: "unknown", error: refused.error });
  }
}
