/** @import { Presence, Store } from "muster-client" */

/** @type {(dot: HTMLElement, presence: Store<Presence>) => () => void} */
export function showDot(dot, presence) {
  const draw = () => (dot.dataset.state = dot.title = presence.getSnapshot().state);
  draw();
  return presence.subscribe(draw);
}
