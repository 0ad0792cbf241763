import type { Device } from "./device.js";

interface PageListener {
  setVisible(visible: boolean): void;
  checkConnection(): void;
}

/** Tells a client what happens to its browser page, and returns what stops that. Elsewhere it does nothing. */
export function followPage(client: PageListener, device: Device): () => void {
  // React Native has a window, but no document.
  if (typeof document === "undefined") return () => undefined;
  const showVisibility = () => client.setVisible(document.visibilityState !== "hidden");
  const listeners: [EventTarget, string, (event: Event) => void][] = [
    [document, "visibilitychange", showVisibility],
    [window, "online", () => client.checkConnection()],
    [window, "offline", () => client.checkConnection()],
    [window, "pagehide", () => device.save()],
    [window, "pageshow", () => device.reclaim()],
  ];
  for (const [target, type, listener] of listeners) target.addEventListener(type, listener);
  showVisibility();
  return () => {
    for (const [target, type, listener] of listeners) target.removeEventListener(type, listener);
  };
}
