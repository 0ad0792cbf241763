// Generated from backend-core/js-client by "npm run try-page". Do not edit.

// src/errors.ts
var PASSING = ["unavailable", "rate_limited", "timeout", "disconnected"];
var MusterError = class extends Error {
  /**
   * @param code one of the protocol's error codes; `disconnected` if the connection ended before the answer came; or
   * `closed` once the client has stopped
   * @param retryAfterMs how long the node asked the caller to wait, or 0
   */
  constructor(code, message, retryAfterMs = 0) {
    super(message);
    this.code = code;
    this.retryAfterMs = retryAfterMs;
    this.name = "MusterError";
  }
  /** Whether trying again later may succeed. */
  get retryable() {
    return PASSING.includes(this.code);
  }
};
function toMusterError(failure) {
  return failure instanceof MusterError ? failure : new MusterError("internal", messageOf(failure));
}
function messageOf(failure) {
  return failure instanceof Error ? failure.message : String(failure);
}
function callListener(listener) {
  try {
    listener();
  } catch (failure) {
    setTimeout(() => {
      throw failure;
    });
  }
}

// src/retry.ts
var FIRST_WAIT_MS = 500;
var MAX_DOUBLINGS = 6;
var MAX_TRIES = 6;
var MAX_TIMER_MS = 2 ** 31 - 1;
function backoffMs(earlierFailures) {
  return Math.random() * FIRST_WAIT_MS * 2 ** Math.min(earlierFailures, MAX_DOUBLINGS);
}
var Timer = class {
  get isSet() {
    return this.handle !== void 0;
  }
  set(ms, step) {
    this.clear();
    this.handle = setTimeout(
      () => {
        this.handle = void 0;
        if (ms > MAX_TIMER_MS) this.set(ms - MAX_TIMER_MS, step);
        else step();
      },
      Math.min(ms, MAX_TIMER_MS)
    );
  }
  clear() {
    clearTimeout(this.handle);
    this.handle = void 0;
  }
};
function within(ms, promise, late) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(late()), ms);
    promise.finally(() => clearTimeout(timer)).then(resolve, reject);
  });
}
async function retrying(attempt2) {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt2();
    } catch (failure) {
      const error = toMusterError(failure);
      if (!error.retryable || failures + 1 === MAX_TRIES) throw error;
      await new Promise((resolve) => setTimeout(resolve, error.retryAfterMs + backoffMs(failures)));
    }
  }
}

// src/tokens.ts
var FETCH_TIMEOUT_MS = 15e3;
var MIN_KEPT_MS = 500;
var KEPT_IF_UNKNOWN_MS = 6e4;
var TokenCache = class {
  constructor(source) {
    this.source = source;
    this.token = "";
    this.renewAt = 0;
    if (typeof source !== "string" && typeof source !== "function") {
      throw new MusterError("bad_input", "token must be a string, or a function that returns one.");
    }
  }
  get msUntilRenewal() {
    return Math.max(MIN_KEPT_MS, this.renewAt - Date.now());
  }
  get() {
    if (Date.now() < this.renewAt) return Promise.resolve(this.token);
    this.fetching ??= this.fetch().finally(() => this.fetching = void 0);
    return this.fetching;
  }
  /** Makes the next `get` ask the source. */
  expire() {
    this.renewAt = 0;
  }
  async fetch() {
    const { source } = this;
    try {
      const token = await within(
        FETCH_TIMEOUT_MS,
        Promise.resolve(typeof source === "string" ? source : source()),
        () => new MusterError("timeout", `the token function took over ${FETCH_TIMEOUT_MS / 1e3} s.`)
      );
      if (typeof token !== "string") throw new Error(`the token function returned ${typeof token}, not a string.`);
      this.token = token.trim();
    } catch (failure) {
      throw new MusterError("unavailable", `Cannot get a token: ${messageOf(failure)}`);
    }
    this.renewAt = Date.now() + Math.max(MIN_KEPT_MS, lifeLeftMs(this.token) * 2 / 3);
    return this.token;
  }
};
function lifeLeftMs(token) {
  try {
    const claims = atob((token.split(".")[1] ?? "").replace(/-/g, "+").replace(/_/g, "/"));
    const { exp, iat } = JSON.parse(claims);
    if (typeof exp !== "number") return KEPT_IF_UNKNOWN_MS;
    const left = exp * 1e3 - Date.now();
    const whole = typeof iat === "number" ? (exp - iat) * 1e3 : Infinity;
    return left > 0 ? Math.min(left, whole) : Math.min(whole, KEPT_IF_UNKNOWN_MS);
  } catch {
    return KEPT_IF_UNKNOWN_MS;
  }
}

// src/ids.ts
var MAX_LENGTH = 128;
function idError(what, id) {
  const refuse = (rule) => new MusterError("bad_input", `A ${what} id ${rule}.`);
  if (typeof id !== "string") return refuse(`must be a string, not ${typeof id}`);
  const points = Array.from(id, (character) => character.codePointAt(0) ?? 0);
  if (points.length < 1 || points.length > MAX_LENGTH) {
    return refuse(`has 1 to ${MAX_LENGTH} characters; this one has ${points.length}`);
  }
  if (points.some((point) => point < 32 || point >= 127 && point <= 159)) {
    return refuse("must not hold control characters");
  }
  return points.some((point) => point >= 55296 && point <= 57343) ? refuse("must be valid Unicode text") : void 0;
}
function randomId() {
  return [Date.now(), Math.random() * 2 ** 52, Math.random() * 2 ** 52].map((part) => Math.floor(part).toString(36)).join("");
}

// src/api/http.ts
var ANSWER_TIMEOUT_MS = 2e4;
var HttpTransport = class {
  constructor(urls, tokens, send = (url, init) => fetch(url, init)) {
    this.tokens = tokens;
    this.send = send;
    this.current = 0;
    if (urls.length === 0) throw new MusterError("bad_input", "Give the API address of at least one node.");
    this.bases = urls.map((url) => {
      if (!/^https?:\/\/[^/]/.test(url)) throw new MusterError("bad_input", `${url} is not an http or https address.`);
      return url.replace(/\/+$/, "");
    });
  }
  /** Sends later requests to this node first. */
  prefer(node) {
    this.current = node;
  }
  /** A `repeatable` request goes on to the other nodes if one is unavailable, and is repeated with a fresh token. */
  async request(method, path, body, repeatable = true) {
    let renewed = false;
    for (let nodesTried = 0; ; ) {
      const token = await this.tokens.get();
      const node = this.current;
      try {
        return await this.exchange(this.bases[node] ?? "", token, method, path, body);
      } catch (failure) {
        if (!(failure instanceof MusterError)) throw failure;
        if (failure.code === "unauthorized" && !renewed) {
          renewed = true;
          this.tokens.expire();
          continue;
        }
        if (failure.code !== "unavailable") throw failure;
        this.current = (node + 1) % this.bases.length;
        if (!repeatable || ++nodesTried === this.bases.length) throw failure;
      }
    }
  }
  async exchange(base, token, method, path, body) {
    if (!/^[!-~]+$/.test(token)) throw new MusterError("unauthorized", "The token is not a JWT.");
    const json = body === void 0 ? void 0 : JSON.stringify(body);
    const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), ANSWER_TIMEOUT_MS);
    let response, text;
    try {
      response = await this.send(base + path, { method, headers, body: json, signal: abort.signal });
      text = await response.text();
    } catch (failure) {
      const why = abort.signal.aborted ? `no answer in ${ANSWER_TIMEOUT_MS / 1e3} s` : messageOf(failure);
      const hint = typeof document === "undefined" ? "" : " If the node is running, list this page in its web.origins.";
      throw new MusterError("unavailable", `Cannot reach ${base}: ${why}.${hint}`);
    } finally {
      clearTimeout(timer);
    }
    if (response.status === 204) return void 0;
    const answer = parseObject(text);
    if (answer && response.status < 300) return answer;
    const retryAfterMs = (Number(response.headers.get("Retry-After")) || 0) * 1e3;
    if (typeof answer?.code === "string") throw new MusterError(answer.code, String(answer.detail), retryAfterMs);
    throw new MusterError(
      "unavailable",
      `${base} answered ${response.status}, and not as a Muster API does. Is this the API's port?`,
      retryAfterMs
    );
  }
};
function parseObject(text) {
  try {
    const value = JSON.parse(text);
    return typeof value === "object" && value !== null ? value : void 0;
  } catch {
    return void 0;
  }
}
function segment(what, id) {
  const error = idError(what, id);
  if (error) throw error;
  if (id === "." || id === "..") {
    throw new MusterError("bad_input", `JavaScript cannot put the ${what} id "${id}" in a URL.`);
  }
  return encodeURIComponent(id);
}
function query(values) {
  const pairs = Object.entries(values).flatMap(
    ([name, value]) => value === void 0 ? [] : [`${name}=${encodeURIComponent(value)}`]
  );
  return pairs.length === 0 ? "" : `?${pairs.join("&")}`;
}

