// Starts the node that most tests share, since a JVM takes seconds to start, and runs the tests.
// Arguments name the files to run, as in "npm test -- rooms threads".
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { TestNode } from "./support/node.js";

const chosen = process.argv.slice(2);
const names =
  chosen.length > 0 ? chosen : readdirSync("test").flatMap((file) => /^(.+)\.test\.ts$/.exec(file)?.[1] ?? []);
const node = await TestNode.start();
try {
  const flags = ["--test", "--test-reporter=spec", "--test-concurrency=2", "--test-timeout=180000"];
  const tests = spawn(
    process.execPath,
    ["--enable-source-maps", ...flags, ...names.map((name) => `build/${name}.test.js`)],
    {
      stdio: "inherit",
      env: { ...process.env, SHARED_NODE: JSON.stringify(node.address) },
    },
  );
  const [code] = (await once(tests, "exit")) as [number | null];
  process.exitCode = code ?? 1;
} finally {
  await node.remove();
}
