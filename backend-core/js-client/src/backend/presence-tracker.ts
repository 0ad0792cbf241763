import type { MusterApi } from "../api/muster-api.js";
import { callListener, toMusterError } from "../errors.js";
import { retrying } from "../retry.js";
import type { MusterEvent, OnlineUser } from "../types.js";

const MAX_LISTINGS = 3;

export type TrackedState = "online" | "away" | "offline";

interface Entry {
  readonly state: TrackedState;
  readonly revision: number;
}

/**
 * A backend's copy of who is online, built from events that may repeat, arrive out of order, or be lost.
 * It keeps one small entry in memory for each user whom it has heard of.
 */
export class PresenceTracker {
  private readonly users = new Map<string, Entry>();
  private listing: Promise<void> = Promise.resolve();
  private nextListing: Promise<void> | undefined;
  private lastResync: { id: string; done: Promise<void> } | undefined;

  /**
   * @param api with the service role
   * @param onChange called once for each change of a user's state. `before` is undefined if it is the first news of them.
   */
  constructor(
    private readonly api: MusterApi,
    private readonly onChange: (user: string, state: TrackedState, before: TrackedState | undefined) => void,
  ) {}

  state(user: string): TrackedState {
    return this.users.get(user)?.state ?? "offline";
  }

  /** The users who are online or away. */
  online(): string[] {
    return Array.from(this.users.keys()).filter((user) => this.state(user) !== "offline");
  }

  /** Takes the events of one webhook request. If it rejects, answer with an error, so that they are sent again. */
  async apply(events: readonly MusterEvent[]): Promise<void> {
    let resyncId: string | undefined;
    for (const event of events) {
      if (event.type === "presence") this.keepIfNewer(event.user, event);
      else if (event.type === "resync") resyncId = event.id;
    }
    if (resyncId === undefined) return;
    // A long listing outlasts the request. The repeat then waits for that listing instead of starting another.
    const resync = this.lastResync?.id === resyncId ? this.lastResync : { id: resyncId, done: this.resync() };
    this.lastResync = resync;
    try {
      await resync.done;
    } catch (failure) {
      if (this.lastResync === resync) this.lastResync = undefined;
      throw failure;
    }
  }

  /** Lists who is online, and corrects the copy. Call it when your backend starts. */
  resync(): Promise<void> {
    // A listing that is under way may have begun before the loss, so callers share the one after it.
    this.nextListing ??= this.listing
      .catch(() => undefined)
      .then(() => {
        this.nextListing = undefined;
        return (this.listing = this.correct());
      });
    return this.nextListing;
  }

  private async correct(): Promise<void> {
    const before = new Map(this.users);
    const listed = await this.list();
    for (const [user, entry] of before) {
      // After the live store has lost data, the truth may have a lower revision than the copy.
      if (this.users.get(user) === entry) this.keep(user, listed.get(user) ?? { ...entry, state: "offline" });
    }
    for (const [user, entry] of listed) this.keepIfNewer(user, entry);
  }

  private async list(): Promise<Map<string, OnlineUser>> {
    for (let listings = 1; ; listings++) {
      const listed = new Map<string, OnlineUser>();
      let cursor: string | undefined;
      try {
        do {
          const page = await retrying(() => this.api.online({ cursor }));
          for (const entry of page.users) listed.set(entry.user, entry);
          cursor = page.next;
        } while (cursor !== undefined);
        return listed;
      } catch (failure) {
        if (toMusterError(failure).code !== "conflict" || listings === MAX_LISTINGS) throw failure;
      }
    }
  }

  private keepIfNewer(user: string, entry: Entry): void {
    if (entry.revision > (this.users.get(user)?.revision ?? -1)) this.keep(user, entry);
  }

  private keep(user: string, { state, revision }: Entry): void {
    const before = this.users.get(user)?.state;
    this.users.set(user, { state, revision });
    if (state !== before) callListener(() => this.onChange(user, state, before));
  }
}
