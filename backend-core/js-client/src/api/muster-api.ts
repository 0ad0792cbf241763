import { TokenCache, type TokenSource } from "../tokens.js";
import type * as wire from "../types.js";
import { type Fetch, HttpTransport, query, segment } from "./http.js";

export interface ApiOptions {
  /** A node's API, such as `http://127.0.0.1:7401`, or several. The next is used when one is unavailable. */
  readonly url: string | readonly string[];
  readonly token: TokenSource;
  readonly fetch?: Fetch;
}

const userPath = (user: string) => `/v1/users/${segment("user", user)}`;
const zonePath = (zone: string) => `/v1/zones/${segment("zone", zone)}`;
const riderPath = (rider: string) => `/v1/riders/${segment("rider", rider)}`;
const threadPath = (thread: string) => `/v1/threads/${segment("thread", thread)}`;
const memberPath = (thread: string, user: string) => `${threadPath(thread)}/members/${segment("user", user)}`;

/** The HTTP API. Every method rejects with a `MusterError`. */
export class MusterApi {
  private readonly http: HttpTransport;

  constructor(options: ApiOptions | HttpTransport) {
    this.http =
      options instanceof HttpTransport
        ? options
        : new HttpTransport([options.url].flat(), new TokenCache(options.token), options.fetch);
  }

  /** Makes two users each other's friends. It needs the service role. */
  async befriend(user: string, other: string): Promise<void> {
    await this.call("PUT", `${userPath(user)}/friends/${segment("user", other)}`);
  }

  /** Ends a friendship. It needs the service role. */
  async unfriend(user: string, other: string): Promise<void> {
    await this.call("DELETE", `${userPath(user)}/friends/${segment("user", other)}`);
  }

  async friends(user: string): Promise<string[]> {
    return (await this.call<{ friends: string[] }>("GET", `${userPath(user)}/friends`)).friends;
  }

  /** Hides two users from each other, and stops the other from writing to the user. */
  async block(user: string, other: string): Promise<void> {
    await this.call("PUT", `${userPath(user)}/blocks/${segment("user", other)}`);
  }

  async unblock(user: string, other: string): Promise<void> {
    await this.call("DELETE", `${userPath(user)}/blocks/${segment("user", other)}`);
  }

  async blocks(user: string): Promise<string[]> {
    return (await this.call<{ blocks: string[] }>("GET", `${userPath(user)}/blocks`)).blocks;
  }

  async profile(user: string): Promise<wire.Profile> {
    return this.call("GET", `${userPath(user)}/profile`);
  }

  /** Changes the given fields, and returns the whole profile. Empty text removes a field. */
  async changeProfile(user: string, change: wire.Profile): Promise<wire.Profile> {
    return this.call("PATCH", `${userPath(user)}/profile`, change);
  }

  /** Reads names and avatars. A user gets only their own, their friends' and those of their threads' members. */
  async profiles(users: readonly string[]): Promise<wire.PublicProfile[]> {
    return (await this.http.request<{ users: wire.PublicProfile[] }>("POST", "/v1/profiles/query", { users })).users;
  }

  /** With `partial`, a shard that is down makes only its own users `unknown`, instead of failing the call. */
  async presence(users: readonly string[], options: { partial?: boolean } = {}): Promise<wire.Presence[]> {
    const path = `/v1/presence/query${query(options)}`;
    return (await this.http.request<{ users: wire.Presence[] }>("POST", path, { users })).users;
  }

  /** Reads a page of the users who are online or away. Go on while there is a `next`. It needs the service role. */
  async online(page: { cursor?: string; limit?: number } = {}): Promise<{ users: wire.OnlineUser[]; next?: string }> {
    return this.call("GET", `/v1/presence/online${query(page)}`);
  }

  /** Lists who is in a room. It needs the service role. */
  async room(room: string): Promise<{ members: wire.RoomMember[]; count: number }> {
    return this.call("GET", `/v1/rooms/${segment("room", room)}`);
  }

  /** Turns a user's location sharing on, with these rules. */
  async share(user: string, rules: wire.SharingRules = {}): Promise<void> {
    await this.call("PUT", `${userPath(user)}/sharing`, { ...rules, enabled: true });
  }

  async stopSharing(user: string): Promise<void> {
    await this.call("PUT", `${userPath(user)}/sharing`, { enabled: false });
  }

  /** Reports where a connected user is, and returns the advised wait until the next report, in milliseconds. */
  async locate(user: string, { latitude, longitude }: wire.Position): Promise<number> {
    const path = `${userPath(user)}/location`;
    return (await this.http.request<{ nextMs: number }>("POST", path, { latitude, longitude })).nextMs;
  }

  async nearby(user: string): Promise<wire.NearbyFriend[]> {
    return (await this.call<{ friends: wire.NearbyFriend[] }>("GET", `${userPath(user)}/nearby`)).friends;
  }

  /** Reads a page of past positions, oldest first. */
  async history(user: string, range: { from?: string; to?: string; limit?: number } = {}): Promise<wire.Trail> {
    return this.call("GET", `${userPath(user)}/history${query(range)}`);
  }

  async deleteHistory(user: string): Promise<void> {
    await this.call("DELETE", `${userPath(user)}/history`);
  }

