import { MusterClient } from "muster-client";
import { startChat } from "./chat.js";
import { API, befriendCommand, tokenCommand } from "./commands.js";
import { byId, element, follow, inputById, onSubmit, showView } from "./dom.js";
import { startLobby } from "./lobby.js";
import { startNearby } from "./nearby.js";
import { startPeople } from "./people.js";
import { startProfile } from "./profile.js";
import { save, saved } from "./saved.js";
/** @import { ConnectionSnapshot } from "muster-client" */

const KEPT_FRAMES = 200;

/** @type {MusterClient | undefined} */
let muster;

/** @type {(token: string, socket: string) => void} */
function signIn(token, socket) {
  muster?.close();
  const client = new MusterClient({ nodes: [{ socket, api: API }], token, client: "try", onFrame: logFrame });
  muster = client;
  let started = false;
  follow(client.connection, (connection) => {
    if (connection.user !== undefined && !started) {
      started = true;
      if (saved.user !== connection.user) save({ added: [], drafts: {}, open: undefined, place: undefined });
      save({ token, socket, user: connection.user });
      start(client, connection.user);
    }
    if (connection.error?.code === "unauthorized") save({ token: undefined });
    showConnection(connection);
  });
}

/** @type {(client: MusterClient, me: string) => void} */
function start(client, me) {
  byId("sign-in").hidden = true;
  byId("app").hidden = false;
  showView(saved.open ? "chat" : "people");
  const open = startChat(client, me);
  startProfile(client, me);
  startPeople(client, me, open);
  startLobby(client, me, open);
  startNearby(client);
}

/** @type {(connection: ConnectionSnapshot) => void} */
function showConnection(connection) {
  const { status, node, user } = connection;
  document.body.dataset.status = status;
  byId("status").textContent = node ? `Connected to ${node}` : status === "closed" ? "Disconnected" : "Reconnecting…";
  byId(user === undefined ? "sign-in-problem" : "banner-text").replaceChildren(...advice(connection));
  byId("banner").hidden = status === "connected";
  byId("retry").textContent = status === "closed" ? "Sign in again" : "Try now";
}

/**
 * Says what went wrong, and what to do next.
 * @type {(connection: ConnectionSnapshot) => (Node | string)[]}
 */
function advice({ status, error, user, closeCode }) {
  if (!error) return status === "connecting" ? ["Connecting…"] : [];
  if (error.code === "unauthorized") {
    const command = element("code", "", tokenCommand(user ?? saved.user ?? "ada"));
    return [`${error.message} Make a new one with `, command, ", using the node's secret or data folder."];
  }
  if (status === "closed") return [error.message];
  if (closeCode === 1012) return ["The node is stopping. Trying again."];
  if (closeCode === 1013) return [`${error.message} Trying again.`];
  if (!navigator.onLine) return ["This device is offline. The page reconnects when the network returns."];
  return [`${error.message} Trying again. If the node has stopped, start it as you did before.`];
}

/** @type {(direction: string, frame: object) => void} */
function logFrame(direction, frame) {
  byId("frames").prepend(element("li", "", `${direction === "sent" ? "→" : "←"} ${JSON.stringify(frame)}`));
  byId("frames").children[KEPT_FRAMES]?.remove();
}

function signOut() {
  save({ token: undefined });
  location.reload();
}

byId("token-command").textContent = tokenCommand("ada");
byId("friends-command").textContent = befriendCommand("ada", "bo");
inputById("socket").value =
  saved.socket ??
  `${location.protocol.replace("http", "ws")}//${location.hostname}:${document.body.dataset.port}/v1/socket`;
onSubmit("connect", "sign-in-problem", () => signIn(inputById("token").value.trim(), inputById("socket").value.trim()));
byId("sign-out").onclick = () => {
  save({ place: undefined });
  signOut();
};
byId("retry").onclick = () => (document.body.dataset.status === "closed" ? signOut() : muster?.checkConnection());
for (const tab of byId("tabs").querySelectorAll("button")) tab.onclick = () => showView(tab.value);
if (saved.token && saved.socket) signIn(saved.token, saved.socket);
