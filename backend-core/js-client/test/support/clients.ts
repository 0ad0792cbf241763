import { randomBytes } from "node:crypto";
import type { TestContext } from "node:test";
import { type ClientOptions, MusterApi, MusterClient, type NodeAddress, type Store } from "muster-client";
import WebSocket from "ws";
import { sign } from "./node.js";

/** The node that `run.ts` started. Tests keep apart on it by using names of their own. */
export const shared = JSON.parse(process.env.SHARED_NODE ?? "null") as NodeAddress;

export const LISBON = { latitude: 38.7223, longitude: -9.1393 };
export const NORTH_111_M = { latitude: 38.7233, longitude: -9.1393 };

export const unique = (name: string) => `${name}-${randomBytes(3).toString("hex")}`;

export const userToken = (user: string, seconds?: number) => sign({ sub: user, rooms: ["lobby", "doc:*"] }, seconds);

export const roleApi = (role: string, node = shared) =>
  new MusterApi({ url: node.api, token: sign({ sub: "test", role }) });

export const service = (node = shared) => roleApi("service", node);

export async function twoFriends(node = shared): Promise<[string, string]> {
  const pair: [string, string] = [unique("ada"), unique("bo")];
  await service(node).befriend(...pair);
  return pair;
}

export type Frame = Record<string, unknown>;

/** A client that remembers the frames that it has sent, and is closed when the test ends. */
export function connect(t: TestContext, user: string, options: Partial<ClientOptions> = {}) {
  const frames: Frame[] = [];
  const client = new MusterClient({
    nodes: [shared],
    token: () => userToken(user),
    WebSocket,
    onFrame: (direction, frame) => direction === "sent" && frames.push(frame as Frame),
    ...options,
  });
  t.after(() => client.close());
  return Object.assign(client, {
    sent: (type: string) => frames.filter((frame) => frame.type === type),
    status: () => client.connection.getSnapshot().status,
  });
}

/** Subscribes to a store, and keeps every value that it has had. */
export function record<T>(store: Store<T>) {
  const values = [store.getSnapshot()];
  return { values, now: store.getSnapshot, stop: store.subscribe((value) => values.push(value)) };
}