// src/api/muster-api.ts
var userPath = (user) => `/v1/users/${segment("user", user)}`;
var zonePath = (zone) => `/v1/zones/${segment("zone", zone)}`;
var riderPath = (rider) => `/v1/riders/${segment("rider", rider)}`;
var threadPath = (thread) => `/v1/threads/${segment("thread", thread)}`;
var memberPath = (thread, user) => `${threadPath(thread)}/members/${segment("user", user)}`;
var MusterApi = class {
  constructor(options) {
    this.http = options instanceof HttpTransport ? options : new HttpTransport([options.url].flat(), new TokenCache(options.token), options.fetch);
  }
  /** Makes two users each other's friends. It needs the service role. */
  async befriend(user, other) {
    await this.call("PUT", `${userPath(user)}/friends/${segment("user", other)}`);
  }
  /** Ends a friendship. It needs the service role. */
  async unfriend(user, other) {
    await this.call("DELETE", `${userPath(user)}/friends/${segment("user", other)}`);
  }
  async friends(user) {
    return (await this.call("GET", `${userPath(user)}/friends`)).friends;
  }
  /** Hides two users from each other, and stops the other from writing to the user. */
  async block(user, other) {
    await this.call("PUT", `${userPath(user)}/blocks/${segment("user", other)}`);
  }
  async unblock(user, other) {
    await this.call("DELETE", `${userPath(user)}/blocks/${segment("user", other)}`);
  }
  async blocks(user) {
    return (await this.call("GET", `${userPath(user)}/blocks`)).blocks;
  }
  async profile(user) {
    return this.call("GET", `${userPath(user)}/profile`);
  }
  /** Changes the given fields, and returns the whole profile. Empty text removes a field. */
  async changeProfile(user, change) {
    return this.call("PATCH", `${userPath(user)}/profile`, change);
  }
  /** Reads names and avatars. A user gets only their own, their friends' and those of their threads' members. */
  async profiles(users) {
    return (await this.http.request("POST", "/v1/profiles/query", { users })).users;
  }
  /** With `partial`, a shard that is down makes only its own users `unknown`, instead of failing the call. */
  async presence(users, options = {}) {
    const path = `/v1/presence/query${query(options)}`;
    return (await this.http.request("POST", path, { users })).users;
  }
  /** Reads a page of the users who are online or away. Go on while there is a `next`. It needs the service role. */
  async online(page = {}) {
    return this.call("GET", `/v1/presence/online${query(page)}`);
  }
  /** Lists who is in a room. It needs the service role. */
  async room(room) {
    return this.call("GET", `/v1/rooms/${segment("room", room)}`);
  }
  /** Turns a user's location sharing on, with these rules. */
  async share(user, rules = {}) {
    await this.call("PUT", `${userPath(user)}/sharing`, { ...rules, enabled: true });
  }
  async stopSharing(user) {
    await this.call("PUT", `${userPath(user)}/sharing`, { enabled: false });
  }
  /** Reports where a connected user is, and returns the advised wait until the next report, in milliseconds. */
  async locate(user, { latitude, longitude }) {
    const path = `${userPath(user)}/location`;
    return (await this.http.request("POST", path, { latitude, longitude })).nextMs;
  }
  async nearby(user) {
    return (await this.call("GET", `${userPath(user)}/nearby`)).friends;
  }
  /** Reads a page of past positions, oldest first. */
  async history(user, range = {}) {
    return this.call("GET", `${userPath(user)}/history${query(range)}`);
  }
  async deleteHistory(user) {
    await this.call("DELETE", `${userPath(user)}/history`);
  }
  /** `accepted` is false if the node already has a ping that is at least as new. */
  async ping(rider, ping) {
    return this.call("PATCH", riderPath(rider), ping);
  }
  async rider(rider) {
    return this.call("GET", riderPath(rider));
  }
  /** `from` and `to` are dates such as `2030-01-31`, and default to today. */
  async activeTime(rider, range = {}) {
    return this.call("GET", `${riderPath(rider)}/active-time${query(range)}`);
  }
  /** The same time as `activeTime`, as unbroken stretches. */
  async shifts(rider, range = {}) {
    return (await this.call("GET", `${riderPath(rider)}/shifts${query(range)}`)).shifts;
  }
  /** Replaces a rider's tags. It needs the service role, as the calls on zones do. */
  async setTags(rider, tags) {
    await this.call("PUT", `${riderPath(rider)}/tags`, { tags });
  }
  /** Creates or replaces a zone, from a GeoJSON Polygon or MultiPolygon, bare or as a Feature. */
  async putZone(zone, geoJson) {
    await this.call("PUT", zonePath(zone), geoJson);
  }
  /** A zone's GeoJSON, as it was given. */
  async zone(zone) {
    return this.call("GET", zonePath(zone));
  }
  async deleteZone(zone) {
    await this.call("DELETE", zonePath(zone));
  }
  async zones() {
    return (await this.call("GET", "/v1/zones")).zones;
  }
  async ridersInZone(zone) {
    return (await this.call("GET", `${zonePath(zone)}/riders`)).riders;
  }
  /** Finds the nearest free riders who have all of the `tags`. `radius` is in metres. It needs the service role. */
  async nearestRiders({ latitude, longitude }, options = {}) {
    const path = `/v1/dispatch/nearest${query({ latitude, longitude, ...options, tags: options.tags?.join(",") })}`;
    return (await this.call("GET", path)).riders;
  }
  /** Returns the direct thread of two users, and creates it if there is none. */
  async directThread(user, other) {
    return this.http.request("POST", "/v1/threads", { members: [user, other] });
  }
  /** Each call makes a new group. A user must be among its members. */
  async createGroup(title, members) {
    return this.call("POST", "/v1/threads", { title, members });
  }
  async thread(thread) {
    return this.call("GET", threadPath(thread));
  }
  async changeThread(thread, change) {
    return this.call("PATCH", threadPath(thread), change);
  }
  async addMember(thread, user) {
    await this.call("PUT", memberPath(thread, user));
  }
  async removeMember(thread, user) {
    await this.call("DELETE", memberPath(thread, user));
  }
  async mute(thread, user, muted) {
    await this.call("PATCH", memberPath(thread, user), { muted });
  }
  /** Moves a member's read position forward. */
  async markRead(thread, user, seq) {
    await this.call("PATCH", memberPath(thread, user), { readSeq: seq });
  }
  /** Sends a message as the token's user, and returns its number. A repeat of `clientId` sends nothing new. */
  async send(thread, text, clientId) {
    const path = `${threadPath(thread)}/messages`;
    return (await this.http.request("POST", path, { clientId, text })).seq;
  }
  /** Blanks a message, which keeps its number. */
  async deleteMessage(thread, seq) {
    await this.call("DELETE", `${threadPath(thread)}/messages/${encodeURIComponent(seq)}`);
  }
  /** Reads the first messages `after` a number, the last ones `before` a number, or else the latest. They ascend. */
  async messages(thread, page = {}) {
    const path = `${threadPath(thread)}/messages${query(page)}`;
    return (await this.call("GET", path)).messages;
  }
  /** Reads a page of a user's threads, latest first. */
  async inbox(user, page = {}) {
    return this.call("GET", `${userPath(user)}/threads${query(page)}`);
  }
  /** Calls any endpoint. The caller encodes the path. A POST is not repeated on another node, as it may act twice. */
  call(method, path, body) {
    return this.http.request(method, path, body, method.toUpperCase() !== "POST");
  }
};

// src/socket/device.ts
var KEY = "muster.device";
var Device = class {
  constructor(named) {
    this.named = named;
    const error = named === void 0 ? void 0 : idError("device", named);
    if (error) throw error;
    this.id = named ?? takeSaved() ?? randomId();
  }
  /** Leaves the id for the tab's next page. */
  save() {
    if (this.named === void 0) withStorage((storage) => storage.setItem(KEY, this.id));
  }
  /** Takes the id back, for a page that returns from the back/forward cache. */
  reclaim() {
    if (this.named === void 0) takeSaved();
  }
  /**
   * Takes another id, because a second tab has this one: it was duplicated while it showed some other page. Returns
   * false if the app named the device, in which case the newer connection is meant to win.
   */
  renew() {
    if (this.named === void 0) this.id = randomId();
    return this.named === void 0;
  }
};
function takeSaved() {
  return withStorage((storage) => {
    const id = storage.getItem(KEY);
    storage.removeItem(KEY);
    return id === null || idError("device", id) ? void 0 : id;
  });
}
function withStorage(use) {
  try {
    return typeof document === "undefined" ? void 0 : use(sessionStorage);
  } catch {
    return void 0;
  }
}

// src/socket/sync-task.ts
var SyncTask = class {
  /** @param gapMs the least time between two runs */
  constructor(socket, step, onError = () => void 0, gapMs = 0) {
    this.socket = socket;
    this.step = step;
    this.onError = onError;
    this.gapMs = gapMs;
    this.pause = new Timer();
    this.requested = false;
    this.running = false;
    this.failures = 0;
  }
  get isRunning() {
    return this.running;
  }
  request() {
    this.requested = true;
    if (!this.running && !this.pause.isSet) void Promise.resolve().then(() => this.run());
  }
  /** As `request`, without waiting out a failure on the connection before. */
  restart() {
    this.stop();
    this.request();
  }
  stop() {
    this.requested = false;
    this.failures = 0;
    this.pause.clear();
  }
  async run() {
    if (this.running || !this.requested || !this.socket.isConnected) return;
    this.requested = false;
    this.running = true;
    let waitMs = this.gapMs;
    try {
      await this.step();
      this.failures = 0;
    } catch (failure) {
      const error = toMusterError(failure);
      if (error.code !== "disconnected" && error.code !== "closed") {
        if (error.retryable || error.code === "unauthorized") {
          this.requested = true;
          waitMs += error.retryAfterMs + backoffMs(this.failures++);
        }
        this.onError(error);
      }
    }
    this.running = false;
    if (waitMs > 0 && !this.socket.isClosed) this.pause.set(waitMs, () => void this.run());
    else void this.run();
  }
};

// src/socket/message-feed.ts
var PAGE = 200;
var MessageFeed = class {
  constructor(socket, api, listener, resume = {}) {
    this.socket = socket;
    this.api = api;
    this.listener = listener;
    /** The threads that have undelivered messages, with the last number that is known to exist. */
    this.owed = /* @__PURE__ */ new Map();
    /** For a thread whose starting point is not known yet: the number just before its first push. */
    this.beforeFirstPush = /* @__PURE__ */ new Map();
    /** Where the reading of the inbox has got to. It outlives a failure, so that a rate limit cannot starve late pages. */
    this.scan = {};
    this.delivered = new Map(Object.entries(resume));
    this.task = new SyncTask(socket, () => this.catchUp());
  }
  onWelcome() {
    this.scan = {};
    this.task.restart();
  }
  onMessage(message) {
    const { thread, seq } = message;
    if (!this.delivered.has(thread)) {
      const starts = this.scan ? this.beforeFirstPush : this.delivered;
      if (!starts.has(thread)) starts.set(thread, seq - 1);
    }
    this.deliverIfNext(message);
    if (this.owe(thread, seq)) this.task.request();
  }
  onThreadChange({ thread, change, seq = 0 }) {
    if (change === "removed") {
      for (const map of [this.delivered, this.owed, this.beforeFirstPush]) map.delete(thread);
    } else if (change === "unread") {
      if (this.delivered.has(thread)) this.owe(thread, seq);
      else this.scan = {};
      this.task.request();
    }
  }
  stop() {
    this.task.stop();
  }
  owe(thread, seq) {
    if (seq <= (this.delivered.get(thread) ?? 0)) return false;
    this.owed.set(thread, Math.max(seq, this.owed.get(thread) ?? 0));
    return true;
  }
  async catchUp() {
    while (this.scan) await this.readInboxPage(this.scan);
    for (const [thread, seq] of this.beforeFirstPush) {
      if (!this.delivered.has(thread)) this.delivered.set(thread, seq);
    }
    this.beforeFirstPush.clear();
    for (const thread of this.owed.keys()) {
      try {
        await this.readOwed(thread);
      } catch (failure) {
        if (!["forbidden", "not_found"].includes(toMusterError(failure).code)) throw failure;
        this.owed.delete(thread);
      }
    }
  }
  async readInboxPage(scan) {
    const page = await this.api.inbox(this.socket.user, scan);
    for (const { thread, unread, lastMessage } of page.threads) {
      const last = lastMessage?.seq ?? 0;
      if (!this.delivered.has(thread)) {
        this.delivered.set(thread, Math.min(last - unread, this.beforeFirstPush.get(thread) ?? last));
      }
      this.owe(thread, last);
    }
    if (this.scan === scan) this.scan = page.next === void 0 ? void 0 : { cursor: page.next };
  }
  async readOwed(thread) {
    for (let after = this.delivered.get(thread); after !== void 0; after = this.delivered.get(thread)) {
      if (after >= (this.owed.get(thread) ?? 0) || this.socket.isClosed) break;
      const messages = await this.api.messages(thread, { after, limit: PAGE });
      if (messages.length === 0) break;
      for (const message of messages) this.deliverIfNext(message);
    }
    if (this.delivered.has(thread)) this.owed.delete(thread);
  }
  deliverIfNext(message) {
    if (this.delivered.get(message.thread) !== message.seq - 1 || this.socket.isClosed) return;
    this.delivered.set(message.thread, message.seq);
    callListener(() => this.listener(message));
  }
};

