import { befriendCommand } from "./commands.js";
import { attempt, avatar, button, byId, element, follow, inputById, keyedList, onSubmit, shortTime } from "./dom.js";
import { showDot } from "./dot.js";
import { save, saved } from "./saved.js";
/** @import { InboxEntry, MusterClient, PresenceSnapshot } from "muster-client" */
/** @import { Conversation } from "./saved.js" */

/**
 * Lists groups and people: friends, those with whom the user has a thread, and those added by id.
 * @type {(muster: MusterClient, me: string, open: (conversation: Conversation) => void) => void}
 */
export function startPeople(muster, me, open) {
  /** @type {string[]} */
  let friends = [];
  const everybody = () => {
    const partners = muster.inbox.getSnapshot().threads.flatMap((entry) => entry.with ?? []);
    return [...new Set([...friends, ...partners, ...(saved.added ?? [])])].filter((user) => user !== me).sort();
  };
  const showPeople = keyedList(byId("people"), String, (/** @type {string} */ user) => personRow(muster, user, open));
  const showGroups = keyedList(
    byId("groups"),
    (/** @type {InboxEntry} */ entry) => `${entry.thread} ${entry.title}`,
    (entry) => groupRow(entry, open),
  );

  function draw() {
    const { threads, hasMore, error } = muster.inbox.getSnapshot();
    showPeople(everybody());
    showGroups(threads.filter((entry) => entry.with === undefined));
    byId("no-people").hidden = everybody().length > 0;
    byId("more-threads").hidden = !hasMore;
    byId("inbox-problem").textContent = error?.message ?? "";
  }

  // A new friendship is not pushed, so the list is read again when the user comes back from their terminal.
  function readFriends() {
    if (muster.connection.getSnapshot().status !== "connected") return;
    attempt("friends-problem", async () => {
      friends = await muster.api.friends(me);
      draw();
    });
  }

  follow(muster.inbox, draw);
  follow(muster.connection, readFriends);
  window.addEventListener("focus", readFriends);
  byId("more-threads").onclick = muster.inbox.loadMore;
  byId("first-friend-command").textContent = befriendCommand(me, me === "bo" ? "ada" : "bo");

  onSubmit("add-person", "people-problem", () => {
    const user = inputById("person").value.trim();
    const { error } = muster.presence(user).getSnapshot();
    if (error) throw error;
    if (user === me) throw new Error("That is you. Sign in as somebody else in another tab.");
    inputById("person").value = "";
    save({ added: [...new Set(saved.added).add(user)] });
    draw();
  });

  onSubmit("add-group", "group-problem", async () => {
    const input = inputById("group");
    const title = input.value.trim();
    if (title === "") throw new Error("Give the group a name.");
    if (everybody().length === 0) throw new Error("Add somebody to People first. A new group includes them all.");
    const { thread } = await muster.api.createGroup(title, [me, ...everybody()]);
    if (input.value.trim() === title) input.value = "";
    muster.inbox.refresh();
    open({ title, thread });
  });
}

/** @type {(presence: PresenceSnapshot) => string} */
export function describe({ state, status, lastSeen, loading, error }) {
  if (error || loading) return error?.message ?? "…";
  if (state === "unknown") return "not a friend yet";
  const when = lastSeen && shortTime(lastSeen);
  return [state === "offline" && when ? `last seen ${when}` : state, status].filter(Boolean).join(" · ");
}

/**
 * @param {MusterClient} muster
 * @param {string} user
 * @param {(conversation: Conversation) => void} open
 */
function personRow(muster, user, open) {
  const [dot, detail, badge] = [element("i", "dot"), element("small", ""), element("b", "badge")];
  const presence = muster.presence(user);
  const stops = [showDot(dot, presence), follow(presence, (now) => (detail.textContent = describe(now)))];
  const face = element("span", "face", avatar(user), dot);
  const words = element("span", "words", element("strong", "", user), detail);
  const choice = button("row", () => open({ title: user, user }), face, words, badge);
  choice.dataset.key = `user ${user}`;
  choice.ariaCurrent = String(saved.open?.user === user);
  return {
    row: element("li", "", choice),
    update() {
      const unread = muster.inbox.getSnapshot().threads.find((entry) => entry.with === user)?.unread;
      badge.textContent = unread ? String(unread) : "";
    },
    stop: () => stops.forEach((stop) => stop()),
  };
}

/**
 * @param {InboxEntry} entry
 * @param {(conversation: Conversation) => void} open
 */
function groupRow({ thread, title = "Untitled group" }, open) {
  const [detail, badge] = [element("small", ""), element("b", "badge")];
  const words = element("span", "words", element("strong", "", title), detail);
  const choice = button("row", () => open({ title, thread }), avatar("#"), words, badge);
  choice.dataset.key = `thread ${thread}`;
  choice.ariaCurrent = String(saved.open?.thread === thread);
  return {
    row: element("li", "", choice),
    /** @param {InboxEntry} entry */
    update({ unread, lastMessage }) {
      badge.textContent = unread ? String(unread) : "";
      detail.textContent = lastMessage?.from ? `${lastMessage.from}: ${lastMessage.text}` : "";
    },
  };
}
