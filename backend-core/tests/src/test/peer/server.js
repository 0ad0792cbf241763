// The benchmark's peer: presence as it is usually built on Socket.IO, with a room for each watched user.
// It stores no lease and checks no token or privacy. Usage: node --expose-gc server.js [REDIS-URL]
const { createServer } = require("node:http");
const { Server } = require("socket.io");
const { createShardedAdapter } = require("@socket.io/redis-adapter");
const { createClient } = require("redis");

async function main(redis) {
  // Any plain request is answered with the live heap.
  const http = createServer((request, response) => {
    gc();
    response.end(String(process.memoryUsage().heapUsed));
  });
  const io = new Server(http, { transports: ["websocket"], perMessageDeflate: false, serveClient: false });
  if (redis) {
    const clients = [createClient({ url: redis }), createClient({ url: redis })];
    await Promise.all(clients.map((client) => client.connect()));
    io.adapter(createShardedAdapter(...clients));
  }

  io.on("connection", (socket) => {
    socket.on("frame", (frame, answer) => {
      if (frame.type === "hello") {
        socket.data.user = JSON.parse(Buffer.from(frame.token.split(".")[1], "base64url")).sub;
      } else if (frame.type === "watch") {
        socket.join(frame.users);
      } else if (frame.state) {
        const { user } = socket.data;
        io.to(user).emit("frame", { type: "presence", users: [{ user, state: frame.state, revision: Date.now() * 1000 }] });
      }
      answer({ type: "ok" });
    });
  });

  http.listen({ host: "127.0.0.1", port: 0, backlog: 16384 }, () => console.log(`ready: ${http.address().port}`));
}

main(process.argv[2]);
