// The shell commands that the page suggests. An id must stay one word in them, whatever it holds.

/** The node's API is where this script came from, which may be under a proxy's prefix. */
export const API = import.meta.url.replace(/\/(try\/)?try\.js([?#].*)?$/, "");

/** @type {(word: string) => string} */
const quoted = (word) => (/^[\w@:/.%-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** @type {(user: string) => string} */
export const tokenCommand = (user) => `muster token --user ${quoted(user)} --rooms lobby`;

/** @type {(user: string, other: string) => string} */
export function befriendCommand(user, other) {
  const url = `${API}/v1/users/${encodeURIComponent(user)}/friends/${encodeURIComponent(other)}`;
  return `curl -X PUT -H "Authorization: Bearer $(muster token --role service)" ${quoted(url)}`;
}
