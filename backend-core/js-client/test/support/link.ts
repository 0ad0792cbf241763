import { once } from "node:events";
import { type AddressInfo, type Server, type Socket, connect, createServer } from "node:net";
import type { TestContext } from "node:test";
import type { NodeAddress } from "muster-client";

/** A network path to a node, which a test can slow down, cut or silence. */
export class Link {
  address: NodeAddress = { socket: "", api: "" };
  /** Added to each direction. */
  delayMs = 0;
  private down = false;
  private readonly servers: Server[] = [];
  private readonly paths = new Set<{ sockets: Socket[]; drops: "nothing" | "answers" | "everything" }>();

  static async to(t: TestContext, node: NodeAddress): Promise<Link> {
    const link = new Link();
    link.address = { socket: await link.forward(node.socket), api: await link.forward(node.api) };
    t.after(() => {
      link.cut();
      for (const server of link.servers) server.close();
    });
    return link;
  }

  /** Breaks every connection, and refuses new ones until `restore`. */
  cut(): void {
    this.down = true;
    for (const { sockets } of this.paths) sockets.forEach((socket) => socket.destroy());
  }

  restore(): void {
    this.down = false;
  }

  /** Makes the present connections lose data without any error, as when a phone changes networks. */
  drop(what: "answers" | "everything"): void {
    for (const path of this.paths) path.drops = what;
  }

  private async forward(url: string): Promise<string> {
    const { port } = new URL(url);
    const server = createServer({ noDelay: true }, (client) => {
      // Node.js 20's fetch does not notice a connection that is closed before it has written.
      if (this.down) return void client.on("data", () => client.destroy()).on("error", () => undefined);
      const node = connect({ port: Number(port), host: "127.0.0.1", noDelay: true });
      const path = { sockets: [client, node], drops: "nothing" as "nothing" | "answers" | "everything" };
      this.paths.add(path);
      client.on("close", () => this.paths.delete(path));
      this.pipe(client, node, () => path.drops === "everything");
      this.pipe(node, client, () => path.drops !== "nothing");
    }).listen(0, "127.0.0.1");
    this.servers.push(server);
    await once(server, "listening");
    return url.replace(`:${port}`, `:${(server.address() as AddressInfo).port}`);
  }

  private pipe(from: Socket, to: Socket, dropped: () => boolean): void {
    let queue: Promise<unknown> = Promise.resolve();
    const later = (step: () => void) => {
      const delay = new Promise((done) => setTimeout(done, this.delayMs));
      queue = Promise.all([queue, delay]).then(step);
    };
    from.on("data", (chunk) => dropped() || later(() => to.write(chunk)));
    from.on("close", () => later(() => to.end()));
    from.on("error", () => to.destroy());
  }
}
