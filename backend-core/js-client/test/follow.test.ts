import { it } from "node:test";
import { connect, record, service, shared, unique } from "./support/clients.js";
import { Link } from "./support/link.js";
import { sign } from "./support/node.js";
import { becomes } from "./support/wait.js";

const move = (rider: string, latitude: number) => service().ping(rider, { status: "online", latitude, longitude: 30 });

it("follows a rider through a reconnect, and only while the token lists them", async (t) => {
  const [user, mine, other] = [unique("ada"), unique("mine"), unique("other")];
  let follow = [mine];
  const link = await Link.to(t, shared);
  const ada = connect(t, user, { nodes: [link.address], token: () => sign({ sub: user, follow }) });
  await move(mine, 1);
  await move(other, 2);
  const seen = [record(ada.follow(mine)), record(ada.follow(other))];
  const shown = () => seen.map(({ now }) => (now().ended ? "ended" : now().latitude));
  await becomes(shown, [1, "ended"]);

  link.cut();
  await move(mine, 3);
  link.restore();
  await becomes(shown, [3, "ended"]);

  follow = [other];
  await ada.renewToken();
  await becomes(shown, ["ended", 2]);
  await service().ping(other, { status: "offline" });
  await becomes(shown, ["ended", undefined]);
});
