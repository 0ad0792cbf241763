// Whatever a user wrote reaches the page only as text nodes, never as HTML.
/** @import { Store } from "muster-client" */

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(id: string) => HTMLInputElement} */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** @type {(className: string, onClick: () => void, ...children: (Node | string)[]) => HTMLElement} */
export function button(className, onClick, ...children) {
  return Object.assign(element("button", className, ...children), { type: "button", onclick: onClick });
}

/** @type {(name: string) => HTMLElement} */
export function avatar(name) {
  const letters = Array.from(name);
  const made = element("span", "avatar", letters[0]?.toUpperCase() ?? "");
  const hue = letters.reduce((sum, letter) => (sum * 7 + (letter.codePointAt(0) ?? 0) * 101) % 360, 0);
  made.style.setProperty("--hue", String(hue));
  made.ariaHidden = "true";
  return made;
}

/**
 * The time alone if it is today.
 * @type {(time: string | number) => string}
 */
export function shortTime(time) {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], { dateStyle: today ? undefined : "short", timeStyle: "short" });
}

/**
 * Draws a store now and after each change. Returns a function that stops.
 * @type {<T>(store: Store<T>, draw: (value: T) => void) => () => void}
 */
export function follow(store, draw) {
  const stop = store.subscribe(draw);
  draw(store.getSnapshot());
  return stop;
}

/**
 * Runs a step, and shows its failure in the element with the given id.
 * @type {(problemId: string, step: () => unknown) => void}
 */
export function attempt(problemId, step) {
  byId(problemId).textContent = "";
  new Promise((resolve) => resolve(step())).catch((/** @type {Error} */ failure) => {
    byId(problemId).textContent = failure.message;
  });
}

/**
 * Handles a form, one submission at a time, so that a double click acts once.
 * @type {(formId: string, problemId: string, step: () => unknown) => void}
 */
export function onSubmit(formId, problemId, step) {
  const form = byId(formId);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    attempt(problemId, async () => {
      try {
        await step();
      } finally {
        form.ariaBusy = "false";
      }
    });
  });
}

/**
 * Returns a function that makes a list show some items. A row lasts for as long as its key does, so that focus, a
 * selection or a click in progress survives a change to another row.
 *
 * @template T
 * @param {HTMLElement} list
 * @param {(item: T) => string} keyOf
 * @param {(item: T) => {row: HTMLElement, update?: (item: T) => void, stop?: () => void}} create
 * @returns {(items: readonly T[]) => void}
 */
export function keyedList(list, keyOf, create) {
  /** @type {Map<string, ReturnType<typeof create>>} */
  const rows = new Map();
  return (items) => {
    const keys = new Set(items.map(keyOf));
    for (const [key, { row, stop }] of rows) {
      if (keys.has(key)) continue;
      stop?.();
      row.remove();
      rows.delete(key);
    }
    items.forEach((item, index) => {
      const entry = rows.get(keyOf(item)) ?? create(item);
      rows.set(keyOf(item), entry);
      entry.update?.(item);
      if (list.children[index] !== entry.row) list.insertBefore(entry.row, list.children[index] ?? null);
    });
  };
}

/** @type {(view: string) => void} */
export function showView(view) {
  document.body.dataset.view = view;
  for (const tab of byId("tabs").querySelectorAll("button")) tab.ariaPressed = String(tab.value === view);
}
