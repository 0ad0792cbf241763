import type { ThreadPush } from "../socket/frames.js";
import { SyncTask } from "../socket/sync-task.js";
import type { Message } from "../types.js";
import { type Thread, type ThreadServices, ThreadStore } from "./thread.js";
import { WeakCache } from "./weak-cache.js";

/** The protocol's limit. A large group beyond it is read when the node says that it has unread messages. */
const MAX_OPEN = 20;

/** Routes pushes to the threads that have subscribers, and tells the node that those are open on screen. */
export class Threads {
  private readonly active = new Map<string, ThreadStore>();
  private readonly stores: WeakCache<ThreadStore>;
  private readonly opening: SyncTask;
  private open: readonly string[] = [];

  constructor(private readonly services: Omit<ThreadServices, "onChange">) {
    const onChange = (thread: ThreadStore) => {
      if (thread.isActive) this.active.set(thread.id, thread);
      else this.active.delete(thread.id);
      this.opening.request();
    };
    this.stores = new WeakCache((id) => new ThreadStore(id, { ...services, onChange }));
    this.opening = new SyncTask(
      services.socket,
      () => this.sendOpen(),
      (error) => {
        // The user has left one of them. Reading shows which, and the list is then sent without it.
        if (!error.retryable) this.active.forEach((thread) => thread.refresh());
      },
    );
  }

  get(id: string): Thread {
    return this.stores.get(id);
  }

  onWelcome(): void {
    this.open = [];
    this.opening.restart();
    this.active.forEach((thread) => thread.refresh());
  }

  onMessage(message: Message): void {
    this.active.get(message.thread)?.onMessage(message);
  }

  onThreadChange(push: ThreadPush): void {
    this.active.get(push.thread)?.onThreadChange(push);
  }

  stop(): void {
    this.opening.stop();
    this.active.forEach((thread) => thread.stop());
  }

  private async sendOpen(): Promise<void> {
    // One thread that the user may not read would make the node refuse the whole list.
    const stores = Array.from(this.active.values())
      .filter((thread) => thread.isReadable)
      .slice(-MAX_OPEN);
    const threads = stores.map(({ id }) => id);
    const added = stores.filter(({ id }) => !this.open.includes(id));
    if (added.length === 0 && threads.length === this.open.length) return;
    await this.services.socket.request({ type: "open", threads });
    this.open = threads;
    // A large group's messages since it was read may not have been pushed.
    for (const thread of added) thread.refresh();
  }
}
