import type { FollowedRider, Message, NearbyFriend, Presence, RoomMember } from "../types.js";

export interface ClientFrame {
  readonly type: string;
  readonly [field: string]: unknown;
}

export interface Welcome {
  readonly type: "welcome";
  readonly user: string;
  readonly device: string;
  readonly node: string;
  readonly heartbeatMs: number;
  readonly leaseMs: number;
}

export interface Ok {
  readonly type: "ok";
  readonly id?: number;
  readonly nextMs?: number;
  readonly seq?: number;
}

export interface Failure {
  readonly type: "error";
  readonly id?: number;
  readonly code: string;
  readonly message: string;
  readonly retryAfterMs?: number;
}

export interface RoomPush {
  readonly type: "room";
  readonly room: string;
  readonly members?: readonly RoomMember[];
  readonly left?: readonly string[];
  readonly count?: number;
  readonly reset?: boolean;
  readonly truncated?: boolean;
  readonly removed?: boolean;
}

export interface ThreadPush {
  readonly type: "thread";
  readonly thread: string;
  readonly change: "added" | "removed" | "unread";
  readonly seq?: number;
}

export type Push =
  | { readonly type: "presence"; readonly users: readonly Presence[] }
  | { readonly type: "nearby"; readonly friends?: readonly NearbyFriend[]; readonly gone?: readonly string[] }
  | (Message & { readonly type: "message" })
  | (FollowedRider & { readonly type: "rider" })
  | RoomPush
  | ThreadPush;

export type ServerFrame = Welcome | Ok | Failure | Push;

/** The protocol's close codes. After one that is not listed, a client tries the same node again. */
export const CloseCode = {
  NORMAL: 1000,
  /** Never sent: it stands for a connection that broke, or never opened. */
  BROKEN: 1006,
  TOO_LARGE: 1009,
  /** Sent by a client that gives up on a connection. Unlike 1000, it leaves the lease for the next one. */
  ABANDONED: 4000,
  BAD_TOKEN: 4001,
  REPLACED: 4009,
} as const;

/** Broken; the node is draining; the node is full or cannot reach its store. */
export const TRY_NEXT_NODE: readonly number[] = [CloseCode.BROKEN, 1012, 1013];

/** The close codes after which a client must not reconnect, each with the error code that it reports. */
export const FINAL: Readonly<Record<number, string>> = {
  1002: "bad_input",
  1007: "bad_input",
  4002: "bad_input",
  4003: "forbidden",
  [CloseCode.REPLACED]: "conflict",
};
