import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { TestContext } from "node:test";
import type { NodeAddress } from "muster-client";
import { type Browser, type BrowserContextOptions, type Page, chromium } from "playwright-core";
import { TIMEOUT_MS, eventually } from "./wait.js";

export const PHONE = { viewport: { width: 360, height: 700 }, isMobile: true, hasTouch: true };

export function launchChromium(): Promise<Browser> {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => existsSync(file));
  if (!executablePath) throw new Error("Chromium is not on the PATH. Install it, or set CHROMIUM to its program.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** A tab in a browser profile of its own. An uncaught error in it fails the test. */
export async function newPage(t: TestContext, browser: Browser, options: BrowserContextOptions = {}): Promise<Page> {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(TIMEOUT_MS);
  const errors: string[] = [];
  context.on("weberror", (event) => errors.push(event.error().message));
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  return context.newPage();
}

/** Opens the example app, and submits a token. */
export async function submitToken(page: Page, node: NodeAddress, token: string, path = "/try"): Promise<void> {
  await page.goto(node.api + path);
  await page.fill("#token", token);
  await page.click("#sign-in summary");
  await page.fill("#socket", node.socket);
  await page.press("#token", "Enter");
}

export async function say(page: Page, text: string): Promise<void> {
  await page.fill("#text", text);
  await page.click("#send");
}

/** Waits until a visible element's text matches. */
export async function shows(page: Page, selector: string, expected: RegExp): Promise<void> {
  await eventually(async () => {
    assert.match((await page.locator(`${selector} >> visible=true`).allInnerTexts()).join("\n"), expected);
  });
}
