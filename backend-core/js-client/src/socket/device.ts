import { idError, randomId } from "../ids.js";

const KEY = "muster.device";

/**
 * The device id of one client. Unless the app names it, it is random, and a browser tab keeps it across reloads.
 *
 * Duplicating a tab copies its sessionStorage, so the id is there only between one page and the next: a live page
 * takes it out, and puts it back when it is left.
 */
export class Device {
  id: string;

  constructor(private readonly named?: string) {
    const error = named === undefined ? undefined : idError("device", named);
    if (error) throw error;
    this.id = named ?? takeSaved() ?? randomId();
  }

  /** Leaves the id for the tab's next page. */
  save(): void {
    if (this.named === undefined) withStorage((storage) => storage.setItem(KEY, this.id));
  }

  /** Takes the id back, for a page that returns from the back/forward cache. */
  reclaim(): void {
    if (this.named === undefined) takeSaved();
  }

  /**
   * Takes another id, because a second tab has this one: it was duplicated while it showed some other page. Returns
   * false if the app named the device, in which case the newer connection is meant to win.
   */
  renew(): boolean {
    if (this.named === undefined) this.id = randomId();
    return this.named === undefined;
  }
}

function takeSaved(): string | undefined {
  return withStorage((storage) => {
    const id = storage.getItem(KEY);
    storage.removeItem(KEY);
    return id === null || idError("device", id) ? undefined : id;
  });
}

function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return typeof document === "undefined" ? undefined : use(sessionStorage);
  } catch {
    // Storage is blocked in some frames and privacy modes. Each page is then a new device.
    return undefined;
  }
}
