/** @import { Room } from "muster-client" */

/** @type {(input: HTMLInputElement, room: Room) => () => void} */
export function reportTyping(input, room) {
  let pause = 0;
  const report = () => {
    room.setState({ typing: input.value !== "" });
    window.clearTimeout(pause);
    pause = window.setTimeout(() => room.setState({ typing: false }), 4000);
  };
  input.addEventListener("input", report);
  return () => input.removeEventListener("input", report);
}

/** @type {(label: HTMLElement, room: Room, me: string) => () => void} */
export function showTyping(label, room, me) {
  const draw = () => {
    const typing = room.getSnapshot().members.filter(({ user, state }) => state.typing && user !== me);
    const names = typing.map(({ user }) => user).join(", ");
    label.textContent = names && `${names} ${typing.length === 1 ? "is" : "are"} typing…`;
  };
  draw();
  return room.subscribe(draw);
}
