import assert from "node:assert/strict";
import { it } from "node:test";
import { launchChromium, newPage, say, shows, submitToken } from "./support/browser.js";
import { LISBON, connect, record, service, twoFriends, userToken } from "./support/clients.js";
import { TestNode } from "./support/node.js";
import { becomes } from "./support/wait.js";

it("a client in Node.js and the example app in Chromium both come through a node's crash and restart", async (t) => {
  const [node, browser] = await Promise.all([TestNode.start({ "limits.request-rate": "5" }), launchChromium()]);
  const page = await newPage(t, browser);
  t.after(() => Promise.all([browser.close(), node.remove()]));
  const [user, friend] = await twoFriends(node.address);
  const { thread } = await service(node.address).directThread(user, friend);

  const got: string[] = [];
  const ada = connect(t, user, { nodes: [node.address], onMessage: ({ text }) => got.push(text) });
  const [presence, typing, nearby] = [
    record(ada.presence(friend)),
    record(ada.room(`thread:${thread}`)),
    record(ada.nearby),
  ];
  const chat = record(ada.thread(thread));
  ada.setAway(true);
  ada.room(`thread:${thread}`).setState({ typing: true });
  await ada.share({ precision: "exact" });
  ada.locate(LISBON);
  await submitToken(page, node.address, userToken(friend));
  await page.click("#people button");
  await page.click("#share");
  await say(page, "before");
  await becomes(
    () => [presence.now().state, typing.now().count, nearby.now().length, got],
    ["online", 2, 1, ["before"]],
  );

  await node.kill();
  await shows(page, "#banner", /Trying again\. If the node has stopped, start it as you did before/);
  await say(page, "from the page");
  await shows(page, "#pending", /from the page\s+Sending…/);
  const sending = ada.send(thread, "from Node.js");
  await node.start();
  // The waits between tries have grown while the node was down.
  ada.checkConnection();
  await page.dispatchEvent("#retry", "click");

  await sending;
  await becomes(() => got.toSorted(), ["before", "from Node.js", "from the page"]);
  await becomes(() => chat.now().messages.map(({ text }) => text), got);
  await becomes(() => page.locator("#scroller li p").allInnerTexts(), got);
  await becomes(() => [typing.now().status, typing.now().count, nearby.now().length], ["joined", 2, 1]);
  await shows(page, "#subtitle", /^away$/);
  await shows(page, "#typing", /is typing/);
  await shows(page, "#nearby", /0 m away/);
  await page.check("#away");
  await becomes(() => presence.now().state, "away");
  assert.equal(ada.sent("sharing").length, 1);
  assert.equal(await page.isVisible("#banner"), false);
});
