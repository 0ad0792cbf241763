import assert from "node:assert/strict";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { describe, it } from "node:test";
import { runInNewContext } from "node:vm";
import { buildSync } from "esbuild";
import type { MusterClient } from "muster-client";
import WebSocket, { WebSocketServer } from "ws";
import { connect, record, roleApi, service, shared, twoFriends, unique, userToken } from "./support/clients.js";
import { Link } from "./support/link.js";
import { becomes, eventually } from "./support/wait.js";

describe("the connection", { concurrency: true }, () => {
  it("sends heartbeats, and renews its token without reconnecting", async (t) => {
    const user = unique("ada");
    const ada = connect(t, user, { token: () => userToken(user, 6), client: "test/1" });
    assert.equal(await ada.ready(), user);

    // Seven heartbeats outlast both the lease and the first token.
    await eventually(() => assert.ok(ada.sent("heartbeat").length >= 7));
    assert.deepEqual(
      ada.sent("hello").map(({ client, token }) => [client, token]),
      [["test/1", "…"]],
    );
    assert.equal((await ada.api.presence([user]))[0]?.state, "online");
  });

  it("moves to the next node, and takes its HTTP calls along", async (t) => {
    const [first, second] = [await Link.to(t, shared), await Link.to(t, shared)];
    const ada = connect(t, unique("ada"), { nodes: [first.address, second.address] });
    const user = await ada.ready();
    const connection = record(ada.connection);

    first.cut();

    await becomes(() => connection.values.map(({ status }) => status), ["connected", "reconnecting", "connected"]);
    assert.match(connection.values[1]?.error?.message ?? "", /connection to ws:.* was lost/);
    assert.deepEqual(await ada.api.friends(user), []);
  });

  it("gives up on a node that has gone silent, without showing the user as offline", async (t) => {
    const [user, friend] = await twoFriends();
    const link = await Link.to(t, shared);
    const ada = connect(t, user, { nodes: [link.address] });
    await ada.ready();
    const seen = record(connect(t, friend).presence(user));
    await becomes(() => seen.now().state, "online");

    link.drop("answers");

    await becomes(() => [ada.sent("hello").length, ada.status()], [2, "connected"]);
    assert.ok(!seen.values.some(({ state }) => state === "offline"));
  });

  it("does not dial a node before the time that it asked for, even when the network returns", async (t) => {
    // A real node sheds a hello only under overload, which cannot be had at will.
    const dialled: number[] = [];
    const busy = new WebSocketServer({ host: "127.0.0.1", port: 0 }).on("connection", (socket) => {
      dialled.push(Date.now());
      socket.send(JSON.stringify({ type: "error", code: "unavailable", message: "Busy.", retryAfterMs: 1500 }));
      socket.close(1013, "Busy.");
    });
    t.after(() => busy.close());
    await once(busy, "listening");
    const socket = `ws://127.0.0.1:${(busy.address() as AddressInfo).port}`;
    const ada = connect(t, "ada", { nodes: [{ socket, api: shared.api }] });

    await becomes(() => ada.connection.getSnapshot().closeCode, 1013);
    ada.checkConnection();

    await eventually(() => assert.ok(dialled.length >= 2));
    assert.ok((dialled[1] ?? 0) - (dialled[0] ?? 0) >= 1490);
  });

  it("asks for another token when one is refused, and stops at the third refusal", async (t) => {
    let asked = 0;
    const user = unique("ada");
    const mended = connect(t, user, { token: () => (asked++ === 0 ? userToken(user, -600) : userToken(user)) });
    const hopeless = connect(t, user, { token: "not a token" });

    await mended.ready();
    await assert.rejects(hopeless.ready(), { code: "closed", message: /not a signed JWT/ });
    assert.equal(hopeless.connection.getSnapshot().error?.code, "unauthorized");
    assert.equal(hopeless.sent("hello").length, 3);
  });

  it("keeps trying while the token function fails, and says why", async (t) => {
    let signedIn = false;
    const ada = connect(t, "", {
      token: () => (signedIn ? userToken(unique("ada")) : Promise.reject(new Error("The backend is down."))),
    });

    await becomes(() => ada.connection.getSnapshot().error?.message, "Cannot get a token: The backend is down.");
    signedIn = true;
    await ada.ready();
  });

  it("stops when a token is for another user", async (t) => {
    const ada = connect(t, "", { token: () => userToken(unique("ada"), 3) });

    await becomes(() => ada.connection.getSnapshot().error?.code, "forbidden");
    assert.equal(ada.status(), "closed");
  });

  it("stops when a newer connection takes its named device, or an operator removes it", async (t) => {
    const user = unique("ada");
    const older = connect(t, user, { device: "phone" });
    await older.ready();
    const newer = connect(t, user, { device: "phone" });
    await newer.ready();
    await becomes(() => [older.status(), older.connection.getSnapshot().closeCode], ["closed", 4009]);

    await roleApi("operator").call("POST", `/v1/ops/users/${user}/devices/phone/disconnect?reason=test`);
    await becomes(() => [newer.status(), newer.connection.getSnapshot().closeCode], ["closed", 4003]);
  });

  it("goes offline at once when closed, and rejects what was waiting", async (t) => {
    const ada = connect(t, unique("ada"));
    const user = await ada.ready();

    const waiting = ada.send("any", "never sent");
    ada.close();

    await assert.rejects(waiting, { code: "closed" });
    await becomes(async () => (await service().presence([user]))[0]?.state, "offline");
  });

  it("names the option that is wrong", (t) => {
    assert.throws(() => connect(t, "ada", { nodes: [] }), /at least one/);
    assert.throws(() => connect(t, "ada", { nodes: [{ ...shared, socket: shared.api }] }), /not a ws or wss address/);
    assert.throws(() => connect(t, "ada", { nodes: [{ ...shared, api: "localhost" }] }), /not an http or https/);
    assert.throws(() => connect(t, "ada", { device: "" }), /device id has 1 to 128/);
    assert.throws(() => connect(t, "ada", { token: undefined }), /token must be/);
  });

  it("works with only React Native's globals: no document, storage, crypto or URL", async (t) => {
    const [user, friend] = await twoFriends();
    const bundle = buildSync({ entryPoints: ["dist/index.js"], bundle: true, globalName: "muster", write: false });
    const globals = { window: {}, setTimeout, clearTimeout, fetch, AbortController, TextEncoder, atob, WebSocket };
    const ada = runInNewContext(`${bundle.outputFiles[0]?.text}; new muster.MusterClient({ nodes: [node], token })`, {
      ...globals,
      node: shared,
      token: userToken(user),
    }) as MusterClient;
    t.after(() => ada.close());
    const seen = record(connect(t, friend).presence(user));

    assert.equal(await ada.send((await ada.api.directThread(user, friend)).thread, "Olá"), 1);
    ada.setVisible(false);
    await becomes(() => seen.now().state, "away");
    ada.setVisible(true);
    await becomes(() => seen.now().state, "online");
  });
});