  /** `accepted` is false if the node already has a ping that is at least as new. */
  async ping(rider: string, ping: wire.RiderPing): Promise<wire.Rider & { accepted: boolean }> {
    return this.call("PATCH", riderPath(rider), ping);
  }

  async rider(rider: string): Promise<wire.Rider> {
    return this.call("GET", riderPath(rider));
  }

  /** `from` and `to` are dates such as `2030-01-31`, and default to today. */
  async activeTime(rider: string, range: { from?: string; to?: string } = {}): Promise<wire.ActiveTime> {
    return this.call("GET", `${riderPath(rider)}/active-time${query(range)}`);
  }

  /** The same time as `activeTime`, as unbroken stretches. */
  async shifts(rider: string, range: { from?: string; to?: string } = {}): Promise<wire.Shift[]> {
    return (await this.call<{ shifts: wire.Shift[] }>("GET", `${riderPath(rider)}/shifts${query(range)}`)).shifts;
  }

  /** Replaces a rider's tags. It needs the service role, as the calls on zones do. */
  async setTags(rider: string, tags: readonly string[]): Promise<void> {
    await this.call("PUT", `${riderPath(rider)}/tags`, { tags });
  }

  /** Creates or replaces a zone, from a GeoJSON Polygon or MultiPolygon, bare or as a Feature. */
  async putZone(zone: string, geoJson: object): Promise<void> {
    await this.call("PUT", zonePath(zone), geoJson);
  }

  /** A zone's GeoJSON, as it was given. */
  async zone(zone: string): Promise<object> {
    return this.call("GET", zonePath(zone));
  }

  async deleteZone(zone: string): Promise<void> {
    await this.call("DELETE", zonePath(zone));
  }

  async zones(): Promise<string[]> {
    return (await this.call<{ zones: string[] }>("GET", "/v1/zones")).zones;
  }

  async ridersInZone(zone: string): Promise<wire.RiderInZone[]> {
    return (await this.call<{ riders: wire.RiderInZone[] }>("GET", `${zonePath(zone)}/riders`)).riders;
  }

  /** Finds the nearest free riders who have all of the `tags`. `radius` is in metres. It needs the service role. */
  async nearestRiders(
    { latitude, longitude }: wire.Position,
    options: { limit?: number; radius?: number; partial?: boolean; tags?: readonly string[]; zone?: string } = {},
  ): Promise<wire.NearbyRider[]> {
    const path = `/v1/dispatch/nearest${query({ latitude, longitude, ...options, tags: options.tags?.join(",") })}`;
    return (await this.call<{ riders: wire.NearbyRider[] }>("GET", path)).riders;
  }

  /** Returns the direct thread of two users, and creates it if there is none. */
  async directThread(user: string, other: string): Promise<wire.ThreadInfo> {
    return this.http.request("POST", "/v1/threads", { members: [user, other] });
  }

  /** Each call makes a new group. A user must be among its members. */
  async createGroup(title: string, members: readonly string[]): Promise<wire.ThreadInfo> {
    return this.call("POST", "/v1/threads", { title, members });
  }

  async thread(thread: string): Promise<wire.ThreadInfo> {
    return this.call("GET", threadPath(thread));
  }

  async changeThread(thread: string, change: { title?: string; avatar?: string }): Promise<wire.ThreadInfo> {
    return this.call("PATCH", threadPath(thread), change);
  }

  async addMember(thread: string, user: string): Promise<void> {
    await this.call("PUT", memberPath(thread, user));
  }

  async removeMember(thread: string, user: string): Promise<void> {
    await this.call("DELETE", memberPath(thread, user));
  }

  async mute(thread: string, user: string, muted: boolean): Promise<void> {
    await this.call("PATCH", memberPath(thread, user), { muted });
  }

  /** Moves a member's read position forward. */
  async markRead(thread: string, user: string, seq: number): Promise<void> {
    await this.call("PATCH", memberPath(thread, user), { readSeq: seq });
  }

  /** Sends a message as the token's user, and returns its number. A repeat of `clientId` sends nothing new. */
  async send(thread: string, text: string, clientId: string): Promise<number> {
    const path = `${threadPath(thread)}/messages`;
    return (await this.http.request<{ seq: number }>("POST", path, { clientId, text })).seq;
  }

  /** Blanks a message, which keeps its number. */
  async deleteMessage(thread: string, seq: number): Promise<void> {
    await this.call("DELETE", `${threadPath(thread)}/messages/${encodeURIComponent(seq)}`);
  }

  /** Reads the first messages `after` a number, the last ones `before` a number, or else the latest. They ascend. */
  async messages(
    thread: string,
    page: { after?: number; before?: number; limit?: number } = {},
  ): Promise<wire.Message[]> {
    const path = `${threadPath(thread)}/messages${query(page)}`;
    return (await this.call<{ messages: wire.Message[] }>("GET", path)).messages;
  }

  /** Reads a page of a user's threads, latest first. */
  async inbox(user: string, page: { cursor?: string; limit?: number } = {}): Promise<wire.InboxPage> {
    return this.call("GET", `${userPath(user)}/threads${query(page)}`);
  }

  /** Calls any endpoint. The caller encodes the path. A POST is not repeated on another node, as it may act twice. */
  call<T = unknown>(method: string, path: string, body?: unknown): Promise<T> {
    return this.http.request(method, path, body, method.toUpperCase() !== "POST");
  }
}
