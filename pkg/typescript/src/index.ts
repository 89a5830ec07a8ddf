export { Client, type ClientOptions, type WaitOptions } from "./client.js";
export { RamtrailError } from "./transport.js";
export type * from "./types.js";
export { InvalidWebhookError, verifyWebhook } from "./webhook.js";
