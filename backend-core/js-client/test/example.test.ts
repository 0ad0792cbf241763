import assert from "node:assert/strict";
import { type TestContext, after, describe, it } from "node:test";
import type { BrowserContextOptions, Page } from "playwright-core";
import { PHONE, launchChromium, newPage, say, shows, submitToken } from "./support/browser.js";
import { NORTH_111_M, connect, record, service, shared, twoFriends, unique, userToken } from "./support/clients.js";
import { Link } from "./support/link.js";
import { sign } from "./support/node.js";
import { becomes, eventually } from "./support/wait.js";

const browser = await launchChromium();
after(() => browser.close());

async function signIn(t: TestContext, user: string, node = shared, options?: BrowserContextOptions) {
  const page = await newPage(t, browser, options);
  await submitToken(page, node, userToken(user));
  await shows(page, "#status", /Connected to one/);
  return page;
}

async function addPerson(page: Page, id: string) {
  await page.fill("#person", id);
  await page.press("#person", "Enter");
}

const messages = (page: Page) => page.locator("#messages p").allInnerTexts();

describe("the example app", { concurrency: 2 }, () => {
  it("shows history after a reload, keeps the draft, and pages back", async (t) => {
    const [user, friend] = await twoFriends();
    const { thread } = await service().directThread(user, friend);
    const bo = connect(t, friend);
    for (let n = 1; n <= 51; n++) await bo.api.send(thread, `${n}`, `${n}`);
    const page = await signIn(t, user);
    await shows(page, "#people .badge", /^51$/);
    await page.click("#people button");
    await say(page, "mine");
    await shows(page, "#messages", /mine/);
    await page.fill("#text", "half a thought");

    await page.reload();

    await becomes(async () => (await messages(page)).slice(-2), ["51", "mine"]);
    assert.equal(await page.inputValue("#text"), "half a thought");
    await page.click("#older");
    await becomes(async () => (await messages(page)).length, 52);
    await shows(page, "#people .badge", /^$/);
  });

  it("sends once on a double click and keeps what is typed meanwhile, on a phone with a slow link", async (t) => {
    const [user, friend] = await twoFriends();
    const { thread } = await service().directThread(user, friend);
    const typing = record(connect(t, friend).room(`thread:${thread}`));
    const link = await Link.to(t, shared);
    const page = await signIn(t, user, link.address, PHONE);
    link.delayMs = 300;

    await page.tap("#people button");
    await page.fill("#text", "first");
    await page.dblclick("#send");
    await page.fill("#text", "second");

    await becomes(() => typing.now().members.find((member) => member.user === user)?.state, { typing: true });
    await becomes(() => messages(page), ["first"]);
    assert.equal(await page.inputValue("#text"), "second");
    await page.press("#text", "Enter");
    await becomes(() => messages(page), ["first", "second"]);
    assert.equal((await service().messages(thread)).length, 2);

    await page.tap("#tabs [value=people]");
    await page.fill("#group", "Team");
    await page.dblclick("#add-group button");
    await shows(page, "#title", /^Team$/);
    assert.equal((await service().inbox(user)).threads.length, 2);
  });

  it("keeps a shared position alive, through a reload too, until it is stopped", async (t) => {
    const [user, friend] = await twoFriends();
    const bo = connect(t, friend);
    await bo.share({ precision: "exact" });
    bo.locate(NORTH_111_M);
    const link = await Link.to(t, shared);
    link.delayMs = 50;
    const page = await signIn(t, user, link.address, PHONE);
    const sent = (type: string) => page.locator("#frames li", { hasText: `"type":"${type}"` }).count();
    await page.tap("#tabs [value=around]");

    await page.tap("#share");
    // The first position lives for two seconds here, and the third is sent well after that.
    await eventually(async () => assert.ok((await sent("location")) >= 3));
    await shows(page, "#nearby", /111 m away/);
    await page.reload();
    await page.tap("#tabs [value=around]");
    await shows(page, "#nearby", /111 m away/);
    assert.equal(await sent("sharing"), 0);

    await page.tap("#stop-sharing");
    await becomes(() => bo.nearby.getSnapshot(), []);
    await shows(page, "#share", /Share for an hour/);
  });

  it("says what to do about a bad token, an expired one, a missing room and an unreachable node", async (t) => {
    const user = unique("ada");
    const page = await newPage(t, browser, PHONE);
    await submitToken(page, { ...shared, socket: shared.socket + "-wrong" }, userToken(user));
    await shows(page, "#sign-in-problem", /Cannot reach ws:.* start it as you did before/);
    await submitToken(page, shared, "nonsense");
    await shows(page, "#sign-in-problem", /not a signed JWT\. Make a new one with muster token --user ada/);

    await page.fill("#token", sign({ sub: user }, 5));
    await page.press("#token", "Enter");
    await shows(page, "#banner", new RegExp(`expired.* muster token --user ${user} [^]*Sign in again`));
    await page.tap("#tabs [value=around]");
    await shows(page, "#no-lobby", /--rooms lobby/);
    await page.tap("#retry");
    await shows(page, "#sign-in", /Make a token/);
  });

  it("works at /try/, trims ids, survives a bad one, and says how to make friends", async (t) => {
    const [user, other] = [unique("ada"), unique("bo")];
    const page = await newPage(t, browser);
    await page.goto(`${shared.api}/try/`);
    await shows(page, "#friends-command", /^curl -X PUT .*:\d+\/v1\/users\/ada\/friends\/bo$/);
    await page.fill("#token", ` ${userToken(user)} `);
    await page.press("#token", "Enter");

    await addPerson(page, "x".repeat(200));
    await shows(page, "#people-problem", /1 to 128 characters/);
    await addPerson(page, `  ${other} `);
    await shows(page, "#people", /not a friend yet/);
    await page.click("#people button");
    const url = (await page.innerText("#befriend-command")).split(" ").at(-1) ?? "";
    await fetch(url, { method: "PUT", headers: { Authorization: `Bearer ${sign({ sub: "me", role: "service" })}` } });

    await connect(t, other).ready();
    await page.waitForSelector("#people .dot[data-state=online]");
    await shows(page, "#stranger", /^$/);
  });

  it("keeps users' text as text, and within a phone's width", async (t) => {
    const markup = unique(`<img src=x onerror=alert(1)>${"W".repeat(60)}`);
    const user = unique("ada");
    await service().befriend(user, markup);
    const bo = connect(t, markup);
    const { thread } = await bo.api.directThread(user, markup);
    await bo.api.changeProfile(markup, { status: markup });
    await bo.send(thread, `<script>alert(2)</script>${"W".repeat(300)}`);
    await bo.api.createGroup(markup, [user, markup]);
    for (const room of [bo.room("lobby"), bo.room(`thread:${thread}`)]) {
      room.setState({ doing: markup, typing: true });
      record(room);
    }
    const page = await signIn(t, user, shared, PHONE);
    await page.tap("#people button");

    for (const [view, selector] of [
      ["chat", "#messages"],
      ["chat", "#typing"],
      ["people", "#groups"],
      ["around", "#lobby"],
    ] as const) {
      await page.tap(`#tabs [value=${view}]`);
      await shows(page, selector, /<img src=x/);
      const tooWide = await page.$$eval("html, #sidebar, #scroller, #around", (all) =>
        all.filter((each) => each.scrollWidth > 360).map((each) => each.id || each.tagName),
      );
      assert.deepEqual(tooWide, []);
    }
    assert.equal(await page.locator("img, #app script").count(), 0);
    assert.doesNotMatch((await page.textContent("#frames")) ?? "", /eyJ/);
  });
});
