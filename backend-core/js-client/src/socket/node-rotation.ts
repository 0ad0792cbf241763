/** Chooses which node to dial. No node is dialled before the time that it asked for. */
export class NodeRotation {
  current = 0;
  private readonly notBefore: number[];

  constructor(nodes: number) {
    this.notBefore = Array<number>(nodes).fill(0);
  }

  /** Records that the current node has asked for this much time. */
  holdOff(ms: number): void {
    this.notBefore[this.current] = Date.now() + Math.max(ms, this.waitMs());
  }

  /** Moves to the first node that may be dialled, starting at the current one or the next; else to the soonest. */
  choose(startAtNext: boolean): void {
    const count = this.notBefore.length;
    const first = (this.current + (startAtNext ? 1 : 0)) % count;
    const now = Date.now();
    this.current = first;
    for (let step = 1; step < count; step++) {
      const node = (first + step) % count;
      if (this.waitMs(node, now) < this.waitMs(this.current, now)) this.current = node;
    }
  }

  waitMs(node = this.current, now = Date.now()): number {
    return Math.max(0, (this.notBefore[node] ?? 0) - now);
  }
}
