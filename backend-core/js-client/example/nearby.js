import { attempt, avatar, byId, element, follow, inputById, keyedList, onSubmit, shortTime } from "./dom.js";
import { save, saved } from "./saved.js";
/** @import { MusterClient, NearbyFriend, Position } from "muster-client" */

const HOUR_SECONDS = 3600;

/** @type {(meters: number) => string} */
const distance = (meters) => (meters < 1000 ? `${Math.round(meters)} m` : `${(meters / 1000).toFixed(1)} km`);

/**
 * Shares a position for an hour, and shows the friends around it.
 * @type {(muster: MusterClient) => void}
 */
export function startNearby(muster) {
  const [latitude, longitude] = [inputById("latitude"), inputById("longitude")];

  /** @param {Position} position */
  function fillIn(position) {
    latitude.value = String(position.latitude);
    longitude.value = String(position.longitude);
  }

  onSubmit("move", "nearby-problem", async () => {
    const position = { latitude: latitude.valueAsNumber, longitude: longitude.valueAsNumber };
    // Moving keeps the hour that has begun.
    let until = muster.sharing.getSnapshot().enabled ? saved.place?.until : undefined;
    if (until === undefined) {
      until = Date.now() + HOUR_SECONDS * 1000;
      await muster.share({ precision: "exact", forSeconds: HOUR_SECONDS });
    }
    muster.locate(position);
    save({ place: { ...position, until } });
    draw();
  });
  byId("stop-sharing").onclick = () => attempt("nearby-problem", () => muster.stopSharing());
  byId("find-me").onclick = () =>
    attempt("nearby-problem", async () => {
      /** @type {GeolocationPosition} */
      const { coords } = await new Promise((resolve, reject) =>
        navigator.geolocation.getCurrentPosition(resolve, reject, { timeout: 15_000 }),
      );
      fillIn(coords);
    });

  const showFriends = keyedList(
    byId("nearby"),
    (/** @type {NearbyFriend} */ { user }) => user,
    ({ user }) => {
      const detail = element("small", "");
      return {
        row: element("li", "row", avatar(user), element("span", "words", element("strong", "", user), detail)),
        update: ({ meters, precision }) =>
          (detail.textContent = `${precision === "coarse" ? "about " : ""}${distance(meters)} away`),
      };
    },
  );

  function draw() {
    const { enabled, error } = muster.sharing.getSnapshot();
    const friends = muster.nearby.getSnapshot();
    const place = enabled ? saved.place : undefined;
    showFriends(friends);
    byId("sharing").textContent = place ? `until ${shortTime(place.until)}` : "";
    byId("share").textContent = place ? "Move" : "Share for an hour";
    byId("radar").hidden = !place;
    // Friends also show while another device shares.
    byId("stop-sharing").hidden = !place && friends.length === 0;
    byId("no-nearby").hidden = friends.length > 0;
    byId("no-nearby").textContent = place
      ? "No friend is sharing a position near you."
      : "Share a position to see the friends who share theirs.";
    byId("sharing-problem").textContent = error?.message ?? "";
    if (place) drawRadar(place, friends);
  }

  // After a reload only the position is sent. The node still has the rules, and knows when they end.
  if (saved.place && saved.place.until > Date.now()) {
    fillIn(saved.place);
    muster.locate(saved.place);
  }
  muster.sharing.subscribe(({ enabled }) => enabled || save({ place: undefined }));
  muster.sharing.subscribe(draw);
  follow(muster.nearby, draw);
}

/** @type {(me: Position, friends: readonly NearbyFriend[]) => void} */
function drawRadar(me, friends) {
  const reach = Math.max(100, ...friends.map(({ meters }) => meters));
  const marks = friends.map(({ user, latitude, longitude, meters }) => {
    const degreesEast = ((longitude - me.longitude + 540) % 360) - 180;
    const bearing = Math.atan2(degreesEast * Math.cos((me.latitude * Math.PI) / 180), latitude - me.latitude);
    const mark = Object.assign(avatar(user), { title: user });
    mark.style.left = `${50 + (42 * Math.sin(bearing) * meters) / reach}%`;
    mark.style.top = `${50 - (42 * Math.cos(bearing) * meters) / reach}%`;
    return mark;
  });
  byId("radar").replaceChildren(...marks);
}
