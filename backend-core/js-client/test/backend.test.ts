import assert from "node:assert/strict";
import { createHmac, randomBytes } from "node:crypto";
import { describe, it } from "node:test";
import { type Fetch, MusterApi, type MusterEvent, PresenceTracker, verifyWebhook } from "muster-client";
import { connect, shared, unique } from "./support/clients.js";
import { sign } from "./support/node.js";

// The guide's test has real nodes post their events. These give the tracker the orders that a node only rarely does.
const FAR_FUTURE = 2 ** 52;

function presence(user: string, state: "online" | "offline", revision: number): MusterEvent {
  return { type: "presence", id: `${user} ${revision}`, at: "", user, state, revision };
}

function track(users: string[], send: Fetch = fetch) {
  const changes: string[] = [];
  const api = new MusterApi({ url: shared.api, token: sign({ sub: "test", role: "service" }), fetch: send });
  const tracker = new PresenceTracker(api, (user, state) => users.includes(user) && changes.push(`${user} ${state}`));
  return { tracker, changes };
}

describe("PresenceTracker", { concurrency: true }, () => {
  it("reports each change once, though events repeat and arrive out of order", async () => {
    const { tracker, changes } = track(["ada"]);

    await tracker.apply([presence("ada", "online", 1), presence("ada", "offline", 3)]);
    await tracker.apply([presence("ada", "online", 2), presence("ada", "offline", 3)]);

    assert.deepEqual([changes, tracker.online()], [["ada online", "ada offline"], []]);
  });

  it("reports somebody who went offline while the backend was stopped", async () => {
    const { tracker, changes } = track(["ada"]);

    await tracker.apply([presence("ada", "offline", 3), presence("ada", "offline", 3), presence("ada", "online", 2)]);

    assert.deepEqual(changes, ["ada offline"]);
  });

  it("corrects itself on a resync, but keeps what an event said during the listing", async (t) => {
    const [gone, missed, rolledBack, leaving] = [unique("ada"), unique("bo"), unique("cy"), unique("di")];
    await Promise.all([missed, rolledBack, leaving].map((user) => connect(t, user).ready()));
    const { tracker } = track([], async (url, init) => {
      await tracker.apply([presence(leaving, "offline", FAR_FUTURE)]);
      return fetch(url, init);
    });
    await tracker.apply([
      presence(gone, "online", 5),
      presence(rolledBack, "offline", FAR_FUTURE),
      presence(leaving, "online", 5),
    ]);

    await tracker.apply([{ type: "resync", id: "1", at: "" }]);
    await tracker.apply([presence(gone, "online", 5)]);

    assert.deepEqual(
      [gone, missed, rolledBack, leaving].map((user) => tracker.state(user)),
      ["offline", "online", "online", "offline"],
    );
  });

  it("reads every page, tries one again after a 503, and starts again after a 409", async (t) => {
    const users = [unique("ada"), unique("bo"), unique("cy")];
    await Promise.all(users.map((user) => connect(t, user).ready()));
    const faults = [
      { status: 503, code: "unavailable" },
      { status: 409, code: "conflict" },
    ];
    let starts = 0;
    const { tracker } = track([], async (url, init) => {
      const isFirstPage = !url.includes("cursor=");
      const fault = isFirstPage ? undefined : faults.shift();
      starts += isFirstPage ? 1 : 0;
      return fault ? Response.json(fault, fault) : fetch(`${url}${url.includes("?") ? "&" : "?"}limit=2`, init);
    });

    await tracker.resync();

    assert.deepEqual([users.map((user) => tracker.state(user)), starts], [["online", "online", "online"], 2]);
  });

  it("rejects when it cannot list, and marks nobody offline", async () => {
    const tracker = new PresenceTracker(
      new MusterApi({ url: shared.api, token: sign({ sub: "ada" }) }),
      () => undefined,
    );

    await assert.rejects(tracker.apply([presence("bo", "online", 1), { type: "resync", id: "1", at: "" }]), {
      code: "forbidden",
    });
    assert.deepEqual(tracker.online(), ["bo"]);
  });
});

it("verifyWebhook accepts only a recent request that is signed with the secret", async () => {
  const key = randomBytes(32);
  const secret = `whsec_${key.toString("base64")}`;
  const headers = (age: number) => {
    const time = `${Math.floor(Date.now() / 1000) - age}`;
    const signature = createHmac("sha256", key).update(`1.${time}.{"é":1}`).digest("base64");
    return { "webhook-id": "1", "webhook-timestamp": time, "webhook-signature": `v1,!! v1,${signature}` };
  };

  assert.equal(await verifyWebhook(secret, headers(0), '{"é":1}'), true);
  assert.equal(await verifyWebhook(secret, new Headers(headers(0)), '{"é":1}'), true);
  assert.equal(await verifyWebhook(secret, headers(0), '{"é":2}'), false);
  assert.equal(await verifyWebhook(secret, headers(400), '{"é":1}'), false);
  assert.equal(await verifyWebhook(secret, {}, ""), false);
  await assert.rejects(verifyWebhook("", headers(0), ""), { code: "bad_input" });
});
