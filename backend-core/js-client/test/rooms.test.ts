import assert from "node:assert/strict";
import { describe, it } from "node:test";
import type { RoomSnapshot } from "muster-client";
import { connect, record, service, shared, unique } from "./support/clients.js";
import { Link } from "./support/link.js";
import { sign } from "./support/node.js";
import { becomes } from "./support/wait.js";

const states = ({ members }: RoomSnapshot) => Object.fromEntries(members.map(({ user, state }) => [user, state]));

describe("a room", { concurrency: true }, () => {
  it("lists its members and their states, for as long as they subscribe", async (t) => {
    const name = unique("doc:");
    const [ada, bo] = [connect(t, "ada"), connect(t, "bo")];
    const seen = record(ada.room(name));
    bo.room(name).setState({ page: 3 });
    const visit = record(bo.room(name));

    await becomes(() => states(seen.now()), { ada: {}, bo: { page: 3 } });
    assert.deepEqual([seen.now().status, seen.now().count], ["joined", 2]);
    assert.equal((await service().room(name)).count, 2);
    visit.stop();
    await becomes(() => states(seen.now()), { ada: {} });

    const again = record(bo.room(name));
    await becomes(() => states(again.now()), { ada: {}, bo: {} });
  });

  it("keeps a member whose state is refused, and takes their next one", async (t) => {
    const room = connect(t, "ada").room(unique("doc:"));
    const seen = record(room);
    await becomes(() => seen.now().status, "joined");

    room.setState({ draft: "😀".slice(0, 1) });
    await becomes(() => [seen.now().status, seen.now().error?.code], ["joined", "bad_input"]);
    room.setState({ draft: "😀" });

    await becomes(() => [states(seen.now()), seen.now().error], [{ ada: { draft: "😀" } }, undefined]);
  });

  it("merges quick changes of state, and lands the last one past the rate limit", async (t) => {
    const ada = connect(t, "ada");
    const rooms = Array.from({ length: 40 }, () => ada.room(unique("doc:")));
    const seen = rooms.map((room) => record(room));
    await becomes(() => seen.every(({ now }) => now().status === "joined"), true);

    for (let step = 1; step <= 100; step++) rooms.forEach((room) => room.setState({ step }));

    await becomes(() => seen.map(({ now }) => states(now())), Array(40).fill({ ada: { step: 100 } }));
    assert.ok(ada.sent("join").length < 400);
  });

  it("is joined again after a reconnect, with the state and the members of now", async (t) => {
    const name = unique("doc:");
    const link = await Link.to(t, shared);
    const ada = connect(t, "ada", { nodes: [link.address] });
    const [mine, bos] = [record(ada.room(name)), record(connect(t, "bo").room(name))];
    await becomes(() => mine.now().count, 2);

    link.cut();
    await becomes(() => mine.now().status, "joining");
    ada.room(name).setState({ typing: true });
    bos.stop();
    const cys = record(connect(t, "cy").room(name));
    await becomes(() => Object.keys(states(cys.now())).includes("bo") || cys.now().status, "joined");
    link.restore();

    await becomes(() => states(mine.now()), { ada: { typing: true }, cy: {} });
  });

  it("says why it cannot be joined, or why a state is refused", async (t) => {
    const ada = connect(t, "ada");
    const [secret, invalid] = [record(ada.room("secret")), record(ada.room(""))];

    await becomes(() => [secret.now().status, secret.now().error?.code], ["refused", "forbidden"]);
    assert.match(invalid.now().error?.message ?? "", /room id has 1 to 128/);
    assert.throws(() => ada.room("lobby").setState({ text: "é".repeat(600) }), { code: "limit_exceeded" });
    assert.throws(() => ada.room("lobby").setState([] as never), { code: "bad_input" });
  });

  it("follows the rooms that a fresh token lists", async (t) => {
    const name = unique("private");
    let rooms: string[] = [];
    const ada = connect(t, "ada", { token: () => sign({ sub: "ada", rooms }) });
    const room = record(ada.room(name));
    await becomes(() => room.now().status, "refused");

    for (const [listed, status] of [
      [[name], "joined"],
      [[], "removed"],
      [[name], "removed"],
    ] as const) {
      rooms = [...listed];
      await ada.renewToken();
      await becomes(() => room.now().status, status);
    }
    ada.room(name).retry();

    await becomes(() => room.now().status, "joined");
  });

  it("is left with its thread, and entered again only when the user is added back", async (t) => {
    const user = unique("ada");
    const { thread } = await service().createGroup("Team", [user, unique("bo")]);
    const ada = connect(t, user);
    const room = record(ada.room(`thread:${thread}`));
    await becomes(() => room.now().status, "joined");

    await service().removeMember(thread, user);
    await becomes(() => room.now().status, "removed");
    ada.room(`thread:${thread}`).setState({ typing: true });
    await service().addMember(thread, user);

    await becomes(() => states(room.now()), { [user]: { typing: true } });
    assert.equal(ada.sent("join").length, 2);
  });
});

it("a room gives only its count past 200 members, and lists them again when it shrinks", async (t) => {
  const name = unique("doc:");
  const seen = record(connect(t, "ada").room(name));
  const crowd = Array.from({ length: 200 }, (_, index) => record(connect(t, `fan-${index}`).room(name)));

  await becomes(seen.now, { status: "joined", members: [], count: 201, truncated: true });
  crowd.slice(1).forEach(({ stop }) => stop());
  await becomes(() => [states(seen.now()), seen.now().truncated], [{ ada: {}, "fan-0": {} }, false]);
});
