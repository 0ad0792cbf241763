const MIN_PRUNE_SIZE = 256;

/**
 * Gives the same object for a key for as long as anybody holds it. React asks for a store during each render and may
 * never subscribe to it, so neither a plain map nor reference counting would do.
 */
export class WeakCache<T extends object> {
  private readonly entries = new Map<string, WeakRef<T>>();
  private pruneSize = MIN_PRUNE_SIZE;

  constructor(private readonly create: (key: string) => T) {}

  get(key: string): T {
    let value = this.entries.get(key)?.deref();
    if (!value) {
      value = this.create(key);
      this.entries.set(key, new WeakRef(value));
      if (this.entries.size > this.pruneSize) this.prune();
    }
    return value;
  }

  private prune(): void {
    for (const [key, entry] of this.entries) {
      if (!entry.deref()) this.entries.delete(key);
    }
    this.pruneSize = Math.max(MIN_PRUNE_SIZE, this.entries.size * 2);
  }
}
