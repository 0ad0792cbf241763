import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type TestContext, after, describe, it } from "node:test";
import { buildSync } from "esbuild";
import type { Page } from "playwright-core";
import { launchChromium, newPage, shows } from "./support/browser.js";
import { connect, record, shared, twoFriends, userToken } from "./support/clients.js";
import { Link } from "./support/link.js";
import { codeBlocks } from "./support/manual.js";
import { becomes, eventually } from "./support/wait.js";

// A React app on another origin than the node's, around the component that the manual prints.
const APP = `
  import { StrictMode, useState } from "react";
  import { createRoot } from "react-dom/client";
  import { MusterClient } from "muster-client";

  const { node, token, friend } = JSON.parse(decodeURIComponent(location.hash.slice(1)));
  window.sent = [];
  const muster = new MusterClient({ nodes: [node], token, onFrame: (way, frame) => way === "sent" && sent.push(frame) });

  ${codeBlocks("javascript.md").find(({ section }) => section === "React")?.code}

  function Room() {
    const room = muster.room("doc:" + friend);
    return <p id="count">{useSyncExternalStore(room.subscribe, room.getSnapshot).count}</p>;
  }

  function App() {
    const [clicks, setClicks] = useState(0);
    const { status } = useSyncExternalStore(muster.connection.subscribe, muster.connection.getSnapshot);
    return <>
      <p id="status">{status}</p>
      <button onClick={() => setClicks(clicks + 1)}>{clicks}</button>
      {clicks < 2 && <><OnlineDot user={friend} /><Room /></>}
    </>;
  }

  createRoot(document.querySelector("main")).render(<StrictMode><App /></StrictMode>);`;

const stdin = { contents: APP, loader: "jsx", resolveDir: "." } as const;
const script = buildSync({ stdin, bundle: true, jsx: "automatic", tsconfigRaw: {}, write: false }).outputFiles[0]?.text;
const site = createServer(({ url }, response) => {
  response.setHeader("Content-Type", url === "/app.js" ? "text/javascript" : "text/html");
  response.end(url === "/app.js" ? script : url === "/" ? "<main></main><script src=app.js></script>" : "Other");
}).listen(0, "127.0.0.1");
await once(site, "listening");
const origin = `http://127.0.0.1:${(site.address() as AddressInfo).port}`;
const browser = await launchChromium();
after(async () => {
  await browser.close();
  site.close();
});

async function openApp(t: TestContext, node = shared) {
  const [user, friend] = await twoFriends();
  const page = await newPage(t, browser);
  const complaints: string[] = [];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && complaints.push(message.text()));
  const url = `${origin}/#${encodeURIComponent(JSON.stringify({ node, token: userToken(user), friend }))}`;
  await page.goto(url);
  await shows(page, "#status", /^connected$/);
  return { page, url, user, friend, complaints };
}

const sent = (page: Page, type: string, field: string) =>
  page.evaluate<unknown[]>(`sent.filter((frame) => frame.type === "${type}").map((frame) => frame.${field})`);

async function device(page: Page) {
  await shows(page, "#status", /^connected$/);
  return (await sent(page, "hello", "device")).at(-1);
}

async function duplicate(page: Page) {
  // Like the browser's own command, window.open gives the new tab a copy of sessionStorage.
  const [copy] = await Promise.all([page.waitForEvent("popup"), page.evaluate("void window.open(location.href)")]);
  await copy.waitForLoadState();
  return copy;
}

describe("in Chromium", { concurrency: 2 }, () => {
  it("React needs no adapter: strict mode and renders send nothing more, and unmounting unsubscribes", async (t) => {
    const { page, friend, complaints } = await openApp(t);
    await page.waitForSelector(".dot.offline", { state: "attached" });
    record(connect(t, friend).room(`doc:${friend}`));
    await page.waitForSelector(".dot.online", { state: "attached" });
    await shows(page, "#count", /^2$/);

    await page.click("button");
    await page.click("button");

    await becomes(() => sent(page, "watch", "users"), [[friend], []]);
    await becomes(() => sent(page, "leave", "room"), [`doc:${friend}`]);
    assert.deepEqual(await sent(page, "join", "room"), [`doc:${friend}`]);
    assert.deepEqual(complaints, []);
  });

  it("a tab keeps its device across a reload, and a duplicate gets its own", async (t) => {
    const { page } = await openApp(t);
    const first = await device(page);

    await page.reload();
    assert.equal(await device(page), first);
    assert.notEqual(await device(await duplicate(page)), first);
    assert.deepEqual(await sent(page, "hello", "device"), [first]);
  });

  it("two tabs that were duplicated on another page end up with a device each", async (t) => {
    const { page, url } = await openApp(t);
    await page.goto(`${origin}/other`);
    const copy = await duplicate(page);

    await page.goto(url);
    await device(page);
    await copy.goto(url);

    await eventually(async () => assert.notEqual(await device(page), await device(copy)));
  });

  it("a hidden page is away", async (t) => {
    const { page, user, friend } = await openApp(t);
    const seen = record(connect(t, friend).presence(user));
    // A page under Playwright's control always counts as visible, so the test stands in for the browser.
    const setVisibility = (value: string) =>
      page.evaluate((value) => {
        Object.defineProperty(document, "visibilityState", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      }, value);

    await setVisibility("hidden");
    await becomes(() => seen.now().state, "away");
    await setVisibility("visible");
    await becomes(() => seen.now().state, "online");
  });

  it("the client dials as soon as the network returns", async (t) => {
    const link = await Link.to(t, shared);
    const { page } = await openApp(t, link.address);
    // Stretches the random wait to hours, so that only the event can explain a reconnect.
    await page.evaluate("Math.random = () => 1e5");

    await page.context().setOffline(true);
    await page.waitForFunction("!navigator.onLine");
    link.cut();
    await shows(page, "#status", /^reconnecting$/);
    link.restore();
    await page.context().setOffline(false);

    await shows(page, "#status", /^connected$/);
  });
});