// src/socket/outbox.ts
var MAX_WAITING = 150;
var Outbox = class {
  constructor(socket) {
    this.socket = socket;
    this.tail = Promise.resolve();
    this.waiting = 0;
  }
  send(thread, text, clientId) {
    if (this.waiting === MAX_WAITING) {
      return Promise.reject(new MusterError("rate_limited", `${MAX_WAITING} messages are waiting to be sent already.`));
    }
    this.waiting++;
    const sent = this.tail.then(() => retrying(() => this.sendOnAnyConnection(thread, text, clientId))).finally(() => this.waiting--);
    this.tail = sent.catch(() => void 0);
    return sent;
  }
  async sendOnAnyConnection(thread, text, clientId) {
    for (; ; ) {
      await this.socket.whenConnected();
      try {
        return (await this.socket.request({ type: "send", thread, clientId, text })).seq ?? 0;
      } catch (failure) {
        if (toMusterError(failure).code !== "disconnected") throw failure;
      }
    }
  }
};

// src/socket/page-events.ts
function followPage(client, device) {
  if (typeof document === "undefined") return () => void 0;
  const showVisibility = () => client.setVisible(document.visibilityState !== "hidden");
  const listeners = [
    [document, "visibilitychange", showVisibility],
    [window, "online", () => client.checkConnection()],
    [window, "offline", () => client.checkConnection()],
    [window, "pagehide", () => device.save()],
    [window, "pageshow", () => device.reclaim()]
  ];
  for (const [target, type, listener] of listeners) target.addEventListener(type, listener);
  showVisibility();
  return () => {
    for (const [target, type, listener] of listeners) target.removeEventListener(type, listener);
  };
}

// src/stores/store.ts
var ValueStore = class {
  /** @param onActive called when the store gains its first subscriber, and after it has lost its last */
  constructor(value, onActive) {
    this.value = value;
    this.onActive = onActive;
    this.subscriptions = /* @__PURE__ */ new Set();
    this.active = false;
    this.getSnapshot = () => this.value;
    this.subscribe = (listener) => {
      const subscription = { listener };
      this.subscriptions.add(subscription);
      this.updateActive();
      return () => {
        this.subscriptions.delete(subscription);
        void Promise.resolve().then(() => this.updateActive());
      };
    };
  }
  get isActive() {
    return this.active;
  }
  set(value) {
    if (value === this.value) return;
    this.value = value;
    for (const subscription of Array.from(this.subscriptions)) {
      if (this.subscriptions.has(subscription)) callListener(() => subscription.listener(this.value));
    }
  }
  /** Replaces some fields, if any of them differs. */
  update(change) {
    const fields = Object.keys(change);
    if (fields.some((field) => change[field] !== this.value[field])) this.set({ ...this.value, ...change });
  }
  updateActive() {
    if (this.active !== this.subscriptions.size > 0) {
      this.active = !this.active;
      this.onActive?.(this.active);
    }
  }
};

// src/socket/frames.ts
var CloseCode = {
  NORMAL: 1e3,
  /** Never sent: it stands for a connection that broke, or never opened. */
  BROKEN: 1006,
  TOO_LARGE: 1009,
  /** Sent by a client that gives up on a connection. Unlike 1000, it leaves the lease for the next one. */
  ABANDONED: 4e3,
  BAD_TOKEN: 4001,
  REPLACED: 4009
};
var TRY_NEXT_NODE = [CloseCode.BROKEN, 1012, 1013];
var FINAL = {
  1002: "bad_input",
  1007: "bad_input",
  4002: "bad_input",
  4003: "forbidden",
  [CloseCode.REPLACED]: "conflict"
};

// src/socket/connection.ts
var WELCOME_TIMEOUT_MS = 15e3;
var MIN_ANSWER_TIMEOUT_MS = 3e3;
var Connection = class {
  constructor(socket, url, hello, events) {
    this.socket = socket;
    this.events = events;
    this.requests = /* @__PURE__ */ new Map();
    this.heartbeat = new Timer();
    /** Set while a frame is expected. A dead network path gives no error, so only silence reveals it. */
    this.deadline = new Timer();
    this.lastId = 0;
    this.welcomed = false;
    this.ended = false;
    socket.onopen = () => this.write(hello());
    socket.onmessage = ({ data }) => this.read(data);
    socket.onclose = ({ code = CloseCode.BROKEN, reason }) => {
      const broken = this.welcomed ? `The connection to ${url} was lost.` : `Cannot reach ${url}.`;
      this.end(code, code !== CloseCode.BROKEN && reason ? reason : broken);
    };
    socket.onerror = () => {
      if (!this.welcomed) this.end(CloseCode.BROKEN, `Cannot reach ${url}.`);
    };
    this.expectFrame(WELCOME_TIMEOUT_MS);
  }
  /** Rejects with `disconnected` if the connection ends first. */
  request(frame) {
    return new Promise((resolve, reject) => {
      const id = ++this.lastId;
      this.requests.set(id, { size: this.write({ ...frame, id }), resolve, reject });
    });
  }
  /** Ends the connection unless the node shows soon that it is still there. */
  probe() {
    this.write({ type: "heartbeat" });
    this.expectFrame(MIN_ANSWER_TIMEOUT_MS);
  }
  /** Closes cleanly, so that the device is offline at once. No event follows. */
  close() {
    if (this.ended) return;
    this.release(CloseCode.NORMAL, "The client is closed.");
    this.socket.close(CloseCode.NORMAL);
  }
  abandon(reason) {
    if (this.ended) return;
    this.end(CloseCode.BROKEN, reason);
    if (this.socket.terminate) this.socket.terminate();
    else this.socket.close(CloseCode.ABANDONED);
  }
  write(frame) {
    const text = JSON.stringify(frame);
    if (!this.ended) {
      this.socket.send(text);
      this.events.traced("sent", "token" in frame ? { ...frame, token: "\u2026" } : frame);
    }
    return text.length;
  }
  read(data) {
    const frame = parseObject(String(data));
    if (this.ended || !frame) return;
    this.events.traced("received", frame);
    if (this.welcomed || frame.type === "welcome") this.deadline.clear();
    if (frame.type === "welcome") {
      this.welcomed = true;
      this.scheduleHeartbeat(frame);
      this.events.welcomed(frame);
    } else if (frame.type === "ok") {
      this.take(frame.id)?.resolve(frame);
    } else if (frame.type === "error") {
      if (!this.welcomed || frame.code === "unavailable") this.events.heldOff(frame.retryAfterMs ?? 0);
      this.take(frame.id)?.reject(new MusterError(frame.code, frame.message, frame.retryAfterMs));
    } else {
      this.events.pushed(frame);
    }
  }
  take(id = 0) {
    const request = this.requests.get(id);
    this.requests.delete(id);
    return request;
  }
  /** Silence is timed from the heartbeat, not from the last frame, as a hidden tab's timers may be a minute late. */
  scheduleHeartbeat(welcome) {
    this.heartbeat.set(welcome.heartbeatMs, () => {
      this.scheduleHeartbeat(welcome);
      if (!this.deadline.isSet) {
        this.expectFrame(Math.max(MIN_ANSWER_TIMEOUT_MS, welcome.leaseMs - welcome.heartbeatMs));
      }
      this.write({ type: "heartbeat" });
    });
  }
  expectFrame(ms) {
    this.deadline.set(ms, () => this.abandon("The node is not answering."));
  }
  end(code, reason) {
    if (this.ended) return;
    this.release(code, reason);
    this.events.ended(code, reason);
  }
  release(code, reason) {
    this.ended = true;
    this.heartbeat.clear();
    this.deadline.clear();
    const largest = Math.max(...Array.from(this.requests.values(), ({ size }) => size));
    for (const request of this.requests.values()) {
      request.reject(
        code === CloseCode.TOO_LARGE && request.size === largest ? new MusterError("too_large", "The frame is larger than the node allows (limits.frame).") : new MusterError("disconnected", reason)
      );
    }
    this.requests.clear();
  }
};

// src/socket/node-rotation.ts
var NodeRotation = class {
  constructor(nodes) {
    this.current = 0;
    this.notBefore = Array(nodes).fill(0);
  }
  /** Records that the current node has asked for this much time. */
  holdOff(ms) {
    this.notBefore[this.current] = Date.now() + Math.max(ms, this.waitMs());
  }
  /** Moves to the first node that may be dialled, starting at the current one or the next; else to the soonest. */
  choose(startAtNext) {
    const count = this.notBefore.length;
    const first = (this.current + (startAtNext ? 1 : 0)) % count;
    const now = Date.now();
    this.current = first;
    for (let step = 1; step < count; step++) {
      const node = (first + step) % count;
      if (this.waitMs(node, now) < this.waitMs(this.current, now)) this.current = node;
    }
  }
  waitMs(node = this.current, now = Date.now()) {
    return Math.max(0, (this.notBefore[node] ?? 0) - now);
  }
};

