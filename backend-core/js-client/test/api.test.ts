import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { describe, it } from "node:test";
import { promisify } from "node:util";
import { MusterApi } from "muster-client";
import { LISBON, NORTH_111_M, connect, service, shared, twoFriends, unique, userToken } from "./support/clients.js";
import { Link } from "./support/link.js";
import { becomes } from "./support/wait.js";

describe("the HTTP API", { concurrency: true }, () => {
  it("manages friends, blocks and profiles, whatever the ids hold", async () => {
    const api = service();
    const [ada, bo] = [unique("a/b?c#d %2F"), unique("Bö 🙂")];

    await api.befriend(ada, bo);
    assert.deepEqual(await api.friends(ada), [bo]);
    await api.changeProfile(bo, { name: "Bo" });
    assert.equal((await api.profile(bo)).name, "Bo");
    assert.deepEqual(await api.profiles([bo]), [{ user: bo, name: "Bo" }]);
    assert.equal((await api.presence([bo], { partial: true }))[0]?.state, "offline");
    await api.block(ada, bo);
    assert.deepEqual(await api.blocks(ada), [bo]);
    await api.unblock(ada, bo);
    await api.unfriend(ada, bo);
    assert.deepEqual([await api.blocks(ada), await api.friends(ada)], [[], []]);
  });

  it("manages groups and their messages", async () => {
    const [ada, bo] = await twoFriends();
    const api = new MusterApi({ url: shared.api, token: userToken(ada) });
    const { thread } = await api.createGroup("Team", [ada]);

    await api.addMember(thread, bo);
    await api.changeThread(thread, { title: "Crew" });
    assert.deepEqual((await api.thread(thread)).members.toSorted(), [ada, bo]);
    assert.deepEqual([await api.send(thread, "a", "1"), await api.send(thread, "a", "1")], [1, 1]);
    await api.send(thread, "b", "2");
    await api.deleteMessage(thread, 1);
    await api.mute(thread, ada, true);

    assert.deepEqual(
      (await api.messages(thread)).map(({ from, text }) => [from, text]),
      [
        [undefined, ""],
        [ada, "b"],
      ],
    );
    assert.deepEqual(
      (await api.inbox(ada)).threads.map(({ title, muted }) => [title, muted]),
      [["Crew", true]],
    );
  });

  it("shares and reads positions", async (t) => {
    const api = service();
    const [ada, bo] = await twoFriends();
    await Promise.all([
      connect(t, ada).ready(),
      connect(t, bo).ready(),
      api.share(ada),
      api.share(bo, { precision: "exact" }),
    ]);

    await becomes(async () => {
      assert.ok((await api.locate(ada, LISBON)) > 0);
      await api.locate(bo, NORTH_111_M);
      return (await api.nearby(ada)).map(({ user, meters }) => [user, meters]);
    }, [[bo, 111]]);
    await api.deleteHistory(ada);
    assert.deepEqual((await api.history(ada, { from: "2020-01-01T00:00:00+01:00" })).points, []);
  });

  it("pings and finds riders", async () => {
    const api = service();
    const rider = unique("cy");

    assert.equal((await api.ping(rider, { status: "online", ...LISBON })).accepted, true);
    assert.equal((await api.rider(rider)).online, true);
    await becomes(
      async () => (await api.nearestRiders(NORTH_111_M, { radius: 200 })).map(({ rider }) => rider),
      [rider],
    );
    assert.equal((await api.activeTime(rider)).days.length, 1);
  });

  it("keeps zones and tags, and finds only the free riders who match", async () => {
    const api = service();
    const [zone, van, bike, tag] = [unique("zone/"), unique("van"), unique("bike"), unique("cold")];
    const shape = {
      type: "Polygon",
      coordinates: [
        [
          [20, 50],
          [21, 50],
          [21, 51],
          [20, 51],
          [20, 50],
        ],
      ],
    };
    const here = { latitude: 50.5, longitude: 20.5 };
    const nearest = async () => (await api.nearestRiders(here, { tags: [tag], zone })).map(({ rider }) => rider);
    await api.putZone(zone, shape);
    await api.setTags(van, [tag]);
    for (const rider of [van, bike])
      await api.ping(rider, { status: "online", ...here, timestamp: new Date(Date.now() - 5000).toISOString() });

    await becomes(nearest, [van]);
    await api.ping(van, { status: "busy" });

    assert.deepEqual(await nearest(), []);
    assert.deepEqual(
      (await api.ridersInZone(zone)).map(({ status }) => status),
      ["online", "busy"],
    );
    assert.equal((await api.shifts(van)).at(-1)?.endedBy, "open");
    assert.deepEqual(await api.zone(zone), shape);
    await api.deleteZone(zone);
    assert.ok(!(await api.zones()).includes(zone));
  });

  it("goes on to the next node, except with a request that could act twice", async (t) => {
    const dead = await Link.to(t, shared);
    dead.cut();
    const user = unique("ada");
    const options = { url: [dead.address.api, shared.api], token: userToken(user) };

    assert.deepEqual(await new MusterApi(options).friends(user), []);
    await assert.rejects(new MusterApi(options).createGroup("Team", [user]), {
      code: "unavailable",
      message: /Cannot reach/,
    });
  });

  it("repeats a request once with a fresh token", async () => {
    const tokens = ["withdrawn", userToken("ada")];

    assert.deepEqual(await new MusterApi({ url: shared.api, token: () => tokens.shift() ?? "" }).blocks("ada"), []);
  });

  it("rejects with the code and the cause", async () => {
    const api = new MusterApi({ url: shared.api, token: userToken("ada") });
    const wrongPort = new MusterApi({ url: new URL(shared.socket).origin.replace("ws", "http"), token: "a" });

    await assert.rejects(api.befriend("ada", "bo"), { name: "MusterError", code: "forbidden" });
    await assert.rejects(api.friends(""), { code: "bad_input", message: /user id has 1 to 128/ });
    await assert.rejects(api.unblock("ada", ".."), { code: "bad_input", message: /in a URL/ });
    await assert.rejects(wrongPort.friends("ada"), { code: "unavailable", message: /Is this the API's port/ });
    await assert.rejects(new MusterApi({ url: shared.api, token: "a\nb" }).friends("ada"), { code: "unauthorized" });
  });

  it("has an OpenAPI document in which redocly finds no error", async () => {
    writeFileSync("build/openapi.json", await (await fetch(`${shared.api}/openapi.json`)).text());
    const env = { ...process.env, REDOCLY_TELEMETRY: "off", REDOCLY_SUPPRESS_UPDATE_NOTICE: "true" };

    const { stderr } = await promisify(execFile)(
      "node_modules/.bin/redocly",
      ["lint", "--format=summary", "build/openapi.json"],
      { env },
    );

    assert.match(stderr, /Your API description is valid/);
  });
});
