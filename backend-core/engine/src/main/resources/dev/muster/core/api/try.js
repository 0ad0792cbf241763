// A whole client. Whatever a user wrote reaches the page only through textContent.
const KEPT_LINES = 200;
const byId = (id) => document.getElementById(id);
let session;

function line(text) {
  return Object.assign(document.createElement("li"), { textContent: text });
}

function log(list, text) {
  byId(list).prepend(line(text));
  byId(list).children[KEPT_LINES]?.remove();
}

function show(list, entries, words) {
  byId(list).replaceChildren(...[...entries.values()].map((entry) => line(words(entry))));
}

function setLive(live, status) {
  byId("status").textContent = status;
  document.querySelectorAll(".live").forEach((panel) => (panel.disabled = !live));
}

function send(frame) {
  log("frames", "→ " + JSON.stringify({ ...frame, token: frame.token && "…" }));
  session.socket.send(JSON.stringify(frame));
}

const handlers = {
  welcome({ user, node, heartbeatMs }) {
    session.user = user;
    session.beats = setInterval(() => send({ type: "heartbeat" }), heartbeatMs);
    setLive(true, `Connected as ${user} to ${node}.`);
  },
  presence({ users }) {
    users.forEach((seen) => session.presence.set(seen.user, seen));
    show("presence", session.presence, ({ user, state, lastSeen }) =>
      state === "unknown"
        ? `${user} is not a friend`
        : `${user} is ${state}` + (lastSeen ? `, last seen ${new Date(lastSeen).toLocaleString()}` : ""));
  },
  nearby({ friends, gone }) {
    friends.forEach((friend) => session.nearby.set(friend.user, friend));
    gone.forEach((user) => session.nearby.delete(user));
    show("nearby", session.nearby, ({ user, meters }) => `${user} is ${meters} m away`);
  },
  message: ({ from, text }) => log("messages", `${from}: ${text}`),
  error: ({ message }) => (byId("problem").textContent = message),
};

function onSubmit(form, step) {
  byId(form).addEventListener("submit", async (event) => {
    event.preventDefault();
    byId("problem").textContent = "";
    try {
      await step(Object.fromEntries(new FormData(event.target)));
    } catch (failure) {
      handlers.error(failure);
    }
  });
}

onSubmit("connect", (form) => {
  const socket = new WebSocket(form.socket);
  const own = { socket, token: form.token.trim(), presence: new Map(), nearby: new Map(), watched: new Set(), away: false };
  session?.socket.close();
  session = own;
  ["presence", "nearby", "messages"].forEach((list) => byId(list).replaceChildren());
  byId("away").textContent = "Go away";
  setLive(false, "Connecting…");
  socket.onopen = () => send({ type: "hello", token: own.token, device: "browser" });
  socket.onmessage = ({ data }) => {
    const frame = JSON.parse(data);
    log("frames", "← " + data);
    handlers[frame.type]?.(frame);
  };
  socket.onclose = ({ code, reason }) => {
    clearInterval(own.beats);
    if (session === own) setLive(false, `Closed with ${code}. ${reason}`);
  };
});

onSubmit("watch", ({ user }) => send({ type: "watch", users: [...session.watched.add(user)] }));

onSubmit("move", ({ latitude, longitude }) => {
  send({ type: "sharing", enabled: true, precision: "exact", forSeconds: 3600 });
  send({ type: "location", latitude: Number(latitude), longitude: Number(longitude) });
});

onSubmit("chat", async ({ user, text }) => {
  const response = await fetch("v1/threads", {
    method: "POST",
    headers: { Authorization: "Bearer " + session.token },
    body: JSON.stringify({ members: [session.user, user] }),
  });
  const { thread, detail } = await response.json();
  if (!response.ok) throw new Error(detail);
  send({ type: "send", thread, clientId: crypto.getRandomValues(new Uint32Array(4)).join("-"), text });
  byId("chat").elements.text.value = "";
});

byId("away").addEventListener("click", ({ target }) => {
  session.away = !session.away;
  target.textContent = session.away ? "Come back" : "Go away";
  send({ type: "heartbeat", state: session.away ? "away" : "online" });
});

byId("connect").elements.socket.value =
  `${location.protocol.replace("http", "ws")}//${location.hostname}:${byId("connect").dataset.port}/v1/socket`;
