import assert from "node:assert/strict";
import { type TestContext, describe, it } from "node:test";
import type { ClientOptions, Message, MusterClient, ThreadSnapshot } from "muster-client";
import { connect, record, service, shared, twoFriends, unique } from "./support/clients.js";
import { Link } from "./support/link.js";
import { becomes } from "./support/wait.js";

const texts = ({ messages }: ThreadSnapshot) => messages.map(({ text }) => text);
const numbers = (from: number, to: number) => Array.from({ length: to - from + 1 }, (_, index) => `${from + index}`);

async function sendAll(sender: MusterClient, thread: string, all: string[]) {
  // Over HTTP, which has no limit on frames to wait for.
  for (const text of all) await sender.api.send(thread, text, text);
}

/** A direct thread between Bo, who is connected, and Ada, who connects over a link when asked. */
async function conversation(t: TestContext) {
  const [user, friend] = await twoFriends();
  const { thread } = await service().directThread(user, friend);
  const link = await Link.to(t, shared);
  const connectAda = (options?: Partial<ClientOptions>) => connect(t, user, { nodes: [link.address], ...options });
  return { user, thread, link, connectAda, bo: connect(t, friend) };
}

describe("a thread", { concurrency: true }, () => {
  it("loads the latest page, older pages on request, and what it missed while disconnected", async (t) => {
    const { thread, link, connectAda, bo } = await conversation(t);
    await sendAll(bo, thread, numbers(1, 60));
    const store = connectAda().thread(thread);
    const seen = record(store);
    await becomes(() => [texts(seen.now()), seen.now().hasOlder], [numbers(11, 60), true]);

    await Promise.all([store.loadOlder(), store.loadOlder()]);
    assert.deepEqual([texts(seen.now()), seen.now().hasOlder], [numbers(1, 60), false]);
    link.cut();
    await sendAll(bo, thread, numbers(61, 120));
    link.restore();
    await sendAll(bo, thread, numbers(121, 130));

    await becomes(() => texts(seen.now()), numbers(1, 130));
  });

  it("stores a message once when its answer is lost, and never shows it twice", async (t) => {
    const { thread, link, connectAda, bo } = await conversation(t);
    const store = connectAda().thread(thread);
    const [mine, bos] = [record(store), record(bo.thread(thread))];
    await becomes(() => mine.now().loading, false);

    link.drop("answers");
    store.send("first");
    store.send("second");
    await becomes(() => texts(bos.now()), ["first"]);
    link.cut();
    link.restore();

    await becomes(() => [texts(mine.now()), mine.now().pending], [["first", "second"], []]);
    await becomes(() => texts(bos.now()), ["first", "second"]);
    assert.ok(mine.values.every(({ messages, pending }) => messages.length + pending.length <= 2));
  });

  it("keeps a refused message until it is retried or discarded", async (t) => {
    const { user, thread, connectAda, bo } = await conversation(t);
    await bo.api.block(await bo.ready(), user);
    const store = connectAda().thread(thread);
    const seen = record(store);
    store.send("one");
    store.send("two");
    await becomes(() => seen.now().pending.map(({ error }) => error?.code), ["forbidden", "forbidden"]);

    await bo.api.unblock(await bo.ready(), user);
    store.discard(seen.now().pending[0]?.clientId ?? "");

    await becomes(() => {
      store.retry(seen.now().pending[0]?.clientId ?? "");
      return [texts(seen.now()), seen.now().pending];
    }, [["two"], []]);
  });

  it("fails only the message that is too large for a frame, and bounds those that wait", async (t) => {
    const { thread, link, connectAda } = await conversation(t);
    const ada = connectAda();
    const [huge, small] = [ada.send(thread, "x".repeat(140_000)), ada.send(thread, "small")];
    await assert.rejects(huge, { code: "too_large" });
    assert.equal(await small, 1);

    link.cut();
    const waiting = Promise.allSettled(numbers(1, 150).map((text) => ada.send(thread, text)));
    await assert.rejects(ada.send(thread, "one too many"), { code: "rate_limited" });
    ada.close();
    assert.ok((await waiting).every(({ status }) => status === "rejected"));
  });

  it("opens a large group, beside a thread that the user may not read", async (t) => {
    const [user, friend] = await twoFriends();
    const large = (await service().createGroup("All", [user, friend, unique("cy"), unique("di")])).thread;
    const foreign = (await service().createGroup("Others", [friend, unique("cy")])).thread;
    const ada = connect(t, user);
    const [refused, seen] = [record(ada.thread(foreign)), record(ada.thread(large))];

    await becomes(() => ada.sent("open").map(({ threads }) => threads), [[large]]);
    await connect(t, friend).send(large, "hello all");

    await becomes(() => texts(seen.now()), ["hello all"]);
    await becomes(() => [refused.now().loading, refused.now().error?.code], [false, "forbidden"]);
  });
});

describe("the inbox", { concurrency: true }, () => {
  it("counts unread messages, and follows the threads that the user joins and leaves", async (t) => {
    const { user, thread, connectAda, bo } = await conversation(t);
    const ada = connectAda();
    const inbox = record(ada.inbox);
    const unread = () => Object.fromEntries(inbox.now().threads.map((entry) => [entry.thread, entry.unread]));
    await sendAll(bo, thread, numbers(1, 3));
    await becomes(unread, { [thread]: 3 });

    const open = record(ada.thread(thread));
    await becomes(() => open.now().messages.length, 3);
    ada.thread(thread).markRead();
    await becomes(unread, { [thread]: 0 });

    const group = (await service().createGroup("Team", [user, unique("cy")])).thread;
    await becomes(unread, { [thread]: 0, [group]: 0 });
    await service().removeMember(group, user);
    await becomes(unread, { [thread]: 0 });
  });

  it("loads further pages, and onMessage finds an unread message on any of them", async (t) => {
    const { user, thread, connectAda, bo } = await conversation(t);
    await bo.send(thread, "long ago");
    for (const title of numbers(1, 101)) await service().createGroup(title, [user]);
    const got: string[] = [];
    const ada = connectAda({ onMessage: ({ text }) => got.push(text) });
    const inbox = record(ada.inbox);

    await becomes(() => [inbox.now().threads.length, inbox.now().hasMore], [100, true]);
    ada.inbox.loadMore();
    await becomes(() => [inbox.now().threads.length, inbox.now().hasMore, got], [102, false, ["long ago"]]);
  });
});

describe("onMessage", { concurrency: true }, () => {
  it("gets the unread messages, and then each one once and in order through reconnects", async (t) => {
    const { user, thread, link, connectAda, bo } = await conversation(t);
    await sendAll(bo, thread, numbers(1, 5));
    await service().markRead(thread, user, 2);
    const got: Message[] = [];
    connectAda({ onMessage: (message) => got.push(message) });

    for (const from of [6, 16, 26]) {
      await sendAll(bo, thread, numbers(from, from + 9));
      await becomes(() => got.at(-1)?.seq, from + 9);
      link.cut();
      link.restore();
    }

    assert.deepEqual(
      got.map(({ text }) => text),
      numbers(3, 35),
    );
  });

  it("resumes after the number that the app has stored", async (t) => {
    const { user, thread, connectAda, bo } = await conversation(t);
    await sendAll(bo, thread, numbers(1, 4));
    await service().markRead(thread, user, 4);
    const got: string[] = [];

    connectAda({ onMessage: ({ text }) => got.push(text), resume: { [thread]: 1 } });

    await becomes(() => got, numbers(2, 4));
  });
});
