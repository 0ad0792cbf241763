import { type Fetch, HttpTransport } from "./api/http.js";
import { MusterApi } from "./api/muster-api.js";
import { MusterError } from "./errors.js";
import { randomId } from "./ids.js";
import type { WebSocketLike } from "./socket/connection.js";
import { Device } from "./socket/device.js";
import type { Push } from "./socket/frames.js";
import { MessageFeed } from "./socket/message-feed.js";
import { Outbox } from "./socket/outbox.js";
import { followPage } from "./socket/page-events.js";
import { type ConnectionSnapshot, ReconnectingSocket } from "./socket/reconnecting-socket.js";
import { SyncTask } from "./socket/sync-task.js";
import { FollowList, type RiderSnapshot } from "./stores/follow-list.js";
import { type Inbox, InboxStore } from "./stores/inbox.js";
import { LocationSharing, type SharingSnapshot } from "./stores/location.js";
import { type Room, Rooms } from "./stores/rooms.js";
import type { Store } from "./stores/store.js";
import type { Thread } from "./stores/thread.js";
import { Threads } from "./stores/threads.js";
import { type PresenceSnapshot, WatchList } from "./stores/watch-list.js";
import { TokenCache, type TokenSource } from "./tokens.js";
import type { Message, NearbyFriend, Position, SharingRules } from "./types.js";

/** A node or a load balancer. */
export interface NodeAddress {
  /** Such as `ws://127.0.0.1:7400/v1/socket`. */
  readonly socket: string;
  /** Such as `http://127.0.0.1:7401`. */
  readonly api: string;
}

export interface ClientOptions {
  /** The first is tried first, and the next when one drains, is full or is down. */
  readonly nodes: readonly NodeAddress[];
  readonly token: TokenSource;
  /** Names this device among the user's. By default it is random, and a browser tab keeps it across reloads. */
  readonly device?: string;
  /** Names the app and its version for operators, such as `web/4.2.1`. */
  readonly client?: string;
  /** Whether the user shows as away while the page or app is hidden. True by default. */
  readonly awayWhenHidden?: boolean;
  /** Gets every thread's messages once and in order, starting with those that the user has not read. */
  readonly onMessage?: (message: Message) => void;
  /** For `onMessage`: the last number that the app has stored of each thread, in place of the read position. */
  readonly resume?: Readonly<Record<string, number>>;
  /** Gets each frame, with tokens hidden, for debugging. */
  readonly onFrame?: (direction: "sent" | "received", frame: object) => void;
  /** Needed where there is no global one, as in Node.js 20: pass the `ws` package's. */
  readonly WebSocket?: new (url: string) => WebSocketLike;
  readonly fetch?: Fetch;
}

/** One device of one user. It connects at once, and stays connected until it is closed. */
export class MusterClient {
  /** The HTTP API, with this user's token. */
  readonly api: MusterApi;
  readonly connection: Store<ConnectionSnapshot>;
  readonly inbox: Inbox;
  readonly sharing: Store<SharingSnapshot>;
  /** Nearby friends, nearest first. You see them only while you share a position yourself. */
  readonly nearby: Store<readonly NearbyFriend[]>;

  private readonly socket: ReconnectingSocket;
  private readonly http: HttpTransport;
  private readonly outbox: Outbox;
  private readonly watchList: WatchList;
  private readonly followList: FollowList;
  private readonly rooms: Rooms;
  private readonly threads: Threads;
  private readonly inboxStore: InboxStore;
  private readonly location: LocationSharing;
  private readonly feed: MessageFeed | undefined;
  private readonly awayTask: SyncTask;
  private away = false;
  private visible = true;
  /** The state that the node was last told. */
  private told: "online" | "away" | undefined;

  constructor(private readonly options: ClientOptions) {
    const WebSocket = options.WebSocket ?? (globalThis as Pick<ClientOptions, "WebSocket">).WebSocket;
    if (!WebSocket) {
      throw new MusterError("bad_input", 'There is no WebSocket here. Pass one as WebSocket, such as that of "ws".');
    }
    const urls = socketUrls(options.nodes);
    const tokens = new TokenCache(options.token);
    const apis = options.nodes.map(({ api }) => api);
    this.http = new HttpTransport(apis, tokens, options.fetch);
    const api = (this.api = new MusterApi(this.http));
    const device = new Device(options.device);
    const socket = (this.socket = new ReconnectingSocket({
      urls,
      tokens,
      device,
      WebSocket,
      // The state is in the hello, so that a device that is away never shows as online.
      hello: () => ({ client: options.client, state: (this.told = this.state) }),
      onFrame: options.onFrame,
      onWelcome: (node) => this.onWelcome(node),
      onPush: (push) => this.onPush(push),
      onNewToken: () => {
        this.rooms.onNewToken();
        this.followList.onNewToken();
      },
    }));
    const outbox = (this.outbox = new Outbox(socket));
    this.connection = socket.state;
    this.watchList = new WatchList(socket);
    this.followList = new FollowList(socket);
    this.rooms = new Rooms(socket);
    this.inbox = this.inboxStore = new InboxStore(socket, api);
    this.threads = new Threads({ socket, api, outbox, onRead: (thread, seq) => this.inboxStore.onRead(thread, seq) });
    this.location = new LocationSharing(socket);
    this.sharing = this.location.sharing;
    this.nearby = this.location.nearby;
    this.feed = options.onMessage && new MessageFeed(socket, api, options.onMessage, options.resume);
    this.awayTask = new SyncTask(socket, () => this.tellState());

    const leavePage = followPage(this, device);
    socket.state.subscribe(({ status }) => {
      if (status !== "connected") this.rooms.onDisconnected();
      if (status !== "closed") return;
      leavePage();
      for (const part of [
        this.watchList,
        this.followList,
        this.threads,
        this.inboxStore,
        this.location,
        this.feed,
        this.awayTask,
      ]) {
        part?.stop();
      }
    });
  }

