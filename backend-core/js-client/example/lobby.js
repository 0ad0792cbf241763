import { tokenCommand } from "./commands.js";
import { avatar, button, byId, element, follow, inputById, keyedList } from "./dom.js";
/** @import { MusterClient, RoomMember } from "muster-client" */
/** @import { Conversation } from "./saved.js" */

/**
 * A room that lists everybody who has the page open, friend or not, with what they are doing.
 * @type {(muster: MusterClient, me: string, open: (conversation: Conversation) => void) => void}
 */
export function startLobby(muster, me, open) {
  const lobby = muster.room("lobby");
  const doing = inputById("doing");
  doing.onchange = () => lobby.setState({ doing: doing.value });
  lobby.setState({ doing: doing.value });
  byId("lobby-command").textContent = tokenCommand(me);

  const showMembers = keyedList(
    byId("lobby"),
    (/** @type {RoomMember} */ { user }) => user,
    ({ user }) => {
      const detail = element("small", "");
      const words = element("span", "words", element("strong", "", user === me ? `${user} (you)` : user), detail);
      const choice =
        user === me
          ? element("div", "row", avatar(user), words)
          : button("row", () => open({ title: user, user }), avatar(user), words);
      return {
        row: element("li", "", choice),
        // Another client wrote this state, so it may hold anything.
        update: ({ state }) => (detail.textContent = typeof state.doing === "string" ? state.doing : ""),
      };
    },
  );

  follow(lobby, ({ status, members, count, error }) => {
    const forbidden = status === "removed" || error?.code === "forbidden";
    showMembers([...members].sort((a, b) => a.user.localeCompare(b.user)));
    byId("lobby-count").textContent = count > 0 ? `${count} here` : "";
    byId("no-lobby").hidden = !forbidden;
    byId("lobby-problem").textContent = forbidden ? "" : (error?.message ?? "");
    doing.hidden = forbidden;
  });
}
