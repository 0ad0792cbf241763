import { befriendCommand } from "./commands.js";
import { attempt, avatar, button, byId, element, follow, inputById, keyedList, shortTime, showView } from "./dom.js";
import { describe } from "./people.js";
import { save, saved } from "./saved.js";
import { reportTyping, showTyping } from "./typing.js";
/** @import { Message, MusterClient, PendingMessage, Thread } from "muster-client" */
/** @import { Conversation } from "./saved.js" */

/** @type {(conversation: Conversation) => string} */
const keyOf = ({ user, thread }) => (user === undefined ? `thread ${thread}` : `user ${user}`);

/**
 * The open conversation. Returns the function that opens another.
 * @type {(muster: MusterClient, me: string) => (conversation: Conversation) => void}
 */
export function startChat(muster, me) {
  const input = inputById("text");
  /**
   * Holding a thread keeps its unsent messages while another is on screen.
   * @type {Map<string, {id: string, thread: Thread}>}
   */
  const threads = new Map();
  /** @type {Conversation | undefined} */
  let current;
  /** @type {Thread | undefined} */
  let shown;
  /** @type {(() => void)[]} */
  let stops = [];

  /** @param {Conversation} conversation */
  function open(conversation) {
    const { title, user } = conversation;
    const key = keyOf(conversation);
    stops.forEach((stop) => stop());
    [current, shown, stops] = [conversation, undefined, []];
    save({ open: conversation });
    showView("chat");
    for (const row of document.querySelectorAll("[data-key]")) {
      row.ariaCurrent = String(row.getAttribute("data-key") === key);
    }
    byId("no-chat").hidden = byId("stranger").hidden = byId("older").hidden = true;
    byId("conversation").hidden = false;
    byId("title").textContent = title;
    byId("subtitle").textContent = byId("typing").textContent = "";
    byId("no-messages").textContent = "Loading…";
    inputById("send").disabled = true;
    input.value = saved.drafts?.[key] ?? "";
    input.placeholder = `Message ${title}`;
    if (user !== undefined) stops.push(showPartner(muster, me, user));

    attempt("chat-problem", async () => {
      await muster.ready();
      const id = conversation.thread ?? threads.get(key)?.id ?? (await muster.api.directThread(me, user ?? me)).thread;
      if (current !== conversation || shown) return;
      const room = muster.room(`thread:${id}`);
      shown = muster.thread(id);
      threads.set(key, { id, thread: shown });
      stops.push(showMessages(shown, me), showTyping(byId("typing"), room, me), reportTyping(input, room));
      inputById("send").disabled = false;
      if (user !== undefined) return;
      const { members } = await muster.api.thread(id);
      if (current === conversation) byId("subtitle").textContent = members.join(", ");
    });
  }

  input.addEventListener(
    "input",
    () => current && save({ drafts: { ...saved.drafts, [keyOf(current)]: input.value } }),
  );
  byId("compose").addEventListener("submit", (event) => {
    event.preventDefault();
    const text = input.value.trim();
    if (!shown || text === "") return;
    // The field is emptied before anything is awaited: a second click finds nothing, and later typing is safe.
    input.value = "";
    input.dispatchEvent(new Event("input"));
    input.focus();
    shown.send(text);
    byId("scroller").scrollTop = 0;
  });
  // A conversation that could not be opened is tried again on the next connection.
  muster.connection.subscribe(({ status }) => status === "connected" && current && !shown && open(current));
  if (saved.open) open(saved.open);
  return open;
}

/** @type {(muster: MusterClient, me: string, user: string) => () => void} */
function showPartner(muster, me, user) {
  byId("befriend-command").textContent = befriendCommand(me, user);
  return follow(muster.presence(user), (presence) => {
    byId("subtitle").textContent = describe(presence);
    byId("stranger").hidden = presence.state !== "unknown" || presence.loading === true;
  });
}

/** @type {(thread: Thread, me: string) => () => void} */
function showMessages(thread, me) {
  const showStored = keyedList(
    byId("messages"),
    (/** @type {Message} */ { seq, from }) => `${seq} ${from}`,
    (message) => ({ row: storedRow(message, me) }),
  );
  const showPending = keyedList(
    byId("pending"),
    (/** @type {PendingMessage} */ { clientId, error }) => `${clientId} ${error?.code}`,
    (message) => ({ row: pendingRow(message, thread) }),
  );
  // On a phone, the conversation stays open behind the other tabs.
  const markReadIfSeen = () => !document.hidden && byId("chat").offsetWidth > 0 && thread.markRead();
  const resizes = new ResizeObserver(markReadIfSeen);
  resizes.observe(byId("chat"));
  document.addEventListener("visibilitychange", markReadIfSeen);
  byId("older").onclick = () => attempt("chat-problem", thread.loadOlder);

  const stop = follow(thread, ({ loading, messages, pending, hasOlder, error }) => {
    showStored(messages);
    showPending(pending);
    byId("older").hidden = !hasOlder;
    byId("chat-problem").textContent = error?.message ?? "";
    const empty = messages.length + pending.length === 0 && !error;
    byId("no-messages").textContent = !empty ? "" : loading ? "Loading…" : "No messages yet. Say hello.";
    markReadIfSeen();
  });
  return () => {
    stop();
    resizes.disconnect();
    document.removeEventListener("visibilitychange", markReadIfSeen);
    showStored([]);
    showPending([]);
  };
}

/** @type {(message: Message, me: string) => HTMLElement} */
function storedRow({ from, text, at }, me) {
  if (from === undefined) return element("li", "message deleted", "Message deleted");
  const time = shortTime(at);
  const body = element(
    "div",
    "",
    element("p", "", text),
    element("small", "", from === me ? time : `${from} · ${time}`),
  );
  return from === me ? element("li", "message mine", body) : element("li", "message", avatar(from), body);
}

/** @type {(message: PendingMessage, thread: Thread) => HTMLElement} */
function pendingRow({ clientId, text, error }, thread) {
  const note = error
    ? element(
        "small",
        "problem",
        `Not sent. ${error.message} `,
        button("link", () => thread.retry(clientId), "Retry"),
        " ",
        button("link", () => thread.discard(clientId), "Discard"),
      )
    : element("small", "", "Sending…");
  return element("li", "message mine unsent", element("div", "", element("p", "", text), note));
}
