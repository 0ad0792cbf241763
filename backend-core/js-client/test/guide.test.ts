// Follows docs/build-an-app.md in an empty folder, with the packed client. Only its port numbers are changed.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type TestContext, it } from "node:test";
import type { Page } from "playwright-core";
import { launchChromium, newPage, shows } from "./support/browser.js";
import { codeBlocks } from "./support/manual.js";
import { ENVIRONMENT, PROGRAM, freePorts } from "./support/node.js";
import { becomes, eventually } from "./support/wait.js";

const PORTS = ["3000", "6390", "7400", "7401", "7410", "7411"];
const blocks = codeBlocks("build-an-app.md");

/** One shell, as the reader's terminal. It leads a process group, so that its background jobs end with it. */
function openTerminal(t: TestContext, folder: string) {
  const outsideNpm = Object.entries(ENVIRONMENT).filter(([name]) => !name.startsWith("npm_"));
  const env = {
    ...Object.fromEntries(outsideNpm),
    PATH: `${dirname(PROGRAM)}:${process.env.PATH}`,
    npm_config_offline: "true",
  };
  const shell = spawn("bash", ["-e"], { cwd: folder, env, detached: true });
  const exited = once(shell, "exit");
  let output = "";
  let commands = 0;
  for (const stream of [shell.stdout, shell.stderr]) stream.on("data", (chunk: Buffer) => (output += chunk.toString()));
  t.after(async () => {
    if (shell.pid !== undefined) process.kill(-shell.pid, "SIGKILL");
    await exited;
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
  return {
    output: () => output,
    async run(code: string) {
      const done = `finished block ${++commands}.`;
      shell.stdin.write(`{\n${code}} </dev/null\necho ${done}\n`);
      await eventually(() => assert.ok(output.includes(done), `${code}\n${output}`));
    },
  };
}

const dots = (page: Page) => page.$$eval("#team .dot", (all) => all.map((dot) => dot.getAttribute("data-state")));

it("the guide prints the example app's own files", () => {
  for (const name of ["dot.js", "typing.js"]) {
    assert.equal(blocks.find(({ file }) => file === name)?.code, readFileSync(`example/${name}`, "utf8"));
  }
});

it("the guide's dots, room and backend stay right when one of two nodes is killed", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "muster-guide-"));
  const terminal = openTerminal(t, folder);
  execFileSync("npm", ["pack", "--silent", "--ignore-scripts", "--pack-destination", folder]);
  const ports = await freePorts(PORTS.length);
  const onFreePorts = (code: string) =>
    code.replace(/\b\d{4}\b/g, (number) => `${ports[PORTS.indexOf(number)] ?? number}`);
  const follow = async (sections: RegExp) => {
    for (const { language, code, file } of blocks.filter(({ section }) => sections.test(section))) {
      if (file) writeFileSync(join(folder, file), onFreePorts(code));
      else if (language === "sh") await terminal.run(onFreePorts(code));
    }
  };
  const wentOffline = () => Array.from(terminal.output().matchAll(/^(\w+) went offline$/gm), (match) => match[1]);

  await follow(/^[1-5]\./);
  await eventually(() => assert.match(terminal.output(), /Open http:/));
  const browser = await launchChromium();
  const [ada, bo, cy] = [await newPage(t, browser), await newPage(t, browser), await newPage(t, browser)];
  t.after(() => browser.close());
  for (const [user, page] of Object.entries({ ada, bo, cy }))
    await page.goto(onFreePorts(`http://localhost:3000/?user=${user}`));
  await shows(ada, "#connection", /ada: connected to one/);
  await shows(bo, "#connection", /bo: connected to two/);
  await becomes(() => dots(bo), ["online", "online", "online"]);
  await shows(bo, "#lobby", /^ada, bo, cy$/);
  await ada.fill("#text", "Hel");
  await shows(bo, "#typing", /^ada is typing…$/);
  await eventually(() => assert.match(terminal.output(), /^cy is online$/m));

  const adaAsBoSawHer = await bo.evaluateHandle(() => {
    const seen = new Set<string>();
    const note = () => {
      const dot = document.querySelector("[data-user=ada]")?.getAttribute("data-state");
      seen.add(`${dot}, ${document.querySelector("#lobby")?.textContent.includes("ada") ? "in" : "out of"} the lobby`);
    };
    new MutationObserver(note).observe(document.body, { subtree: true, childList: true, attributes: true });
    return seen;
  });

  await follow(/^6\./);

  await shows(ada, "#connection", /ada: connected to two/);
  for (const page of [ada, bo]) {
    await becomes(() => dots(page), ["online", "online", "offline"]);
    await shows(page, "#lobby", /^ada, bo$/);
  }
  await becomes(wentOffline, ["cy"]);
  await bo.fill("#text", "Still here");
  await shows(ada, "#typing", /^bo is typing…$/);
  assert.deepEqual(await adaAsBoSawHer.evaluate((seen) => [...seen]), ["online, in the lobby"]);
  await bo.goto("about:blank");
  await becomes(wentOffline, ["cy", "bo"]);
  await becomes(() => dots(ada), ["online", "offline", "offline"]);
});