// src/socket/reconnecting-socket.ts
var MAX_REFUSED_TOKENS = 3;
var ReconnectingSocket = class {
  constructor(options) {
    this.options = options;
    this.state = new ValueStore({ status: "connecting" });
    this.redial = new Timer();
    this.renewal = new Timer();
    this.tokenInUse = "";
    this.failures = 0;
    this.refusedTokens = 0;
    this.rotation = new NodeRotation(options.urls.length);
    void this.dial();
  }
  get isConnected() {
    return this.state.getSnapshot().status === "connected";
  }
  get isClosed() {
    return this.state.getSnapshot().status === "closed";
  }
  /** Empty until the first connection. */
  get user() {
    return this.state.getSnapshot().user ?? "";
  }
  /** Sends a frame on the present connection only, and rejects with `disconnected` if there is none. */
  request(frame) {
    if (this.isConnected && this.connection) return this.connection.request(frame);
    return Promise.reject(this.isClosed ? this.closedError() : new MusterError("disconnected", "Not connected."));
  }
  /** Resolves once there is a connection. It rejects if the client closes first, or the time runs out. */
  whenConnected(timeoutMs) {
    return new Promise((resolve, reject) => {
      const timer = new Timer();
      const settle = (error) => {
        timer.clear();
        unsubscribe();
        if (error) reject(error);
        else resolve();
      };
      const check = () => {
        if (this.isConnected) settle();
        else if (this.isClosed) settle(this.closedError());
      };
      const unsubscribe = this.state.subscribe(check);
      if (timeoutMs !== void 0)
        timer.set(timeoutMs, () => settle(new MusterError("disconnected", "Not connected.")));
      check();
    });
  }
  /** Skips the wait before the next try, or checks that the present connection still works. */
  check() {
    if (this.isConnected) {
      this.connection?.probe();
    } else {
      this.failures = 0;
      if (this.redial.isSet) this.redial.set(this.rotation.waitMs(), () => void this.dial());
    }
  }
  async renewToken() {
    this.options.tokens.expire();
    await this.whenConnected();
    await this.sendToken();
    if (this.isConnected) this.scheduleRenewal(0);
  }
  close(error, closeCode) {
    if (this.isClosed) return;
    this.redial.clear();
    this.renewal.clear();
    this.connection?.close();
    this.connection = void 0;
    this.state.set({ status: "closed", user: this.state.getSnapshot().user, error, closeCode });
  }
  closedError() {
    return new MusterError("closed", `The client is closed. ${this.state.getSnapshot().error?.message ?? ""}`.trim());
  }
  async dial() {
    const { urls, tokens, device, hello, onFrame, onPush } = this.options;
    const url = urls[this.rotation.current] ?? "";
    let token;
    try {
      token = await tokens.get();
    } catch (failure) {
      this.onEnded(CloseCode.BROKEN, messageOf(failure));
      return;
    }
    if (this.isClosed) return;
    try {
      const frame = () => ({ type: "hello", token, device: device.id, ...hello() });
      this.connection = new Connection(new this.options.WebSocket(url), url, frame, {
        welcomed: (welcome) => this.onWelcome(welcome, token),
        pushed: onPush,
        heldOff: (ms) => this.rotation.holdOff(ms),
        ended: (code, reason) => this.onEnded(code, reason),
        traced: (direction, traced) => callListener(() => onFrame?.(direction, traced))
      });
    } catch (failure) {
      this.close(new MusterError("bad_input", `Cannot open ${url}: ${messageOf(failure)}`));
    }
  }
  onWelcome({ user, node }, token) {
    if (this.user !== "" && this.user !== user) {
      this.close(new MusterError("forbidden", "This token is for another user. Make a new client for each user."));
      return;
    }
    this.failures = 0;
    this.refusedTokens = 0;
    this.tokenInUse = token;
    this.scheduleRenewal(0);
    this.state.set({ status: "connected", user, node });
    this.options.onWelcome(this.rotation.current);
  }
  async sendToken() {
    const token = await this.options.tokens.get();
    if (token === this.tokenInUse) return;
    await this.request({ type: "token", token });
    this.tokenInUse = token;
    this.options.onNewToken();
  }
  scheduleRenewal(failures) {
    const { connection, options } = this;
    const again = (count) => {
      if (connection === this.connection) this.scheduleRenewal(count);
    };
    this.renewal.set(failures === 0 ? options.tokens.msUntilRenewal : backoffMs(failures), () => {
      this.sendToken().then(
        () => again(0),
        () => {
          options.tokens.expire();
          again(failures + 1);
        }
      );
    });
  }
  onEnded(closeCode, reason) {
    if (this.isClosed) return;
    this.connection = void 0;
    this.renewal.clear();
    const badToken = closeCode === CloseCode.BAD_TOKEN;
    const error = new MusterError(badToken ? "unauthorized" : FINAL[closeCode] ?? "unavailable", reason);
    if (badToken) this.options.tokens.expire();
    const renamed = closeCode === CloseCode.REPLACED && this.options.device.renew();
    if (closeCode in FINAL && !renamed || badToken && ++this.refusedTokens === MAX_REFUSED_TOKENS) {
      this.close(error, closeCode);
      return;
    }
    this.rotation.choose(TRY_NEXT_NODE.includes(closeCode));
    this.redial.set(this.rotation.waitMs() + backoffMs(this.failures++), () => void this.dial());
    this.state.set({ status: "reconnecting", user: this.state.getSnapshot().user, error, closeCode });
  }
};

// src/stores/weak-cache.ts
var MIN_PRUNE_SIZE = 256;
var WeakCache = class {
  constructor(create) {
    this.create = create;
    this.entries = /* @__PURE__ */ new Map();
    this.pruneSize = MIN_PRUNE_SIZE;
  }
  get(key) {
    let value = this.entries.get(key)?.deref();
    if (!value) {
      value = this.create(key);
      this.entries.set(key, new WeakRef(value));
      if (this.entries.size > this.pruneSize) this.prune();
    }
    return value;
  }
  prune() {
    for (const [key, entry] of this.entries) {
      if (!entry.deref()) this.entries.delete(key);
    }
    this.pruneSize = Math.max(MIN_PRUNE_SIZE, this.entries.size * 2);
  }
};

// src/stores/follow-list.ts
var loading = (rider) => ({ rider, online: false, loading: true });
var FollowList = class {
  constructor(socket) {
    this.socket = socket;
    this.stores = new WeakCache((rider) => this.create(rider));
    this.wanted = /* @__PURE__ */ new Map();
    /** Those whom the node may be following. They stay current, as it sends nothing new for a rider who stays listed. */
    this.listed = /* @__PURE__ */ new Map();
    this.task = new SyncTask(
      socket,
      () => this.send(),
      (error) => this.onError(error)
    );
  }
  get(rider) {
    return this.stores.get(rider);
  }
  onWelcome() {
    if (this.wanted.size + this.listed.size > 0) this.task.restart();
  }
  /** The new token may list a rider whom the last did not. */
  onNewToken() {
    if (Array.from(this.wanted.values()).some((store) => store.getSnapshot().ended)) this.task.request();
  }
  onPush(update) {
    const store = this.listed.get(update.rider);
    if (store && JSON.stringify(store.getSnapshot()) !== JSON.stringify(update)) store.set(update);
  }
  stop() {
    this.task.stop();
  }
  create(rider) {
    const error = idError("rider", rider);
    if (error) return new ValueStore({ rider, online: false, error });
    const store = new ValueStore(loading(rider), (active) => {
      if (active) this.wanted.set(rider, store);
      else this.wanted.delete(rider);
      this.task.request();
    });
    return store;
  }
  async send() {
    const sent = new Map(this.wanted);
    for (const [rider, store] of sent) this.listed.set(rider, store);
    await this.socket.request({ type: "follow", riders: Array.from(sent.keys()), partial: true });
    for (const [rider, store] of this.listed) {
      if (sent.has(rider)) continue;
      this.listed.delete(rider);
      store.set(loading(rider));
    }
  }
  /** A refused list changes nothing on the node, so only the riders who were new to it are left waiting. */
  onError(error) {
    if (error.retryable) return;
    for (const [rider, store] of this.wanted) {
      if (store.getSnapshot().loading) store.set({ rider, online: false, error });
    }
  }
};

// src/stores/inbox.ts
var GAP_MS = 250;
var InboxStore = class {
  constructor(socket, api) {
    this.socket = socket;
    this.api = api;
    this.store = new ValueStore(
      { loading: true, threads: [], hasMore: false },
      () => this.refresh()
    );
    this.subscribe = this.store.subscribe;
    this.getSnapshot = this.store.getSnapshot;
    this.pagesWanted = 1;
    this.pagesRead = 0;
    this.refresh = () => {
      if (this.store.isActive) this.task.request();
    };
    this.loadMore = () => {
      if (!this.getSnapshot().hasMore) return;
      this.pagesWanted = this.pagesRead + 1;
      this.refresh();
    };
    this.task = new SyncTask(
      socket,
      () => this.read(),
      (error) => this.store.update({ error }),
      GAP_MS
    );
  }
  onWelcome() {
    this.task.restart();
  }
  onMessage(message) {
    const { threads } = this.getSnapshot();
    const entry = threads.find(({ thread }) => thread === message.thread);
    const added = message.seq - (entry?.lastMessage?.seq ?? 0);
    if (!entry || added > 1 || this.task.isRunning) this.refresh();
    if (!entry || added !== 1) return;
    const unread = message.from === this.socket.user ? 0 : entry.unread + 1;
    const others = threads.filter((other) => other !== entry);
    this.store.update({ threads: [{ ...entry, unread, lastMessage: message }, ...others] });
  }
  onRead(thread, seq) {
    const { threads } = this.getSnapshot();
    const entry = threads.find((each) => each.thread === thread);
    if (this.task.isRunning) this.refresh();
    const unread = Math.max(0, (entry?.lastMessage?.seq ?? 0) - seq);
    if (!entry || unread >= entry.unread) return;
    this.store.update({ threads: threads.map((each) => each === entry ? { ...entry, unread } : each) });
  }
  stop() {
    this.task.stop();
  }
  async read() {
    if (!this.store.isActive) return;
    const threads = /* @__PURE__ */ new Map();
    let cursor;
    let pages = 0;
    do {
      const page = await this.api.inbox(this.socket.user, { cursor });
      for (const entry of page.threads) threads.set(entry.thread, entry);
      cursor = page.next;
    } while (++pages < this.pagesWanted && cursor !== void 0);
    this.pagesRead = pages;
    this.store.set({ loading: false, threads: Array.from(threads.values()), hasMore: cursor !== void 0 });
  }
};

