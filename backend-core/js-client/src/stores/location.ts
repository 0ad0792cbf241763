import { MusterError, toMusterError } from "../errors.js";
import { Timer } from "../retry.js";
import type { ReconnectingSocket } from "../socket/reconnecting-socket.js";
import { SyncTask } from "../socket/sync-task.js";
import type { NearbyFriend, Position, SharingRules } from "../types.js";
import { ValueStore } from "./store.js";

const DEFAULT_SECONDS = 8 * 3600;
const CONNECT_TIMEOUT_MS = 15_000;
const GAP_MS = 250;
/** Someone who stood still was advised to wait minutes. A move this far is reported without waiting. */
const FAR_METERS = 250;
const METERS_PER_DEGREE = 111_195;

export interface SharingSnapshot {
  /** Whether sharing is on, as far as this client has learnt. */
  readonly enabled: boolean;
  /** When it turns off, in milliseconds since 1970, if this client turned it on. */
  readonly until?: number;
  /** Why the last position was not taken. */
  readonly error?: MusterError;
}

/**
 * Shares the user's position, and lists nearby friends.
 *
 * The rules belong to the user, and a node stores them, so a new connection sends only the position. Sending the rules
 * again would extend them, or undo what another device has done since.
 */
export class LocationSharing {
  readonly sharing = new ValueStore<SharingSnapshot>({ enabled: false });
  readonly nearby = new ValueStore<readonly NearbyFriend[]>([]);
  private readonly task: SyncTask;
  private readonly nextReport = new Timer();
  private readonly expiry = new Timer();
  private position: Position | undefined;
  private reported: Position | undefined;
  /** Set once sharing has ended, so that an old position is not given away when another device turns it on. */
  private paused = false;
  /** Counts the calls that change the rules. One that is still waiting gives way to a later one. */
  private changes = 0;

  constructor(private readonly socket: ReconnectingSocket) {
    this.task = new SyncTask(
      socket,
      () => this.report(),
      (error) => this.sharing.update({ error }),
      GAP_MS,
    );
  }

  async share(rules: SharingRules): Promise<void> {
    const { forSeconds = DEFAULT_SECONDS } = rules;
    const change = ++this.changes;
    const until = Date.now() + forSeconds * 1000;
    const waits = !this.socket.isConnected;
    await this.socket.whenConnected(CONNECT_TIMEOUT_MS);
    const left = waits ? (until - Date.now()) / 1000 : forSeconds;
    if (change !== this.changes || (left <= 0 && forSeconds > 0)) return;
    await this.socket.request({ ...rules, type: "sharing", enabled: true, forSeconds: left });
    if (change !== this.changes) return;
    this.paused = false;
    this.expiry.set(until - Date.now(), () => this.onEnded());
    this.task.restart();
    this.sharing.set({ enabled: true, until });
  }

  /** Unlike turning it on, this is safe to repeat, so it waits for as many connections as it takes. */
  async stopSharing(): Promise<void> {
    const change = ++this.changes;
    this.position = undefined;
    this.onEnded();
    for (;;) {
      await this.socket.whenConnected();
      if (change !== this.changes) return;
      try {
        await this.socket.request({ type: "sharing", enabled: false });
        return;
      } catch (failure) {
        if (toMusterError(failure).code !== "disconnected") throw failure;
      }
    }
  }

  locate({ latitude, longitude }: Position): void {
    if (!isWithin(latitude, 90) || !isWithin(longitude, 180)) {
      throw new MusterError("bad_input", "latitude must be a number from -90 to 90, and longitude from -180 to 180.");
    }
    this.position = { latitude, longitude };
    this.paused = false;
    if (!this.nextReport.isSet || !this.reported || isFar(this.reported, this.position)) this.task.request();
  }

  onWelcome(): void {
    // A node sends a new connection the whole list, but does not mark it as such.
    if (this.nearby.getSnapshot().length > 0) this.nearby.set([]);
    this.task.restart();
  }

  onPush(friends: readonly NearbyFriend[] = [], gone: readonly string[] = []): void {
    const byUser = new Map([...this.nearby.getSnapshot(), ...friends].map((friend) => [friend.user, friend]));
    for (const user of gone) byUser.delete(user);
    this.nearby.set(Array.from(byUser.values()).sort((a, b) => a.meters - b.meters));
  }

  stop(): void {
    this.task.stop();
    this.nextReport.clear();
    this.expiry.clear();
  }

  private async report(): Promise<void> {
    const { position, changes } = this;
    if (!position || this.paused) return;
    try {
      const { nextMs = 0 } = await this.socket.request({ type: "location", ...position });
      if (changes !== this.changes && !this.position) return;
      this.reported = position;
      this.nextReport.set(nextMs, () => this.task.request());
      this.sharing.update({ enabled: true, error: undefined });
    } catch (failure) {
      const error = toMusterError(failure);
      // The lease is missing only until the node has restored it.
      if (error.code === "offline") throw new MusterError("unavailable", error.message);
      if (error.code !== "not_sharing") throw error;
      if (changes === this.changes) this.onEnded();
    }
  }

  private onEnded(): void {
    this.paused = true;
    this.nextReport.clear();
    this.expiry.clear();
    this.sharing.update({ enabled: false, until: undefined, error: undefined });
  }
}

function isWithin(degrees: number, most: number): boolean {
  return Number.isFinite(degrees) && Math.abs(degrees) <= most;
}

function isFar(from: Position, to: Position): boolean {
  const east = (to.longitude - from.longitude) * Math.cos((from.latitude * Math.PI) / 180);
  return Math.hypot(to.latitude - from.latitude, east) * METERS_PER_DEGREE >= FAR_METERS;
}
