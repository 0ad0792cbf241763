import { attempt, avatar, byId, inputById, onSubmit } from "./dom.js";
/** @import { MusterClient } from "muster-client" */

/**
 * The signed-in user's own card: their status text, and whether they are away.
 * @type {(muster: MusterClient, me: string) => void}
 */
export function startProfile(muster, me) {
  const status = inputById("status-text");
  const away = inputById("away");
  byId("me").textContent = me;
  byId("my-avatar").replaceChildren(avatar(me));
  away.checked = false;
  away.onchange = () => muster.setAway(away.checked);
  onSubmit("set-status", "profile-problem", () => muster.api.changeProfile(me, { status: status.value.trim() }));
  attempt("profile-problem", async () => {
    const profile = await muster.api.profile(me);
    status.value ||= profile.status ?? "";
  });
}