// src/stores/location.ts
var DEFAULT_SECONDS = 8 * 3600;
var CONNECT_TIMEOUT_MS = 15e3;
var GAP_MS2 = 250;
var FAR_METERS = 250;
var METERS_PER_DEGREE = 111195;
var LocationSharing = class {
  constructor(socket) {
    this.socket = socket;
    this.sharing = new ValueStore({ enabled: false });
    this.nearby = new ValueStore([]);
    this.nextReport = new Timer();
    this.expiry = new Timer();
    /** Set once sharing has ended, so that an old position is not given away when another device turns it on. */
    this.paused = false;
    /** Counts the calls that change the rules. One that is still waiting gives way to a later one. */
    this.changes = 0;
    this.task = new SyncTask(
      socket,
      () => this.report(),
      (error) => this.sharing.update({ error }),
      GAP_MS2
    );
  }
  async share(rules) {
    const { forSeconds = DEFAULT_SECONDS } = rules;
    const change = ++this.changes;
    const until = Date.now() + forSeconds * 1e3;
    const waits = !this.socket.isConnected;
    await this.socket.whenConnected(CONNECT_TIMEOUT_MS);
    const left = waits ? (until - Date.now()) / 1e3 : forSeconds;
    if (change !== this.changes || left <= 0 && forSeconds > 0) return;
    await this.socket.request({ ...rules, type: "sharing", enabled: true, forSeconds: left });
    if (change !== this.changes) return;
    this.paused = false;
    this.expiry.set(until - Date.now(), () => this.onEnded());
    this.task.restart();
    this.sharing.set({ enabled: true, until });
  }
  /** Unlike turning it on, this is safe to repeat, so it waits for as many connections as it takes. */
  async stopSharing() {
    const change = ++this.changes;
    this.position = void 0;
    this.onEnded();
    for (; ; ) {
      await this.socket.whenConnected();
      if (change !== this.changes) return;
      try {
        await this.socket.request({ type: "sharing", enabled: false });
        return;
      } catch (failure) {
        if (toMusterError(failure).code !== "disconnected") throw failure;
      }
    }
  }
  locate({ latitude, longitude }) {
    if (!isWithin(latitude, 90) || !isWithin(longitude, 180)) {
      throw new MusterError("bad_input", "latitude must be a number from -90 to 90, and longitude from -180 to 180.");
    }
    this.position = { latitude, longitude };
    this.paused = false;
    if (!this.nextReport.isSet || !this.reported || isFar(this.reported, this.position)) this.task.request();
  }
  onWelcome() {
    if (this.nearby.getSnapshot().length > 0) this.nearby.set([]);
    this.task.restart();
  }
  onPush(friends = [], gone = []) {
    const byUser = new Map([...this.nearby.getSnapshot(), ...friends].map((friend) => [friend.user, friend]));
    for (const user of gone) byUser.delete(user);
    this.nearby.set(Array.from(byUser.values()).sort((a, b) => a.meters - b.meters));
  }
  stop() {
    this.task.stop();
    this.nextReport.clear();
    this.expiry.clear();
  }
  async report() {
    const { position, changes } = this;
    if (!position || this.paused) return;
    try {
      const { nextMs = 0 } = await this.socket.request({ type: "location", ...position });
      if (changes !== this.changes && !this.position) return;
      this.reported = position;
      this.nextReport.set(nextMs, () => this.task.request());
      this.sharing.update({ enabled: true, error: void 0 });
    } catch (failure) {
      const error = toMusterError(failure);
      if (error.code === "offline") throw new MusterError("unavailable", error.message);
      if (error.code !== "not_sharing") throw error;
      if (changes === this.changes) this.onEnded();
    }
  }
  onEnded() {
    this.paused = true;
    this.nextReport.clear();
    this.expiry.clear();
    this.sharing.update({ enabled: false, until: void 0, error: void 0 });
  }
};
function isWithin(degrees, most) {
  return Number.isFinite(degrees) && Math.abs(degrees) <= most;
}
function isFar(from, to) {
  const east = (to.longitude - from.longitude) * Math.cos(from.latitude * Math.PI / 180);
  return Math.hypot(to.latitude - from.latitude, east) * METERS_PER_DEGREE >= FAR_METERS;
}

// src/stores/rooms.ts
var MAX_STATE_BYTES = 1024;
var GAP_MS3 = 100;
var JOINING = { status: "joining", members: [], count: 0, truncated: false };
var Membership = class {
  /** @param current holds each room from its first subscriber until the node has confirmed that it was left */
  constructor(name, socket, current) {
    this.name = name;
    this.socket = socket;
    this.current = current;
    this.store = new ValueStore(JOINING, (active) => this.onActive(active));
    this.subscribe = this.store.subscribe;
    this.getSnapshot = this.store.getSnapshot;
    this.state = "{}";
    /** Whether the node has this connection in the room. */
    this.isMember = false;
    this.setState = (state) => {
      const json = JSON.stringify(state);
      if (!json?.startsWith("{")) throw new MusterError("bad_input", "A room's state must be a JSON object.");
      const bytes = new TextEncoder().encode(json).length;
      if (bytes > MAX_STATE_BYTES) {
        throw new MusterError("limit_exceeded", `A room's state has at most ${MAX_STATE_BYTES} bytes, not ${bytes}.`);
      }
      if (json === this.state) return;
      this.state = json;
      if (this.store.isActive && !this.isShutOut) this.task.request();
    };
    this.retry = () => {
      if (this.current.has(this.name)) this.enter();
    };
    this.task = new SyncTask(
      socket,
      () => this.store.isActive ? this.join() : this.leave(),
      (error) => this.onError(error),
      GAP_MS3
    );
  }
  onDisconnected() {
    this.isMember = false;
    this.taken = void 0;
    this.task.stop();
    if (this.getSnapshot().status === "joined") this.store.update({ status: "joining" });
  }
  onWelcome() {
    if (this.getSnapshot().status !== "removed" || !this.store.isActive) this.enter();
  }
  onNewToken() {
    if (this.getSnapshot().status === "refused") this.enter();
  }
  enter() {
    if (this.isShutOut) {
      this.taken = void 0;
      this.store.set(JOINING);
    }
    this.task.request();
  }
  onPush({ members = [], left = [], count = 0, reset, truncated = false, removed }) {
    if (removed) {
      this.isMember = false;
      this.store.set({ ...JOINING, status: "removed" });
      return;
    }
    const before = this.getSnapshot();
    if (before.status !== "joined" && !reset && !truncated) return;
    const byUser = new Map(reset || truncated ? [] : before.members.map((member) => [member.user, member]));
    for (const user of left) byUser.delete(user);
    for (const member of members) byUser.set(member.user, member);
    this.store.set({ status: "joined", members: Array.from(byUser.values()), count, truncated });
  }
  get isShutOut() {
    const { status } = this.getSnapshot();
    return status === "refused" || status === "removed";
  }
  onActive(active) {
    const error = idError("room", this.name);
    if (error) {
      this.store.set({ ...JOINING, status: "refused", error });
    } else if (active) {
      this.current.set(this.name, this);
      this.enter();
    } else {
      this.state = "{}";
      if (this.socket.isConnected) this.task.request();
      else this.forget();
    }
  }
  onError(error) {
    const { status } = this.getSnapshot();
    if (error.retryable || status === "removed") return;
    if (this.isMember) this.store.update({ error });
    else this.store.set({ ...JOINING, status: "refused", error });
  }
  async join() {
    const { state } = this;
    if (state === this.taken || this.isShutOut) return;
    this.taken = void 0;
    await this.socket.request({ type: "join", room: this.name, state: JSON.parse(state) });
    this.taken = state;
    this.isMember = !this.isShutOut;
  }
  async leave() {
    this.isMember = false;
    this.taken = void 0;
    await this.socket.request({ type: "leave", room: this.name });
    this.forget();
  }
  forget() {
    if (!this.store.isActive) this.current.delete(this.name);
    this.store.set(JOINING);
  }
};
var Rooms = class {
  constructor(socket) {
    this.current = /* @__PURE__ */ new Map();
    this.memberships = new WeakCache((name) => new Membership(name, socket, this.current));
  }
  get(name) {
    return this.memberships.get(name);
  }
  onWelcome() {
    this.current.forEach((membership) => membership.onWelcome());
  }
  onDisconnected() {
    this.current.forEach((membership) => membership.onDisconnected());
  }
  onNewToken() {
    this.current.forEach((membership) => membership.onNewToken());
  }
  onPush(push) {
    this.current.get(push.room)?.onPush(push);
  }
  onThreadChange({ thread, change }) {
    if (change === "added") this.current.get(`thread:${thread}`)?.retry();
  }
};

// src/stores/thread.ts
var PAGE2 = 50;
var MAX_GAP = 200;
var KEPT_MESSAGES = 1e3;
var KEPT_FAILURES = 150;
var ThreadStore = class {
  constructor(id, services) {
    this.id = id;
    this.services = services;
    this.store = new ValueStore(
      { loading: true, messages: [], pending: [], hasOlder: false },
      (active) => {
        if (active) this.reading.restart();
        this.services.onChange(this);
      }
    );
    this.subscribe = this.store.subscribe;
    this.getSnapshot = this.store.getSnapshot;
    /** Messages that arrived before an earlier one, by number. */
    this.early = /* @__PURE__ */ new Map();
    this.kept = KEPT_MESSAGES;
    this.readSeq = 0;
    this.markedSeq = 0;
    this.isReadable = false;
    this.send = (text) => void this.deliver({ clientId: randomId(), text });
    this.retry = (clientId) => {
      const failed = this.getSnapshot().pending.find((message) => message.clientId === clientId && message.error);
      if (failed) void this.deliver({ clientId, text: failed.text });
    };
    this.discard = (clientId) => {
      const { pending } = this.getSnapshot();
      this.store.update({ pending: pending.filter((message) => message.clientId !== clientId || !message.error) });
    };
    this.loadOlder = async () => {
      const before = this.getSnapshot().messages[0]?.seq ?? 1;
      if (before === 1) return;
      const older = await this.services.api.messages(this.id, { before, limit: PAGE2 });
      const { messages } = this.getSnapshot();
      if (messages[0]?.seq !== before) return;
      this.kept += older.length;
      this.show([...older, ...messages]);
    };
    this.markRead = () => {
      if (this.lastSeq <= this.readSeq) return;
      this.readSeq = this.lastSeq;
      this.marking.request();
    };
    this.reading = new SyncTask(
      services.socket,
      () => this.readLatest(),
      (error) => this.onError(error)
    );
    this.marking = new SyncTask(services.socket, () => this.saveReadSeq());
  }
  get isActive() {
    return this.store.isActive;
  }
  /** Reads whatever may not have been pushed. */
  refresh() {
    this.reading.restart();
    this.marking.restart();
  }
  onMessage(message) {
    if (this.early.size < MAX_GAP) this.early.set(message.seq, message);
    const { loading: loading3, messages } = this.getSnapshot();
    if (!loading3) this.show(messages.map((known) => known.seq === message.seq ? message : known));
    if (message.seq > this.lastSeq) this.reading.request();
  }
  onThreadChange({ change, seq = Infinity }) {
    if (change !== "unread" || seq > this.lastSeq) this.reading.request();
  }
  stop() {
    this.reading.stop();
    this.marking.stop();
  }
  get lastSeq() {
    const { messages } = this.getSnapshot();
    return messages[messages.length - 1]?.seq ?? 0;
  }
  async readLatest() {
    if (!this.isActive) return;
    const { api } = this.services;
    let latest = await api.messages(this.id, { limit: PAGE2 });
    const after = this.lastSeq;
    const missed = (latest[0]?.seq ?? 1) - after - 1;
    if (after > 0 && missed > 0 && missed <= MAX_GAP) {
      latest = [...await api.messages(this.id, { after, limit: missed }), ...latest];
    }
    const first = latest[0]?.seq ?? 1;
    const last = first + latest.length - 1;
    const known = first <= this.lastSeq + 1 ? this.getSnapshot().messages : [];
    this.show([...known.filter(({ seq }) => seq < first), ...latest, ...known.filter(({ seq }) => seq > last)], {
      loading: false,
      error: void 0
    });
    this.setReadable(true);
  }
  onError(error) {
    this.store.update({ error, loading: this.getSnapshot().loading && error.retryable });
    if (!error.retryable) this.setReadable(false);
  }
  setReadable(readable) {
    if (this.isReadable === readable) return;
    this.isReadable = readable;
    this.services.onChange(this);
  }
  /** Publishes a run of messages, followed by the early ones that now fit. */
  show(run, change = {}) {
    const all = [...run];
    const next = () => this.early.get((all[all.length - 1]?.seq ?? 0) + 1);
    for (let message = next(); message; message = next()) all.push(message);
    const last = all[all.length - 1]?.seq ?? 0;
    for (const seq of this.early.keys()) if (seq <= last) this.early.delete(seq);
    let { pending } = this.getSnapshot();
    for (const { seq, from, text } of this.getSnapshot().loading ? [] : all) {
      if (seq <= this.lastSeq || from !== this.services.socket.user) continue;
      const echoed = pending.find((message) => !message.error && message.text === text);
      pending = pending.filter((message) => message !== echoed);
    }
    const messages = all.slice(-this.kept);
    this.store.update({ ...change, messages, pending, hasOlder: (messages[0]?.seq ?? 1) > 1 });
  }
  async deliver(message) {
    const { clientId, text } = message;
    const others = () => this.getSnapshot().pending.filter((other) => other.clientId !== clientId);
    this.store.update({ pending: [...others(), message] });
    try {
      const seq = await this.services.outbox.send(this.id, text, clientId);
      if (seq > this.lastSeq && this.isActive) {
        this.onMessage({ thread: this.id, seq, from: this.services.socket.user, text, at: (/* @__PURE__ */ new Date()).toISOString() });
      }
      if (others().length < this.getSnapshot().pending.length) this.store.update({ pending: others() });
    } catch (failure) {
      const all = [...others(), { clientId, text, error: toMusterError(failure) }];
      const dropped = all.filter(({ error }) => error).slice(0, -KEPT_FAILURES);
      this.store.update({ pending: all.filter((each) => !dropped.includes(each)) });
    }
  }
  async saveReadSeq() {
    const seq = this.readSeq;
    if (seq <= this.markedSeq) return;
    await this.services.api.markRead(this.id, this.services.socket.user, seq);
    this.markedSeq = seq;
    this.services.onRead(this.id, seq);
  }
};

