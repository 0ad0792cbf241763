// What a reload keeps. It is in sessionStorage, so each tab can be another user.
/** @import { Position } from "muster-client" */

const KEY = "muster.try";

/**
 * @typedef {{title: string, thread?: string, user?: string}} Conversation a group, or a direct thread with a user
 * @typedef {object} Saved
 * @property {string} [token]
 * @property {string} [socket]
 * @property {string} [user] whose the fields below are
 * @property {string[]} [added]
 * @property {Conversation} [open]
 * @property {Record<string, string>} [drafts]
 * @property {Position & {until: number}} [place]
 */

/** @type {Saved} */
export let saved = {};

try {
  Object.assign(saved, JSON.parse(sessionStorage.getItem(KEY) ?? "{}"));
} catch {
  // Storage is blocked, so a reload starts afresh.
}

/** @type {(change: Saved) => void} */
export function save(change) {
  saved = { ...saved, ...change };
  try {
    sessionStorage.setItem(KEY, JSON.stringify(saved));
  } catch {
    // As above.
  }
}
