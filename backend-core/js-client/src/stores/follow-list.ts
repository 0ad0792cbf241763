import type { MusterError } from "../errors.js";
import { idError } from "../ids.js";
import type { ReconnectingSocket } from "../socket/reconnecting-socket.js";
import { SyncTask } from "../socket/sync-task.js";
import type { FollowedRider } from "../types.js";
import { type Store, ValueStore } from "./store.js";
import { WeakCache } from "./weak-cache.js";

export interface RiderSnapshot extends FollowedRider {
  /** True until the node has said where the rider is. `online` is false meanwhile. */
  readonly loading?: boolean;
  /** Why this rider is not being followed: the id is invalid, or the list is too long. */
  readonly error?: MusterError;
}

type RiderStore = ValueStore<RiderSnapshot>;

const loading = (rider: string): RiderSnapshot => ({ rider, online: false, loading: true });

/** Follows the riders whose stores have subscribers, for as long as the token lists them. */
export class FollowList {
  private readonly stores = new WeakCache((rider) => this.create(rider));
  private readonly wanted = new Map<string, RiderStore>();
  /** Those whom the node may be following. They stay current, as it sends nothing new for a rider who stays listed. */
  private readonly listed = new Map<string, RiderStore>();
  private readonly task: SyncTask;

  constructor(private readonly socket: ReconnectingSocket) {
    this.task = new SyncTask(
      socket,
      () => this.send(),
      (error) => this.onError(error),
    );
  }

  get(rider: string): Store<RiderSnapshot> {
    return this.stores.get(rider);
  }

  onWelcome(): void {
    if (this.wanted.size + this.listed.size > 0) this.task.restart();
  }

  /** The new token may list a rider whom the last did not. */
  onNewToken(): void {
    if (Array.from(this.wanted.values()).some((store) => store.getSnapshot().ended)) this.task.request();
  }

  onPush(update: FollowedRider): void {
    const store = this.listed.get(update.rider);
    if (store && JSON.stringify(store.getSnapshot()) !== JSON.stringify(update)) store.set(update);
  }

  stop(): void {
    this.task.stop();
  }

  private create(rider: string): RiderStore {
    // One invalid id would make the node refuse the whole list.
    const error = idError("rider", rider);
    if (error) return new ValueStore<RiderSnapshot>({ rider, online: false, error });
    const store: RiderStore = new ValueStore(loading(rider), (active) => {
      if (active) this.wanted.set(rider, store);
      else this.wanted.delete(rider);
      this.task.request();
    });
    return store;
  }

  private async send(): Promise<void> {
    const sent = new Map(this.wanted);
    for (const [rider, store] of sent) this.listed.set(rider, store);
    await this.socket.request({ type: "follow", riders: Array.from(sent.keys()), partial: true });
    for (const [rider, store] of this.listed) {
      if (sent.has(rider)) continue;
      this.listed.delete(rider);
      store.set(loading(rider));
    }
  }

  /** A refused list changes nothing on the node, so only the riders who were new to it are left waiting. */
  private onError(error: MusterError): void {
    if (error.retryable) return;
    for (const [rider, store] of this.wanted) {
      if (store.getSnapshot().loading) store.set({ rider, online: false, error });
    }
  }
}
