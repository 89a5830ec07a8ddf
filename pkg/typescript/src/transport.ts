import type { Failure } from "./types.js";

// It outlasts the longest wait that the gateway allows.
const attemptMs = 90_000;
const passingStatuses = [429, 502, 503, 504];

/** The gateway's refusal or, with the code "no_answer", the lack of any answer. */
export class RamtrailError extends Error {
  override readonly name = "RamtrailError";
  readonly code: string;
  /** The key that the request had. Send it again to learn whether the request took effect. */
  idempotencyKey?: string;

  constructor(
    readonly status: number,
    readonly body: Failure,
    options?: ErrorOptions,
  ) {
    super(`${body.error} (${body.code}). ${body.retry_note}`, options);
    this.code = body.code;
  }
}

/** What a request has beside its method and its path. */
export interface Call {
  body?: object;
  query?: Record<string, string | number | null | undefined>;
  /** By default a POST is repeated only if it has an idempotency key. */
  repeatable?: boolean;
  signal?: AbortSignal;
}

/** Joins the segments of a path below /api, each as text. */
export function route(...segments: string[]): string {
  if (segments.some((segment) => /^\.*$/.test(segment))) throw new TypeError(`${JSON.stringify(segments)} holds an empty id or name`);
  return "/api/" + segments.map(encodeURIComponent).join("/");
}

function parse(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}

/** The way to one gateway. */
export class Transport {
  readonly #url: string;
  readonly #key: string;
  readonly #patienceMs: number;
  #answered = false;

  constructor(url: string, key: string, patienceMs: number) {
    if (!/^https?:\/\//.test(url) || !key) {
      throw new TypeError('give an http or https url and a key, or set RAM_URL and RAM_API_KEY: eval "$(ramtrail env)"');
    }
    if (!/^[ -~]+$/.test(key)) throw new TypeError("the key holds a character that no key has");
    this.#url = url.replace(/\/+$/, "");
    this.#key = key;
    this.#patienceMs = patienceMs;
  }

  /** Calls a route whose answer is JSON. */
  async json<T>(method: string, path: string, call: Call = {}): Promise<T> {
    const answer = parse(await this.send(method, path, call));
    if (answer === undefined) throw this.#noAnswer(200, "something else answered");
    return answer as T;
  }

  /** Sends the same request until there is an answer, a lasting refusal, or no patience left. */
  async send(method: string, path: string, { body, query = {}, repeatable, signal }: Call = {}): Promise<Uint8Array<ArrayBuffer>> {
    const url = new URL(this.#url + path);
    for (const [name, value] of Object.entries(query)) if (value != null) url.searchParams.set(name, String(value));
    const key = (body as { idempotency_key?: string } | undefined)?.idempotency_key;
    const headers: Record<string, string> = { Authorization: `Bearer ${this.#key}` };
    if (!(body instanceof FormData)) headers["Content-Type"] = "application/json";
    // A redirect would carry the key to wherever it points.
    const request: RequestInit = { method, headers, redirect: "manual", body: body instanceof FormData ? body : JSON.stringify(body) };
    let giveUp: number | undefined;
    for (let pause = 100; ; pause = Math.min(2 * pause, 2000)) {
      const outcome = await this.#attempt(url, request, signal);
      if (!(outcome instanceof RamtrailError)) return outcome;
      outcome.idempotencyKey = key;
      giveUp ??= Date.now() + this.#patienceMs;
      const wait = Math.max(pause * (0.7 + 0.6 * Math.random()), 1000 * (outcome.body.retry_after ?? 0));
      if (!(repeatable ?? (method !== "POST" || key)) || !this.#isPassing(outcome) || Date.now() + wait > giveUp) throw outcome;
      await new Promise((resolve) => setTimeout(resolve, wait));
    }
  }

  #isPassing(error: RamtrailError): boolean {
    // An address that has never answered, and cannot be connected to, is more likely wrong than restarting.
    const neverReached = !this.#answered && /ECONNREFUSED|ENOTFOUND|CERT/.test(error.message);
    return passingStatuses.includes(error.status) || (error.status === 0 && !neverReached);
  }

  async #attempt(url: URL, request: RequestInit, signal?: AbortSignal): Promise<Uint8Array<ArrayBuffer> | RamtrailError> {
    let response: Response, bytes: Uint8Array<ArrayBuffer>;
    try {
      response = await fetch(url, { ...request, signal: AbortSignal.any([AbortSignal.timeout(attemptMs), ...(signal ? [signal] : [])]) });
      bytes = new Uint8Array(await response.arrayBuffer());
    } catch (cause) {
      signal?.throwIfAborted();
      return this.#noAnswer(0, (cause as { cause?: { code?: string } }).cause?.code ?? String(cause), cause);
    }
    this.#answered = true;
    if (response.ok) return bytes;
    const failure = parse(bytes) as Failure | null | undefined;
    if (failure?.code && failure.error) return new RamtrailError(response.status, failure);
    return this.#noAnswer(response.status, `something else answered ${String(response.status)}`);
  }

  #noAnswer(status: number, why: string, cause?: unknown): RamtrailError {
    const error = `no gateway answered at ${this.#url}: ${why}`;
    return new RamtrailError(status, { ok: false, code: "no_answer", error, retry_note: 'Start "ramtrail serve", or correct the URL.' }, { cause });
  }
}