// src/stores/threads.ts
var MAX_OPEN = 20;
var Threads = class {
  constructor(services) {
    this.services = services;
    this.active = /* @__PURE__ */ new Map();
    this.open = [];
    const onChange = (thread) => {
      if (thread.isActive) this.active.set(thread.id, thread);
      else this.active.delete(thread.id);
      this.opening.request();
    };
    this.stores = new WeakCache((id) => new ThreadStore(id, { ...services, onChange }));
    this.opening = new SyncTask(
      services.socket,
      () => this.sendOpen(),
      (error) => {
        if (!error.retryable) this.active.forEach((thread) => thread.refresh());
      }
    );
  }
  get(id) {
    return this.stores.get(id);
  }
  onWelcome() {
    this.open = [];
    this.opening.restart();
    this.active.forEach((thread) => thread.refresh());
  }
  onMessage(message) {
    this.active.get(message.thread)?.onMessage(message);
  }
  onThreadChange(push) {
    this.active.get(push.thread)?.onThreadChange(push);
  }
  stop() {
    this.opening.stop();
    this.active.forEach((thread) => thread.stop());
  }
  async sendOpen() {
    const stores = Array.from(this.active.values()).filter((thread) => thread.isReadable).slice(-MAX_OPEN);
    const threads = stores.map(({ id }) => id);
    const added = stores.filter(({ id }) => !this.open.includes(id));
    if (added.length === 0 && threads.length === this.open.length) return;
    await this.services.socket.request({ type: "open", threads });
    this.open = threads;
    for (const thread of added) thread.refresh();
  }
};

// src/stores/watch-list.ts
var GAP_MS4 = 100;
var loading2 = (user) => ({ user, state: "unknown", loading: true });
var WatchList = class {
  constructor(socket) {
    this.socket = socket;
    this.stores = new WeakCache((user) => this.create(user));
    this.wanted = /* @__PURE__ */ new Map();
    /** Those whom the node may be watching. They stay current, as it sends nothing new for a user who stays listed. */
    this.listed = /* @__PURE__ */ new Map();
    /** A node does not say what its limit is, so it lies between the longest list taken and the shortest refused. */
    this.longestTaken = 0;
    this.task = new SyncTask(socket, () => this.send(), void 0, GAP_MS4);
  }
  get(user) {
    return this.stores.get(user);
  }
  onWelcome() {
    if (this.wanted.size + this.listed.size > 0) this.task.restart();
  }
  onPush(users) {
    for (const presence of users) {
      const store = this.listed.get(presence.user);
      if (store && JSON.stringify(store.getSnapshot()) !== JSON.stringify(presence)) store.set(presence);
    }
  }
  stop() {
    this.task.stop();
  }
  create(user) {
    const error = idError("user", user);
    if (error) return new ValueStore({ user, state: "unknown", error });
    const store = new ValueStore(loading2(user), (active) => {
      if (active) this.wanted.set(user, store);
      else this.wanted.delete(user);
      this.task.request();
    });
    return store;
  }
  async send() {
    const all = Array.from(this.wanted);
    const refused = this.shortestRefused;
    const overflows = refused !== void 0 && all.length >= refused.length;
    const sent = new Map(overflows ? all.slice(0, Math.floor((this.longestTaken + refused.length) / 2)) : all);
    for (const [user, store] of sent) this.listed.set(user, store);
    try {
      await this.socket.request({ type: "watch", users: Array.from(sent.keys()) });
    } catch (failure) {
      const error = toMusterError(failure);
      if (error.code !== "limit_exceeded" && error.code !== "too_large") throw error;
      this.shortestRefused = { length: sent.size, error };
      if (this.longestTaken >= sent.size) this.longestTaken = 0;
      this.task.request();
      return;
    }
    this.longestTaken = Math.max(this.longestTaken, sent.size);
    for (const [user, store] of this.listed) {
      if (sent.has(user)) continue;
      this.listed.delete(user);
      store.set(loading2(user));
    }
    if (!overflows) return;
    if (this.longestTaken + 1 < refused.length) this.task.request();
    else for (const [user, store] of all.slice(sent.size)) store.set({ user, state: "unknown", error: refused.error });
  }
};

// src/muster-client.ts
var MusterClient = class {
  constructor(options) {
    this.options = options;
    this.away = false;
    this.visible = true;
    const WebSocket = options.WebSocket ?? globalThis.WebSocket;
    if (!WebSocket) {
      throw new MusterError("bad_input", 'There is no WebSocket here. Pass one as WebSocket, such as that of "ws".');
    }
    const urls = socketUrls(options.nodes);
    const tokens = new TokenCache(options.token);
    const apis = options.nodes.map(({ api: api2 }) => api2);
    this.http = new HttpTransport(apis, tokens, options.fetch);
    const api = this.api = new MusterApi(this.http);
    const device = new Device(options.device);
    const socket = this.socket = new ReconnectingSocket({
      urls,
      tokens,
      device,
      WebSocket,
      // The state is in the hello, so that a device that is away never shows as online.
      hello: () => ({ client: options.client, state: this.told = this.state }),
      onFrame: options.onFrame,
      onWelcome: (node) => this.onWelcome(node),
      onPush: (push) => this.onPush(push),
      onNewToken: () => {
        this.rooms.onNewToken();
        this.followList.onNewToken();
      }
    });
    const outbox = this.outbox = new Outbox(socket);
    this.connection = socket.state;
    this.watchList = new WatchList(socket);
    this.followList = new FollowList(socket);
    this.rooms = new Rooms(socket);
    this.inbox = this.inboxStore = new InboxStore(socket, api);
    this.threads = new Threads({ socket, api, outbox, onRead: (thread, seq) => this.inboxStore.onRead(thread, seq) });
    this.location = new LocationSharing(socket);
    this.sharing = this.location.sharing;
    this.nearby = this.location.nearby;
    this.feed = options.onMessage && new MessageFeed(socket, api, options.onMessage, options.resume);
    this.awayTask = new SyncTask(socket, () => this.tellState());
    const leavePage = followPage(this, device);
    socket.state.subscribe(({ status }) => {
      if (status !== "connected") this.rooms.onDisconnected();
      if (status !== "closed") return;
      leavePage();
      for (const part of [
        this.watchList,
        this.followList,
        this.threads,
        this.inboxStore,
        this.location,
        this.feed,
        this.awayTask
      ]) {
        part?.stop();
      }
    });
  }
  /** A user's presence. The user is watched for as long as the store has a subscriber. */
  presence(user) {
    return this.watchList.get(user);
  }
  /** Where a rider is. They are followed for as long as the store has a subscriber, and the token lists them. */
  follow(rider) {
    return this.followList.get(rider);
  }
  /** Who is in a room, and their states. You are in it for as long as the store has a subscriber. */
  room(name) {
    return this.rooms.get(name);
  }
  /** A thread's messages. They are loaded and kept current for as long as the store has a subscriber. */
  thread(id) {
    return this.threads.get(id);
  }
  /** Resolves with the user's id once the client is connected, and rejects if it closes first. */
  async ready() {
    await this.socket.whenConnected();
    return this.socket.user;
  }
  /**
   * Sends a message once, however many connections that takes, and returns its number.
   *
   * @param clientId your own id for the message, which makes it safe to repeat after a failure or a restart
   */
  send(thread, text, clientId = randomId()) {
    return this.outbox.send(thread, text, clientId);
  }
  /** Turns location sharing on for all of the user's devices. It rejects if the node has not confirmed that. */
  share(rules = {}) {
    return this.location.share(rules);
  }
  /** Turns location sharing off for all of the user's devices, and forgets the position. */
  stopSharing() {
    return this.location.stopSharing();
  }
  /** Says where the device is until the next call. The client reports that as often as the node advises. */
  locate(position) {
    this.location.locate(position);
  }
  /** Shows the device as away even while it is visible. */
  setAway(away) {
    this.away = away;
    this.awayTask.request();
  }
  /** Says whether the app is in the foreground. A browser page does this by itself. */
  setVisible(visible) {
    if (visible && !this.visible) this.checkConnection();
    this.visible = visible;
    this.awayTask.request();
  }
  /** Reconnects now, or checks that the connection still works. A browser page does this when its network changes. */
  checkConnection() {
    this.socket.check();
  }
  /** Gets a fresh token now, such as one that lists another room, and gives it to the node. */
  renewToken() {
    return this.socket.renewToken();
  }
  /** Closes cleanly, so that the device is offline at once. Calls that are waiting reject with `closed`. */
  close() {
    this.socket.close();
  }
  get state() {
    return this.away || !this.visible && this.options.awayWhenHidden !== false ? "away" : "online";
  }
  async tellState() {
    const { state } = this;
    if (state === this.told) return;
    this.told = void 0;
    await this.socket.request({ type: "heartbeat", state });
    this.told = state;
  }
  onWelcome(node) {
    this.http.prefer(node);
    this.awayTask.restart();
    for (const part of [
      this.watchList,
      this.followList,
      this.location,
      this.rooms,
      this.threads,
      this.inboxStore,
      this.feed
    ]) {
      part?.onWelcome();
    }
  }
  onPush(push) {
    switch (push.type) {
      case "presence":
        this.watchList.onPush(push.users);
        break;
      case "nearby":
        this.location.onPush(push.friends, push.gone);
        break;
      case "rider": {
        const { rider, online, latitude, longitude, lastPingAt, positionAt, accuracy, ended } = push;
        this.followList.onPush({ rider, online, latitude, longitude, lastPingAt, positionAt, accuracy, ended });
        break;
      }
      case "room":
        this.rooms.onPush(push);
        break;
      case "message": {
        const { thread, seq, from, text, at } = push;
        const message = { thread, seq, from, text, at };
        for (const part of [this.threads, this.inboxStore, this.feed]) part?.onMessage(message);
        break;
      }
      case "thread":
        for (const part of [this.threads, this.rooms, this.feed]) part?.onThreadChange(push);
        this.inboxStore.refresh();
        break;
    }
  }
};
function socketUrls(nodes) {
  if (!(nodes instanceof Array) || nodes.length === 0) {
    throw new MusterError("bad_input", "nodes must list at least one {socket, api}.");
  }
  return nodes.map(({ socket }) => {
    if (!/^wss?:\/\/[^/]/.test(socket)) throw new MusterError("bad_input", `${socket} is not a ws or wss address.`);
    return socket;
  });
}

