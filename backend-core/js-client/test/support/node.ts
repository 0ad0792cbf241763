import { type ChildProcess, spawn } from "node:child_process";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { NodeAddress } from "muster-client";

export const PROGRAM = resolve(process.env.PROGRAM ?? "../../console-app/target/muster/bin/muster");
const SECRET = "a secret for the JavaScript client's tests";

/** The developer's own MUSTER_ variables must not point a test at their stores. The options make a JVM start sooner. */
export const ENVIRONMENT = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("MUSTER_"))),
  JAVA_OPTS: "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx512m",
};

export const SETTINGS = {
  "web.try": "true",
  "web.origins": "*",
  "presence.heartbeat": "1s",
  "presence.lease": "6s",
  "presence.debounce": "100ms",
  "nearby.interval": "1s",
  "threads.channel-above": "3",
  "limits.watch": "20",
};

export function sign(claims: object, seconds = 3600): string {
  const encode = (part: object) => Buffer.from(JSON.stringify(part)).toString("base64url");
  const now = Math.floor(Date.now() / 1000);
  const signed = `${encode({ alg: "HS256" })}.${encode({ iat: now, exp: now + seconds, ...claims })}`;
  return `${signed}.${createHmac("sha256", SECRET).update(signed).digest("base64url")}`;
}

/** Finds ports below the range that the system gives to outgoing connections, one of which could take it meanwhile. */
export async function freePorts(count: number): Promise<number[]> {
  const ports = new Set<number>();
  for (let tries = 0; ports.size < count; tries++) {
    if (tries === 1000) throw new Error("No port is free.");
    const server = createServer().listen(10_000 + Math.floor(Math.random() * 20_000), "127.0.0.1");
    try {
      await once(server, "listening");
    } catch {
      continue;
    }
    ports.add((server.address() as AddressInfo).port);
    await once(server.close(), "close");
  }
  return [...ports];
}

/** A real node in a process of its own. It keeps its ports and its data folder when it is started again. */
export class TestNode {
  readonly address: NodeAddress;
  private readonly data = mkdtempSync(join(tmpdir(), "muster-js-"));
  private process: ChildProcess | undefined;

  private constructor(
    private readonly ports: number[],
    private readonly settings: Record<string, string>,
  ) {
    this.address = { socket: `ws://127.0.0.1:${ports[0]}/v1/socket`, api: `http://127.0.0.1:${ports[1]}` };
    process.on("exit", () => this.process?.kill("SIGKILL"));
  }

  static async start(settings: Record<string, string> = {}): Promise<TestNode> {
    if (!existsSync(PROGRAM)) throw new Error(`${PROGRAM} is missing. Build it with scripts/run --version.`);
    const node = new TestNode(await freePorts(2), { ...SETTINGS, ...settings });
    await node.start();
    return node;
  }

  async start(): Promise<void> {
    const [port, apiPort] = this.ports;
    const settings = Object.entries(this.settings).flatMap(([key, value]) => ["--set", `${key}=${value}`]);
    const flags = ["--name", "one", "--port", `${port}`, "--api-port", `${apiPort}`, "--data", this.data];
    const child = spawn(PROGRAM, ["node", ...flags, ...settings], { env: { ...ENVIRONMENT, MUSTER_SECRET: SECRET } });
    this.process = child;
    let output = "";
    await new Promise<void>((ready, failed) => {
      const read = (chunk: Buffer) => (output += chunk.toString()).includes(" ready: ") && ready();
      child.stdout.on("data", read);
      child.stderr.on("data", read);
      child.on("exit", () => failed(new Error(`The node stopped:\n${output}`)));
      setTimeout(() => failed(new Error(`The node did not start:\n${output}`)), 90_000).unref();
    });
  }

  async kill(): Promise<void> {
    const child = this.process;
    this.process = undefined;
    if (child?.kill("SIGKILL")) await once(child, "exit");
  }

  async remove(): Promise<void> {
    await this.kill();
    rmSync(this.data, { recursive: true, force: true });
  }
}
