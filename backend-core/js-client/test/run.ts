// Starts the node that most tests share, since a JVM takes seconds to start, and runs the tests.
// Arguments name the files to run, as in "npm test -- rooms threads".
import { readdirSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { run } from "node:test";
import { spec } from "node:test/reporters";
import { TestNode } from "./support/node.js";

/** These take longest, so they go first. */
const SLOW = ["guide", "example", "connection", "nearby", "restart"];

const all = readdirSync("test").flatMap((file) => /^(.+)\.test\.ts$/.exec(file)?.[1] ?? []);
const names = process.argv.length > 2 ? process.argv.slice(2) : [...new Set([...SLOW, ...all])];
const node = await TestNode.start();
process.env.SHARED_NODE = JSON.stringify(node.address);
try {
  const tests = run({ files: names.map((name) => `build/${name}.test.js`), concurrency: 3, timeout: 180_000 });
  tests.on("test:fail", () => (process.exitCode = 1));
  await pipeline(tests, new spec(), process.stdout, { end: false });
} finally {
  await node.remove();
}
