import type { BatchNotice, Notice } from "./types.js";

const toleranceSeconds = 300;

/** The request is not a fresh notice from the gateway. */
export class InvalidWebhookError extends Error {
  override readonly name = "InvalidWebhookError";
}

const fromBase64 = (text: string) => Uint8Array.from(atob(text), (char) => char.charCodeAt(0));

/** Returns the notice in a request's exact bytes, if it is signed with the account's secret and under five minutes old. */
export async function verifyWebhook(
  secret: string,
  headers: Headers | Record<string, string | string[] | undefined>,
  body: string | Uint8Array,
): Promise<Notice | BatchNotice> {
  const entries = headers instanceof Headers ? [...headers] : Object.entries(headers);
  const header = (name: string) => String(entries.find(([given]) => given.toLowerCase() === name)?.[1] ?? "");
  const text = typeof body === "string" ? body : new TextDecoder().decode(body);
  const key = await crypto.subtle.importKey("raw", fromBase64(secret.replace(/^whsec_/, "")), { name: "HMAC", hash: "SHA-256" }, false, ["verify"]);
  const signed = new TextEncoder().encode(`${header("webhook-id")}.${header("webhook-timestamp")}.${text}`);
  const signatures = header("webhook-signature").match(/(?<=v1,)[A-Za-z0-9+/]{43}=/g) ?? [];
  const verdicts = await Promise.all(signatures.map((signature) => crypto.subtle.verify("HMAC", key, fromBase64(signature), signed)));
  if (!verdicts.includes(true)) throw new InvalidWebhookError("the signature is not that of this secret and these bytes");
  if (Math.abs(Date.now() / 1000 - Number(header("webhook-timestamp"))) > toleranceSeconds) {
    throw new InvalidWebhookError("the notice was signed more than five minutes from now");
  }
  return JSON.parse(text) as Notice | BatchNotice;
}
