import { callListener } from "../errors.js";

/** A value that changes. Both functions work unbound, so they can be passed to React's `useSyncExternalStore`. */
export interface Store<T> {
  /** Calls the listener after each change, until the returned function is called. */
  readonly subscribe: (listener: (value: T) => void) => () => void;
  /** Returns the same object until the value changes. Do not modify it. */
  readonly getSnapshot: () => T;
}

export class ValueStore<T> implements Store<T> {
  private readonly subscriptions = new Set<{ listener: (value: T) => void }>();
  private active = false;

  /** @param onActive called when the store gains its first subscriber, and after it has lost its last */
  constructor(
    private value: T,
    private readonly onActive?: (active: boolean) => void,
  ) {}

  get isActive(): boolean {
    return this.active;
  }

  readonly getSnapshot = (): T => this.value;

  readonly subscribe = (listener: (value: T) => void): (() => void) => {
    const subscription = { listener };
    this.subscriptions.add(subscription);
    this.updateActive();
    return () => {
      this.subscriptions.delete(subscription);
      // React unsubscribes and subscribes again in one go when it remounts. That must not leave and rejoin a room.
      void Promise.resolve().then(() => this.updateActive());
    };
  };

  set(value: T): void {
    if (value === this.value) return;
    this.value = value;
    for (const subscription of Array.from(this.subscriptions)) {
      if (this.subscriptions.has(subscription)) callListener(() => subscription.listener(this.value));
    }
  }

  /** Replaces some fields, if any of them differs. */
  update(change: Partial<T>): void {
    const fields = Object.keys(change) as (keyof T)[];
    if (fields.some((field) => change[field] !== this.value[field])) this.set({ ...this.value, ...change });
  }

  private updateActive(): void {
    if (this.active !== this.subscriptions.size > 0) {
      this.active = !this.active;
      this.onActive?.(this.active);
    }
  }
}
