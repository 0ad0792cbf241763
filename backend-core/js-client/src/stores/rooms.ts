import { MusterError } from "../errors.js";
import { idError } from "../ids.js";
import type { RoomPush, ThreadPush } from "../socket/frames.js";
import type { ReconnectingSocket } from "../socket/reconnecting-socket.js";
import { SyncTask } from "../socket/sync-task.js";
import type { RoomMember } from "../types.js";
import { type Store, ValueStore } from "./store.js";
import { WeakCache } from "./weak-cache.js";

const MAX_STATE_BYTES = 1024;
/** A node allows ten changes of state a second by default. */
const GAP_MS = 100;

export interface RoomSnapshot {
  /** `joining` also between connections, when `members` is the last known list. */
  readonly status: "joining" | "joined" | "refused" | "removed";
  /** Everybody, yourself included. It is empty while `truncated`. */
  readonly members: readonly RoomMember[];
  readonly count: number;
  /** The room is too large to list, and only `count` is kept. */
  readonly truncated: boolean;
  /** Why the room was `refused`, or else your last state. */
  readonly error?: MusterError;
}

/** You are in the room for as long as its store has a subscriber. */
export interface Room extends Store<RoomSnapshot> {
  /** Replaces your state in the room. Quick changes are merged. It throws if the state is not a small JSON object. */
  readonly setState: (state: object) => void;
  /** Tries to join again after being `refused` or `removed`. */
  readonly retry: () => void;
}

const JOINING: RoomSnapshot = { status: "joining", members: [], count: 0, truncated: false };

class Membership implements Room {
  private readonly store = new ValueStore(JOINING, (active) => this.onActive(active));
  readonly subscribe = this.store.subscribe;
  readonly getSnapshot = this.store.getSnapshot;
  private readonly task: SyncTask;
  private state = "{}";
  /** The state that the node has taken on this connection, or undefined if it has none. */
  private taken: string | undefined;
  /** Whether the node has this connection in the room. */
  private isMember = false;

  /** @param current holds each room from its first subscriber until the node has confirmed that it was left */
  constructor(
    private readonly name: string,
    private readonly socket: ReconnectingSocket,
    private readonly current: Map<string, Membership>,
  ) {
    this.task = new SyncTask(
      socket,
      () => (this.store.isActive ? this.join() : this.leave()),
      (error) => this.onError(error),
      GAP_MS,
    );
  }

  readonly setState = (state: object): void => {
    const json = JSON.stringify(state) as string | undefined;
    if (!json?.startsWith("{")) throw new MusterError("bad_input", "A room's state must be a JSON object.");
    const bytes = new TextEncoder().encode(json).length;
    if (bytes > MAX_STATE_BYTES) {
      throw new MusterError("limit_exceeded", `A room's state has at most ${MAX_STATE_BYTES} bytes, not ${bytes}.`);
    }
    if (json === this.state) return;
    this.state = json;
    if (this.store.isActive && !this.isShutOut) this.task.request();
  };

  readonly retry = (): void => {
    if (this.current.has(this.name)) this.enter();
  };

  onDisconnected(): void {
    this.isMember = false;
    this.taken = undefined;
    this.task.stop();
    if (this.getSnapshot().status === "joined") this.store.update({ status: "joining" });
  }

  onWelcome(): void {
    if (this.getSnapshot().status !== "removed" || !this.store.isActive) this.enter();
  }

  onNewToken(): void {
    if (this.getSnapshot().status === "refused") this.enter();
  }

  enter(): void {
    if (this.isShutOut) {
      this.taken = undefined;
      this.store.set(JOINING);
    }
    this.task.request();
  }

  onPush({ members = [], left = [], count = 0, reset, truncated = false, removed }: RoomPush): void {
    if (removed) {
      this.isMember = false;
      this.store.set({ ...JOINING, status: "removed" });
      return;
    }
    const before = this.getSnapshot();
    // A change that was on its way when the room was left says nothing about who is there now.
    if (before.status !== "joined" && !reset && !truncated) return;
    const byUser = new Map(reset || truncated ? [] : before.members.map((member) => [member.user, member]));
    for (const user of left) byUser.delete(user);
    for (const member of members) byUser.set(member.user, member);
    this.store.set({ status: "joined", members: Array.from(byUser.values()), count, truncated });
  }

  private get isShutOut(): boolean {
    const { status } = this.getSnapshot();
    return status === "refused" || status === "removed";
  }

  private onActive(active: boolean): void {
    const error = idError("room", this.name);
    if (error) {
      this.store.set({ ...JOINING, status: "refused", error });
    } else if (active) {
      this.current.set(this.name, this);
      this.enter();
    } else {
      this.state = "{}";
      if (this.socket.isConnected) this.task.request();
      else this.forget();
    }
  }

  private onError(error: MusterError): void {
    const { status } = this.getSnapshot();
    if (error.retryable || status === "removed") return;
    // A node that refuses a change keeps the member, with the state before.
    if (this.isMember) this.store.update({ error });
    else this.store.set({ ...JOINING, status: "refused", error });
  }

  private async join(): Promise<void> {
    const { state } = this;
    if (state === this.taken || this.isShutOut) return;
    // If the answer is a failure, the node may have either state.
    this.taken = undefined;
    await this.socket.request({ type: "join", room: this.name, state: JSON.parse(state) });
    this.taken = state;
    this.isMember = !this.isShutOut;
  }

  private async leave(): Promise<void> {
    this.isMember = false;
    this.taken = undefined;
    await this.socket.request({ type: "leave", room: this.name });
    this.forget();
  }

  private forget(): void {
    if (!this.store.isActive) this.current.delete(this.name);
    this.store.set(JOINING);
  }
}

/** Keeps the connection in the rooms whose stores have subscribers. */
export class Rooms {
  private readonly current = new Map<string, Membership>();
  private readonly memberships: WeakCache<Membership>;

  constructor(socket: ReconnectingSocket) {
    this.memberships = new WeakCache((name) => new Membership(name, socket, this.current));
  }

  get(name: string): Room {
    return this.memberships.get(name);
  }

  onWelcome(): void {
    this.current.forEach((membership) => membership.onWelcome());
  }

  onDisconnected(): void {
    this.current.forEach((membership) => membership.onDisconnected());
  }

  onNewToken(): void {
    this.current.forEach((membership) => membership.onNewToken());
  }

  onPush(push: RoomPush): void {
    this.current.get(push.room)?.onPush(push);
  }

  onThreadChange({ thread, change }: ThreadPush): void {
    if (change === "added") this.current.get(`thread:${thread}`)?.retry();
  }
}