// example/commands.js
var API = import.meta.url.replace(/\/(try\/)?try\.js([?#].*)?$/, "");
var quoted = (word) => /^[\w@:/.%-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
var tokenCommand = (user) => `muster token --user ${quoted(user)} --rooms lobby`;
function befriendCommand(user, other) {
  const url = `${API}/v1/users/${encodeURIComponent(user)}/friends/${encodeURIComponent(other)}`;
  return `curl -X PUT -H "Authorization: Bearer $(muster token --role service)" ${quoted(url)}`;
}

// example/dom.js
var byId = (id) => (
  /** @type {HTMLElement} */
  document.getElementById(id)
);
var inputById = (id) => (
  /** @type {HTMLInputElement} */
  byId(id)
);
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}
function button(className, onClick, ...children) {
  return Object.assign(element("button", className, ...children), { type: "button", onclick: onClick });
}
function avatar(name) {
  const letters = Array.from(name);
  const made = element("span", "avatar", letters[0]?.toUpperCase() ?? "");
  const hue = letters.reduce((sum, letter) => (sum * 7 + (letter.codePointAt(0) ?? 0) * 101) % 360, 0);
  made.style.setProperty("--hue", String(hue));
  made.ariaHidden = "true";
  return made;
}
function shortTime(time) {
  const date = new Date(time);
  const today = date.toDateString() === (/* @__PURE__ */ new Date()).toDateString();
  return date.toLocaleString([], { dateStyle: today ? void 0 : "short", timeStyle: "short" });
}
function follow(store, draw) {
  const stop = store.subscribe(draw);
  draw(store.getSnapshot());
  return stop;
}
function attempt(problemId, step) {
  byId(problemId).textContent = "";
  new Promise((resolve) => resolve(step())).catch((failure) => {
    byId(problemId).textContent = failure.message;
  });
}
function onSubmit(formId, problemId, step) {
  const form = byId(formId);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    attempt(problemId, async () => {
      try {
        await step();
      } finally {
        form.ariaBusy = "false";
      }
    });
  });
}
function keyedList(list, keyOf2, create) {
  const rows = /* @__PURE__ */ new Map();
  return (items) => {
    const keys = new Set(items.map(keyOf2));
    for (const [key, { row, stop }] of rows) {
      if (keys.has(key)) continue;
      stop?.();
      row.remove();
      rows.delete(key);
    }
    items.forEach((item, index) => {
      const entry = rows.get(keyOf2(item)) ?? create(item);
      rows.set(keyOf2(item), entry);
      entry.update?.(item);
      if (list.children[index] !== entry.row) list.insertBefore(entry.row, list.children[index] ?? null);
    });
  };
}
function showView(view) {
  document.body.dataset.view = view;
  for (const tab of byId("tabs").querySelectorAll("button")) tab.ariaPressed = String(tab.value === view);
}

// example/dot.js
function showDot(dot, presence) {
  const draw = () => dot.dataset.state = dot.title = presence.getSnapshot().state;
  draw();
  return presence.subscribe(draw);
}

// example/saved.js
var KEY2 = "muster.try";
var saved = {};
try {
  Object.assign(saved, JSON.parse(sessionStorage.getItem(KEY2) ?? "{}"));
} catch {
}
function save(change) {
  saved = { ...saved, ...change };
  try {
    sessionStorage.setItem(KEY2, JSON.stringify(saved));
  } catch {
  }
}

// example/people.js
function startPeople(muster2, me, open) {
  let friends = [];
  const everybody = () => {
    const partners = muster2.inbox.getSnapshot().threads.flatMap((entry) => entry.with ?? []);
    return [.../* @__PURE__ */ new Set([...friends, ...partners, ...saved.added ?? []])].filter((user) => user !== me).sort();
  };
  const showPeople = keyedList(byId("people"), String, (user) => personRow(muster2, user, open));
  const showGroups = keyedList(
    byId("groups"),
    (entry) => `${entry.thread} ${entry.title}`,
    (entry) => groupRow(entry, open)
  );
  function draw() {
    const { threads, hasMore, error } = muster2.inbox.getSnapshot();
    showPeople(everybody());
    showGroups(threads.filter((entry) => entry.with === void 0));
    byId("no-people").hidden = everybody().length > 0;
    byId("more-threads").hidden = !hasMore;
    byId("inbox-problem").textContent = error?.message ?? "";
  }
  function readFriends() {
    if (muster2.connection.getSnapshot().status !== "connected") return;
    attempt("friends-problem", async () => {
      friends = await muster2.api.friends(me);
      draw();
    });
  }
  follow(muster2.inbox, draw);
  follow(muster2.connection, readFriends);
  window.addEventListener("focus", readFriends);
  byId("more-threads").onclick = muster2.inbox.loadMore;
  byId("first-friend-command").textContent = befriendCommand(me, me === "bo" ? "ada" : "bo");
  onSubmit("add-person", "people-problem", () => {
    const user = inputById("person").value.trim();
    const { error } = muster2.presence(user).getSnapshot();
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
    const { thread } = await muster2.api.createGroup(title, [me, ...everybody()]);
    if (input.value.trim() === title) input.value = "";
    muster2.inbox.refresh();
    open({ title, thread });
  });
}
function describe({ state, status, lastSeen, loading: loading3, error }) {
  if (error || loading3) return error?.message ?? "\u2026";
  if (state === "unknown") return "not a friend yet";
  const when = lastSeen && shortTime(lastSeen);
  return [state === "offline" && when ? `last seen ${when}` : state, status].filter(Boolean).join(" \xB7 ");
}
function personRow(muster2, user, open) {
  const [dot, detail, badge] = [element("i", "dot"), element("small", ""), element("b", "badge")];
  const presence = muster2.presence(user);
  const stops = [showDot(dot, presence), follow(presence, (now) => detail.textContent = describe(now))];
  const face = element("span", "face", avatar(user), dot);
  const words = element("span", "words", element("strong", "", user), detail);
  const choice = button("row", () => open({ title: user, user }), face, words, badge);
  choice.dataset.key = `user ${user}`;
  choice.ariaCurrent = String(saved.open?.user === user);
  return {
    row: element("li", "", choice),
    update() {
      const unread = muster2.inbox.getSnapshot().threads.find((entry) => entry.with === user)?.unread;
      badge.textContent = unread ? String(unread) : "";
    },
    stop: () => stops.forEach((stop) => stop())
  };
}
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
    }
  };
}

// example/typing.js
function reportTyping(input, room) {
  let pause = 0;
  const report = () => {
    room.setState({ typing: input.value !== "" });
    window.clearTimeout(pause);
    pause = window.setTimeout(() => room.setState({ typing: false }), 4e3);
  };
  input.addEventListener("input", report);
  return () => input.removeEventListener("input", report);
}
function showTyping(label, room, me) {
  const draw = () => {
    const typing = room.getSnapshot().members.filter(({ user, state }) => state.typing && user !== me);
    const names = typing.map(({ user }) => user).join(", ");
    label.textContent = names && `${names} ${typing.length === 1 ? "is" : "are"} typing\u2026`;
  };
  draw();
  return room.subscribe(draw);
}