  /** A user's presence. The user is watched for as long as the store has a subscriber. */
  presence(user: string): Store<PresenceSnapshot> {
    return this.watchList.get(user);
  }

  /** Where a rider is. They are followed for as long as the store has a subscriber, and the token lists them. */
  follow(rider: string): Store<RiderSnapshot> {
    return this.followList.get(rider);
  }

  /** Who is in a room, and their states. You are in it for as long as the store has a subscriber. */
  room(name: string): Room {
    return this.rooms.get(name);
  }

  /** A thread's messages. They are loaded and kept current for as long as the store has a subscriber. */
  thread(id: string): Thread {
    return this.threads.get(id);
  }

  /** Resolves with the user's id once the client is connected, and rejects if it closes first. */
  async ready(): Promise<string> {
    await this.socket.whenConnected();
    return this.socket.user;
  }

  /**
   * Sends a message once, however many connections that takes, and returns its number.
   *
   * @param clientId your own id for the message, which makes it safe to repeat after a failure or a restart
   */
  send(thread: string, text: string, clientId = randomId()): Promise<number> {
    return this.outbox.send(thread, text, clientId);
  }

  /** Turns location sharing on for all of the user's devices. It rejects if the node has not confirmed that. */
  share(rules: SharingRules = {}): Promise<void> {
    return this.location.share(rules);
  }

  /** Turns location sharing off for all of the user's devices, and forgets the position. */
  stopSharing(): Promise<void> {
    return this.location.stopSharing();
  }

  /** Says where the device is until the next call. The client reports that as often as the node advises. */
  locate(position: Position): void {
    this.location.locate(position);
  }

  /** Shows the device as away even while it is visible. */
  setAway(away: boolean): void {
    this.away = away;
    this.awayTask.request();
  }

  /** Says whether the app is in the foreground. A browser page does this by itself. */
  setVisible(visible: boolean): void {
    // The system may have cut the connection of an app in the background without telling it.
    if (visible && !this.visible) this.checkConnection();
    this.visible = visible;
    this.awayTask.request();
  }

  /** Reconnects now, or checks that the connection still works. A browser page does this when its network changes. */
  checkConnection(): void {
    this.socket.check();
  }

  /** Gets a fresh token now, such as one that lists another room, and gives it to the node. */
  renewToken(): Promise<void> {
    return this.socket.renewToken();
  }

  /** Closes cleanly, so that the device is offline at once. Calls that are waiting reject with `closed`. */
  close(): void {
    this.socket.close();
  }

  private get state(): "online" | "away" {
    return this.away || (!this.visible && this.options.awayWhenHidden !== false) ? "away" : "online";
  }

  private async tellState(): Promise<void> {
    const { state } = this;
    if (state === this.told) return;
    this.told = undefined;
    await this.socket.request({ type: "heartbeat", state });
    this.told = state;
  }

  private onWelcome(node: number): void {
    this.http.prefer(node);
    this.awayTask.restart();
    for (const part of [
      this.watchList,
      this.followList,
      this.location,
      this.rooms,
      this.threads,
      this.inboxStore,
      this.feed,
    ]) {
      part?.onWelcome();
    }
  }

  private onPush(push: Push): void {
    switch (push.type) {
      case "presence":
        this.watchList.onPush(push.users);
        break;
      case "nearby":
        this.location.onPush(push.friends, push.gone);
        break;
      case "rider": {
        const { rider, online, latitude, longitude, lastPingAt, positionAt, accuracy, ended } = push;
        this.followList.onPush({ rider, online, latitude, longitude, lastPingAt, positionAt, accuracy, ended });
        break;
      }
      case "room":
        this.rooms.onPush(push);
        break;
      case "message": {
        const { thread, seq, from, text, at } = push;
        const message = { thread, seq, from, text, at };
        for (const part of [this.threads, this.inboxStore, this.feed]) part?.onMessage(message);
        break;
      }
      case "thread":
        for (const part of [this.threads, this.rooms, this.feed]) part?.onThreadChange(push);
        this.inboxStore.refresh();
        break;
    }
  }
}

function socketUrls(nodes: readonly NodeAddress[] | undefined): string[] {
  if (!(nodes instanceof Array) || nodes.length === 0) {
    throw new MusterError("bad_input", "nodes must list at least one {socket, api}.");
  }
  return nodes.map(({ socket }) => {
    if (!/^wss?:\/\/[^/]/.test(socket)) throw new MusterError("bad_input", `${socket} is not a ws or wss address.`);
    return socket;
  });
}
