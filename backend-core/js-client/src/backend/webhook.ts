import { MusterError } from "../errors.js";

const MAX_AGE_SECONDS = 300;

/** The headers of a Node.js request, or those of a Fetch API request. */
export type WebhookHeaders =
  Readonly<Record<string, string | readonly string[] | undefined>> | { get(name: string): string | null };

/**
 * Says whether a webhook request was signed with the secret in the last five minutes, as Standard Webhooks describes.
 *
 * @param secret the value of `MUSTER_WEBHOOK_SECRET`
 * @param body the request's body as it arrived, not parsed and written again
 */
export async function verifyWebhook(secret: string, headers: WebhookHeaders, body: string): Promise<boolean> {
  const keyBytes = typeof secret === "string" ? fromBase64(secret.trim().replace(/^whsec_/, "")) : undefined;
  if (!keyBytes?.length) throw new MusterError("bad_input", "The webhook secret must be whsec_ followed by base64.");
  const header = (name: string) => {
    const value = typeof headers.get === "function" ? headers.get(name) : (headers as Record<string, unknown>)[name];
    return typeof value === "string" ? value : "";
  };
  const time = header("webhook-timestamp");
  if (!(Math.abs(Date.now() / 1000 - Number(time)) < MAX_AGE_SECONDS)) return false;

  const key = await crypto.subtle.importKey("raw", keyBytes, { name: "HMAC", hash: "SHA-256" }, false, ["verify"]);
  const signed = new TextEncoder().encode(`${header("webhook-id")}.${time}.${body}`);
  for (const entry of header("webhook-signature").split(" ")) {
    const signature = entry.startsWith("v1,") ? fromBase64(entry.slice(3)) : undefined;
    if (signature && (await crypto.subtle.verify("HMAC", key, signature, signed))) return true;
  }
  return false;
}

function fromBase64(text: string) {
  try {
    return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  } catch {
    return undefined;
  }
}
