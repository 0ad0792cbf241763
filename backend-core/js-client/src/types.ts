// The protocol's values. Times are ISO 8601 text, as a node sends them.

export interface Presence {
  readonly user: string;
  /** `unknown` if you may not see the user. */
  readonly state: "online" | "away" | "offline" | "unknown";
  readonly revision?: number;
  readonly lastSeen?: string;
  /** The status text of the user's profile. */
  readonly status?: string;
  /** Only in the answer to a partial query: the user's shard could not be read. */
  readonly unavailable?: boolean;
}

export interface OnlineUser {
  readonly user: string;
  readonly state: "online" | "away";
  readonly revision: number;
}

export interface Profile {
  readonly name?: string;
  readonly avatar?: string;
  readonly status?: string;
  readonly hideLastSeen?: boolean;
  readonly invisible?: boolean;
}

export interface PublicProfile {
  readonly user: string;
  readonly name?: string;
  readonly avatar?: string;
}

export interface Position {
  readonly latitude: number;
  readonly longitude: number;
}

export type Precision = "none" | "coarse" | "exact";

export interface SharingRules {
  /** `coarse` by default. */
  readonly precision?: Precision;
  /** Another precision for some friends, by their id. */
  readonly overrides?: Readonly<Record<string, Precision>>;
  /** 8 hours by default. */
  readonly forSeconds?: number;
  readonly history?: boolean;
}

export interface NearbyFriend extends Position {
  readonly user: string;
  readonly meters: number;
  readonly precision: Precision;
}

export interface Trail {
  readonly points: readonly (Position & { readonly at: string })[];
  /** Pass it as `from` for the next page. */
  readonly next?: string;
}

export interface Rider {
  readonly rider: string;
  readonly online: boolean;
  readonly lastPingAt?: string;
  readonly onlineUntil?: string;
  readonly location?: { readonly coordinates: readonly [longitude: number, latitude: number]; readonly h3: string };
}

export type RiderPing = ((Position & { readonly status: "online" }) | { readonly status: "offline" }) & {
  readonly timestamp?: string;
};

export interface NearbyRider extends Position {
  readonly rider: string;
  readonly meters: number;
  readonly lastPingAt: string;
}

export interface ActiveTime {
  readonly seconds: number;
  readonly days: readonly { readonly date: string; readonly seconds: number }[];
}

export interface ThreadInfo {
  readonly thread: string;
  readonly direct: boolean;
  readonly title?: string;
  readonly avatar?: string;
  readonly members: readonly string[];
  readonly creator?: string;
  readonly createdAt: string;
}

export interface Message {
  readonly thread: string;
  readonly seq: number;
  /** Absent, with an empty text, once the message has been deleted. */
  readonly from?: string;
  readonly text: string;
  readonly at: string;
}

export interface InboxEntry {
  readonly thread: string;
  readonly title?: string;
  /** The other member of a direct thread. */
  readonly with?: string;
  readonly unread: number;
  readonly muted: boolean;
  readonly lastMessage?: Message;
}

export interface InboxPage {
  readonly threads: readonly InboxEntry[];
  readonly next?: string;
}

/** A JSON object of up to 1 KiB. */
export type RoomState = Readonly<Record<string, unknown>>;

export interface RoomMember {
  readonly user: string;
  readonly state: RoomState;
}

/** One entry of a request to `events.webhook`. */
export type MusterEvent = { readonly id: string; readonly at: string } & (
  | {
      readonly type: "presence";
      readonly user: string;
      readonly state: "online" | "away" | "offline";
      readonly revision: number;
      readonly lastSeen?: string;
    }
  | { readonly type: "message"; readonly thread: string; readonly seq: number; readonly from: string }
  | { readonly type: "rider"; readonly rider: string; readonly status: string }
  | (Position & { readonly type: "location"; readonly user: string })
  | { readonly type: "resync" }
);
