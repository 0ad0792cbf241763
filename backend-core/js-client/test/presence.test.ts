import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { connect, record, shared, twoFriends, unique } from "./support/clients.js";
import { Link } from "./support/link.js";
import { becomes } from "./support/wait.js";

describe("presence", { concurrency: true }, () => {
  it("follows a friend's state and status", async (t) => {
    const [user, friend] = await twoFriends();
    const seen = record(connect(t, user).presence(friend));
    assert.deepEqual(seen.now(), { user: friend, state: "unknown", loading: true });
    await becomes(() => seen.now().state, "offline");

    const bo = connect(t, friend);
    await becomes(() => seen.now().state, "online");
    bo.setAway(true);
    await becomes(() => seen.now().state, "away");
    await bo.api.changeProfile(friend, { status: "At lunch" });
    await becomes(() => seen.now().status, "At lunch");
    bo.close();
    await becomes(() => seen.now().state, "offline");
    assert.ok(seen.now().lastSeen);
  });

  it("watches a user only while subscribed to, with one frame for many changes", async (t) => {
    const ada = connect(t, unique("ada"));
    await ada.ready();
    ada.presence("never subscribed to");

    const [bo, cy] = [record(ada.presence("bo")), record(ada.presence("cy"))];
    await becomes(() => cy.now().loading, undefined);
    bo.stop();

    await becomes(() => ada.sent("watch").map(({ users }) => users), [["bo", "cy"], ["cy"]]);
    await becomes(() => bo.now().loading, true);
  });

  it("knows the state again after unsubscribing and subscribing at any pace", async (t) => {
    const [user, friend] = await twoFriends();
    const link = await Link.to(t, shared);
    link.delayMs = 20;
    const store = connect(t, user, { nodes: [link.address] }).presence(friend);

    // The pauses are the input: they fall before, during and after the frame that drops the user.
    for (const pause of [0, 0, 10, 50, 100, 130]) {
      const seen = record(store);
      await becomes(() => seen.now().state, "offline");
      seen.stop();
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  });

  it("reports a bad id on its own store, and watches the others", async (t) => {
    const [user, friend] = await twoFriends();
    const ada = connect(t, user);

    const bad = ["", "x".repeat(129), "a\nb", "\ud800"].map((id) => record(ada.presence(id)));
    const good = record(ada.presence(friend));

    await becomes(() => good.now().state, "offline");
    assert.deepEqual(new Set(bad.map((store) => store.now().error?.code)), new Set(["bad_input"]));
  });

  it("watches as many as the node allows, and the rest when there is room", async (t) => {
    const ada = connect(t, unique("ada"));
    const stores = Array.from({ length: 23 }, (_, index) => record(ada.presence(`user-${index}`)));
    const outcomes = () => stores.map(({ now }) => now().error?.code ?? (now().loading ? "loading" : "watched"));

    await becomes(outcomes, [...Array<string>(20).fill("watched"), ...Array<string>(3).fill("limit_exceeded")]);
    stores.splice(0, 3).forEach(({ stop }) => stop());
    await becomes(outcomes, Array<string>(20).fill("watched"));
  });

  it("says hello as away, so that a hidden device never shows as online", async (t) => {
    const [user, friend] = await twoFriends();
    const seen = record(connect(t, friend).presence(user));
    await becomes(() => seen.now().state, "offline");

    connect(t, user).setVisible(false);

    await becomes(() => seen.values.map(({ state }) => state), ["unknown", "offline", "away"]);
  });
});
