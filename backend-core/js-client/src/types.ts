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

/** When a position was taken, which may be long before the last ping, and its accuracy in metres if the phone gave it. */
export interface PositionQuality {
  readonly positionAt?: string;
  readonly accuracy?: number;
}

export interface Rider extends PositionQuality {
  readonly rider: string;
  /** True for a busy rider too. */
  readonly online: boolean;
  readonly status: "online" | "busy" | "offline";
  readonly tags?: readonly string[];
  /** Those that they have entered and not left. */
  readonly zones?: readonly string[];
  /** Their phone app's latest reports that changed nothing. */
  readonly dropped?: readonly { readonly at: string; readonly reason: string; readonly reportedAt?: string }[];
  readonly lastPingAt?: string;
  readonly onlineUntil?: string;
  readonly location?: { readonly coordinates: readonly [longitude: number, latitude: number]; readonly h3: string };
}

/** `online` needs a position, unless it frees a busy rider. */
export type RiderPing = Partial<Position> & { readonly status: Rider["status"]; readonly timestamp?: string };

/** A rider has no position here while they are offline. */
export interface FollowedRider extends Partial<Position>, PositionQuality {
  readonly rider: string;
  readonly online: boolean;
  readonly lastPingAt?: string;
  /** True if the token's `follow` claim does not list this rider, or no longer does. */
  readonly ended?: boolean;
}

export interface RiderInZone extends Position, PositionQuality {
  readonly rider: string;
  readonly status: "online" | "busy";
  readonly lastPingAt: string;
}

export interface Shift {
  readonly from: string;
  readonly to: string;
  readonly seconds: number;
  readonly endedBy: "offline" | "lapsed" | "open" | "midnight" | "folded";
}

export interface NearbyRider extends Position, PositionQuality {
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
  | { readonly type: "rider"; readonly rider: string; readonly status: Rider["status"] }
  | { readonly type: "zone"; readonly rider: string; readonly zone: string; readonly change: "enter" | "exit" }
  | (Position & { readonly type: "location"; readonly user: string })
  | { readonly type: "resync" }
);