// example/chat.js
var keyOf = ({ user, thread }) => user === void 0 ? `thread ${thread}` : `user ${user}`;
function startChat(muster2, me) {
  const input = inputById("text");
  const threads = /* @__PURE__ */ new Map();
  let current;
  let shown;
  let stops = [];
  function open(conversation) {
    const { title, user } = conversation;
    const key = keyOf(conversation);
    stops.forEach((stop) => stop());
    [current, shown, stops] = [conversation, void 0, []];
    save({ open: conversation });
    showView("chat");
    for (const row of document.querySelectorAll("[data-key]")) {
      row.ariaCurrent = String(row.getAttribute("data-key") === key);
    }
    byId("no-chat").hidden = byId("stranger").hidden = byId("older").hidden = true;
    byId("conversation").hidden = false;
    byId("title").textContent = title;
    byId("subtitle").textContent = byId("typing").textContent = "";
    byId("no-messages").textContent = "Loading\u2026";
    inputById("send").disabled = true;
    input.value = saved.drafts?.[key] ?? "";
    input.placeholder = `Message ${title}`;
    if (user !== void 0) stops.push(showPartner(muster2, me, user));
    attempt("chat-problem", async () => {
      await muster2.ready();
      const id = conversation.thread ?? threads.get(key)?.id ?? (await muster2.api.directThread(me, user ?? me)).thread;
      if (current !== conversation || shown) return;
      const room = muster2.room(`thread:${id}`);
      shown = muster2.thread(id);
      threads.set(key, { id, thread: shown });
      stops.push(showMessages(shown, me), showTyping(byId("typing"), room, me), reportTyping(input, room));
      inputById("send").disabled = false;
      if (user !== void 0) return;
      const { members } = await muster2.api.thread(id);
      if (current === conversation) byId("subtitle").textContent = members.join(", ");
    });
  }
  input.addEventListener(
    "input",
    () => current && save({ drafts: { ...saved.drafts, [keyOf(current)]: input.value } })
  );
  byId("compose").addEventListener("submit", (event) => {
    event.preventDefault();
    const text = input.value.trim();
    if (!shown || text === "") return;
    input.value = "";
    input.dispatchEvent(new Event("input"));
    input.focus();
    shown.send(text);
    byId("scroller").scrollTop = 0;
  });
  muster2.connection.subscribe(({ status }) => status === "connected" && current && !shown && open(current));
  if (saved.open) open(saved.open);
  return open;
}
function showPartner(muster2, me, user) {
  byId("befriend-command").textContent = befriendCommand(me, user);
  return follow(muster2.presence(user), (presence) => {
    byId("subtitle").textContent = describe(presence);
    byId("stranger").hidden = presence.state !== "unknown" || presence.loading === true;
  });
}
function showMessages(thread, me) {
  const showStored = keyedList(
    byId("messages"),
    ({ seq, from }) => `${seq} ${from}`,
    (message) => ({ row: storedRow(message, me) })
  );
  const showPending = keyedList(
    byId("pending"),
    ({ clientId, error }) => `${clientId} ${error?.code}`,
    (message) => ({ row: pendingRow(message, thread) })
  );
  const markReadIfSeen = () => !document.hidden && byId("chat").offsetWidth > 0 && thread.markRead();
  const resizes = new ResizeObserver(markReadIfSeen);
  resizes.observe(byId("chat"));
  document.addEventListener("visibilitychange", markReadIfSeen);
  byId("older").onclick = () => attempt("chat-problem", thread.loadOlder);
  const stop = follow(thread, ({ loading: loading3, messages, pending, hasOlder, error }) => {
    showStored(messages);
    showPending(pending);
    byId("older").hidden = !hasOlder;
    byId("chat-problem").textContent = error?.message ?? "";
    const empty = messages.length + pending.length === 0 && !error;
    byId("no-messages").textContent = !empty ? "" : loading3 ? "Loading\u2026" : "No messages yet. Say hello.";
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
function storedRow({ from, text, at }, me) {
  if (from === void 0) return element("li", "message deleted", "Message deleted");
  const time = shortTime(at);
  const body = element(
    "div",
    "",
    element("p", "", text),
    element("small", "", from === me ? time : `${from} \xB7 ${time}`)
  );
  return from === me ? element("li", "message mine", body) : element("li", "message", avatar(from), body);
}
function pendingRow({ clientId, text, error }, thread) {
  const note = error ? element(
    "small",
    "problem",
    `Not sent. ${error.message} `,
    button("link", () => thread.retry(clientId), "Retry"),
    " ",
    button("link", () => thread.discard(clientId), "Discard")
  ) : element("small", "", "Sending\u2026");
  return element("li", "message mine unsent", element("div", "", element("p", "", text), note));
}

// example/lobby.js
function startLobby(muster2, me, open) {
  const lobby = muster2.room("lobby");
  const doing = inputById("doing");
  doing.onchange = () => lobby.setState({ doing: doing.value });
  lobby.setState({ doing: doing.value });
  byId("lobby-command").textContent = tokenCommand(me);
  const showMembers = keyedList(
    byId("lobby"),
    ({ user }) => user,
    ({ user }) => {
      const detail = element("small", "");
      const words = element("span", "words", element("strong", "", user === me ? `${user} (you)` : user), detail);
      const choice = user === me ? element("div", "row", avatar(user), words) : button("row", () => open({ title: user, user }), avatar(user), words);
      return {
        row: element("li", "", choice),
        // Another client wrote this state, so it may hold anything.
        update: ({ state }) => detail.textContent = typeof state.doing === "string" ? state.doing : ""
      };
    }
  );
  follow(lobby, ({ status, members, count, error }) => {
    const forbidden = status === "removed" || error?.code === "forbidden";
    showMembers([...members].sort((a, b) => a.user.localeCompare(b.user)));
    byId("lobby-count").textContent = count > 0 ? `${count} here` : "";
    byId("no-lobby").hidden = !forbidden;
    byId("lobby-problem").textContent = forbidden ? "" : error?.message ?? "";
    doing.hidden = forbidden;
  });
}

// example/nearby.js
var HOUR_SECONDS = 3600;
var distance = (meters) => meters < 1e3 ? `${Math.round(meters)} m` : `${(meters / 1e3).toFixed(1)} km`;
function startNearby(muster2) {
  const [latitude, longitude] = [inputById("latitude"), inputById("longitude")];
  function fillIn(position) {
    latitude.value = String(position.latitude);
    longitude.value = String(position.longitude);
  }
  onSubmit("move", "nearby-problem", async () => {
    const position = { latitude: latitude.valueAsNumber, longitude: longitude.valueAsNumber };
    let until = muster2.sharing.getSnapshot().enabled ? saved.place?.until : void 0;
    if (until === void 0) {
      until = Date.now() + HOUR_SECONDS * 1e3;
      await muster2.share({ precision: "exact", forSeconds: HOUR_SECONDS });
    }
    muster2.locate(position);
    save({ place: { ...position, until } });
    draw();
  });
  byId("stop-sharing").onclick = () => attempt("nearby-problem", () => muster2.stopSharing());
  byId("find-me").onclick = () => attempt("nearby-problem", async () => {
    const { coords } = await new Promise(
      (resolve, reject) => navigator.geolocation.getCurrentPosition(resolve, reject, { timeout: 15e3 })
    );
    fillIn(coords);
  });
  const showFriends = keyedList(
    byId("nearby"),
    ({ user }) => user,
    ({ user }) => {
      const detail = element("small", "");
      return {
        row: element("li", "row", avatar(user), element("span", "words", element("strong", "", user), detail)),
        update: ({ meters, precision }) => detail.textContent = `${precision === "coarse" ? "about " : ""}${distance(meters)} away`
      };
    }
  );
  function draw() {
    const { enabled, error } = muster2.sharing.getSnapshot();
    const friends = muster2.nearby.getSnapshot();
    const place = enabled ? saved.place : void 0;
    showFriends(friends);
    byId("sharing").textContent = place ? `until ${shortTime(place.until)}` : "";
    byId("share").textContent = place ? "Move" : "Share for an hour";
    byId("radar").hidden = !place;
    byId("stop-sharing").hidden = !place && friends.length === 0;
    byId("no-nearby").hidden = friends.length > 0;
    byId("no-nearby").textContent = place ? "No friend is sharing a position near you." : "Share a position to see the friends who share theirs.";
    byId("sharing-problem").textContent = error?.message ?? "";
    if (place) drawRadar(place, friends);
  }
  if (saved.place && saved.place.until > Date.now()) {
    fillIn(saved.place);
    muster2.locate(saved.place);
  }
  muster2.sharing.subscribe(({ enabled }) => enabled || save({ place: void 0 }));
  muster2.sharing.subscribe(draw);
  follow(muster2.nearby, draw);
}
function drawRadar(me, friends) {
  const reach = Math.max(100, ...friends.map(({ meters }) => meters));
  const marks = friends.map(({ user, latitude, longitude, meters }) => {
    const degreesEast = (longitude - me.longitude + 540) % 360 - 180;
    const bearing = Math.atan2(degreesEast * Math.cos(me.latitude * Math.PI / 180), latitude - me.latitude);
    const mark = Object.assign(avatar(user), { title: user });
    mark.style.left = `${50 + 42 * Math.sin(bearing) * meters / reach}%`;
    mark.style.top = `${50 - 42 * Math.cos(bearing) * meters / reach}%`;
    return mark;
  });
  byId("radar").replaceChildren(...marks);
}

// example/profile.js
function startProfile(muster2, me) {
  const status = inputById("status-text");
  const away = inputById("away");
  byId("me").textContent = me;
  byId("my-avatar").replaceChildren(avatar(me));
  away.checked = false;
  away.onchange = () => muster2.setAway(away.checked);
  onSubmit("set-status", "profile-problem", () => muster2.api.changeProfile(me, { status: status.value.trim() }));
  attempt("profile-problem", async () => {
    const profile = await muster2.api.profile(me);
    status.value ||= profile.status ?? "";
  });
}

// example/main.js
var KEPT_FRAMES = 200;
var muster;
function signIn(token, socket) {
  muster?.close();
  const client = new MusterClient({ nodes: [{ socket, api: API }], token, client: "try", onFrame: logFrame });
  muster = client;
  let started = false;
  follow(client.connection, (connection) => {
    if (connection.user !== void 0 && !started) {
      started = true;
      if (saved.user !== connection.user) save({ added: [], drafts: {}, open: void 0, place: void 0 });
      save({ token, socket, user: connection.user });
      start(client, connection.user);
    }
    if (connection.error?.code === "unauthorized") save({ token: void 0 });
    showConnection(connection);
  });
}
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
function showConnection(connection) {
  const { status, node, user } = connection;
  document.body.dataset.status = status;
  byId("status").textContent = node ? `Connected to ${node}` : status === "closed" ? "Disconnected" : "Reconnecting\u2026";
  byId(user === void 0 ? "sign-in-problem" : "banner-text").replaceChildren(...advice(connection));
  byId("banner").hidden = status === "connected";
  byId("retry").textContent = status === "closed" ? "Sign in again" : "Try now";
}
function advice({ status, error, user, closeCode }) {
  if (!error) return status === "connecting" ? ["Connecting\u2026"] : [];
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
function logFrame(direction, frame) {
  byId("frames").prepend(element("li", "", `${direction === "sent" ? "\u2192" : "\u2190"} ${JSON.stringify(frame)}`));
  byId("frames").children[KEPT_FRAMES]?.remove();
}
function signOut() {
  save({ token: void 0 });
  location.reload();
}
byId("token-command").textContent = tokenCommand("ada");
byId("friends-command").textContent = befriendCommand("ada", "bo");
inputById("socket").value = saved.socket ?? `${location.protocol.replace("http", "ws")}//${location.hostname}:${document.body.dataset.port}/v1/socket`;
onSubmit("connect", "sign-in-problem", () => signIn(inputById("token").value.trim(), inputById("socket").value.trim()));
byId("sign-out").onclick = () => {
  save({ place: void 0 });
  signOut();
};
byId("retry").onclick = () => document.body.dataset.status === "closed" ? signOut() : muster?.checkConnection();
for (const tab of byId("tabs").querySelectorAll("button")) tab.onclick = () => showView(tab.value);
if (saved.token && saved.socket) signIn(saved.token, saved.socket);
