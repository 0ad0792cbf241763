// Takes the guide's picture of the example app, and some more into build/ for a look at other screens and sizes.
import type { BrowserContextOptions } from "playwright-core";
import { MusterClient } from "muster-client";
import WebSocket from "ws";
import { PHONE, launchChromium, say, shows, submitToken } from "./support/browser.js";
import { service, userToken } from "./support/clients.js";
import { TestNode } from "./support/node.js";

const node = await TestNode.start({ "threads.channel-above": "50", "nearby.interval": "30s" });
const browser = await launchChromium();
const api = service(node.address);
const clients: MusterClient[] = [];

async function colleague(user: string, status: string, doing: string, latitude: number, longitude: number) {
  const client = new MusterClient({ nodes: [node.address], token: userToken(user), WebSocket });
  clients.push(client);
  await api.befriend("ada", user);
  await api.changeProfile(user, { status });
  client.room("lobby").setState({ doing });
  client.room("lobby").subscribe(() => undefined);
  await client.share({ precision: "exact" });
  client.locate({ latitude, longitude });
  return client;
}

async function openAsAda(name: string, options: BrowserContextOptions) {
  const page = await browser.newPage(options);
  await page.goto(`${node.address.api}/try`);
  await page.screenshot({ path: `build/${name}-sign-in.png` });
  await submitToken(page, node.address, userToken("ada"));
  await page.click("#groups button");
  await shows(page, "#typing", /bo is typing/);
  return page;
}

try {
  const bo = await colleague("bo", "Shipping 2.0", "Free to talk", 38.7261, -9.1352);
  const cy = await colleague("cy", "Back at two", "At lunch", 38.7188, -9.1471);
  (await colleague("di", "", "", 0, 0)).close();
  cy.setAway(true);
  const { thread } = await api.createGroup("Launch", ["ada", "bo", "cy", "di"]);
  await bo.send(thread, "The release build is green. Shall we ship today?");
  await cy.send(thread, "Yes, if somebody reads the release notes first.");
  await cy.send((await api.directThread("ada", "cy")).thread, "Coffee later?");
  bo.room(`thread:${thread}`).setState({ typing: true });
  bo.room(`thread:${thread}`).subscribe(() => undefined);

  const desktop = await openAsAda("desktop", { viewport: { width: 1200, height: 760 } });
  await say(desktop, "Reading them now. Give me ten minutes.");
  await shows(desktop, "#messages", /ten minutes/);
  await bo.send(thread, "Thanks! I am just round the corner, so I will come over.");
  await say(desktop, "See you in a bit.");
  await desktop.click("#share");
  await shows(desktop, "#nearby", /bo[^]*cy/);
  await desktop.mouse.move(600, 200);
  await desktop.screenshot({ path: "../../docs/images/try.png" });

  const phone = await openAsAda("phone", { ...PHONE, colorScheme: "dark" });
  for (const view of ["chat", "people", "around"]) {
    await phone.tap(`#tabs [value=${view}]`);
    await phone.screenshot({ path: `build/phone-${view}.png` });
  }
  await node.kill();
  await shows(phone, "#banner", /Trying again/);
  await phone.screenshot({ path: "build/phone-stopped.png" });
} finally {
  for (const client of clients) client.close();
  await Promise.all([browser.close(), node.remove()]);
}
