import assert from "node:assert/strict";
import { type TestContext, describe, it } from "node:test";
import { LISBON, NORTH_111_M, connect, record, service, shared, twoFriends } from "./support/clients.js";
import { Link } from "./support/link.js";
import { becomes, eventually } from "./support/wait.js";

/** Ada, on a link that can be cut, and Bo, who sees her nearby. */
async function sharingPair(t: TestContext, forSeconds?: number) {
  const [user, friend] = await twoFriends();
  const link = await Link.to(t, shared);
  const [ada, bo] = [connect(t, user, { nodes: [link.address] }), connect(t, friend)];
  const seen = record(bo.nearby);
  await bo.share({ precision: "exact" });
  bo.locate(NORTH_111_M);
  await ada.share({ precision: "exact", forSeconds });
  ada.locate(LISBON);
  await becomes(() => seen.now().map(({ user, meters }) => [user, meters]), [[user, 111]]);
  return { user, link, ada, seen };
}

describe("location sharing", { concurrency: true }, () => {
  it("sends a position again when advised, so that it outlives its first expiry", async (t) => {
    const { ada, seen } = await sharingPair(t);

    await eventually(() => assert.ok(ada.sent("location").length >= 3));

    assert.equal(seen.now().length, 1);
    assert.equal(ada.sent("sharing").length, 1);
  });

  it("holds small moves until the advised time, and reports a long one at once", async (t) => {
    const { ada, seen } = await sharingPair(t);

    for (let step = 0; step < 50; step++) ada.locate({ ...LISBON, latitude: LISBON.latitude + step * 1e-6 });
    ada.locate({ ...LISBON, latitude: 38.7333 });

    await becomes(() => seen.now()[0]?.meters, 1112);
    assert.ok(ada.sent("location").length < 10);
    assert.throws(() => ada.locate({ latitude: NaN, longitude: 0 }), { code: "bad_input" });
  });

  it("ends on time, even if it reconnects meanwhile", async (t) => {
    const { ada, link, seen } = await sharingPair(t, 7);

    link.cut();
    link.restore();

    await becomes(() => [ada.sent("hello").length, ada.status()], [2, "connected"]);
    await becomes(() => [ada.sharing.getSnapshot().enabled, seen.now()], [false, []]);
    assert.equal(ada.sent("sharing").length, 1);
  });

  it("does not turn back on what another device turned off while it was disconnected", async (t) => {
    const { user, ada, link, seen } = await sharingPair(t);

    link.cut();
    await service().stopSharing(user);
    link.restore();

    await becomes(() => [ada.sharing.getSnapshot().enabled, ada.nearby.getSnapshot(), seen.now()], [false, [], []]);
    await assert.rejects(service().locate(user, LISBON), { code: "not_sharing" });
  });

  it("does not repeat rules whose answer was lost, but does repeat turning them off", async (t) => {
    const { user, ada, link, seen } = await sharingPair(t);
    link.drop("everything");
    const turningOn = ada.share();
    await becomes(() => ada.sent("sharing").length, 2);
    link.cut();
    await assert.rejects(turningOn, { code: "disconnected" });

    const turningOff = ada.stopSharing();
    link.restore();
    await turningOff;

    await becomes(seen.now, []);
    await assert.rejects(service().locate(user, LISBON), { code: "not_sharing" });
  });
});
