import { type Call, RamtrailError, route, Transport } from "./transport.js";
import type * as t from "./types.js";

const ended = ["completed", "failed", "cancelled"];
// For the other pauses, "ready" does not show that a person has been there.
const metByAPerson = ["approval", "credential", "connection"];
const notYet = ["already_continued", "control_held", "requirement_unmet", "run_active"];
const pollSeconds = 30;

/** What is left out is read from RAM_URL, RAM_API_KEY and RAM_COMPUTER. */
export interface ClientOptions {
  url?: string;
  key?: string;
  computerId?: string;
  /** How long a request that is safe to repeat is tried again, with the same idempotency key. The default is 30 seconds. */
  patienceMs?: number;
}

/** How to wait for a run. */
export interface WaitOptions {
  /**
   * Is called once for each pause, and the wait goes on. The run is continued as soon as a person has answered an
   * approval, stored a credential or connected an account. After any other pause, call `resume`.
   */
  onPause?: (run: t.Run, pause: t.Intervention) => unknown;
  /** Ends the wait, and never the run. */
  signal?: AbortSignal;
}

/** Gives a request its idempotency key before the first attempt, so that every attempt has the same. */
function keyed<T extends { idempotency_key?: string }>(body: T): T {
  return { ...body, idempotency_key: body.idempotency_key || crypto.randomUUID() };
}

/** One account on one gateway. */
export class Client {
  readonly #http: Transport;
  #computer: string | undefined;

  constructor({ url, key, computerId, patienceMs = 30_000 }: ClientOptions = {}) {
    const env = (globalThis as { process?: { env: Record<string, string | undefined> } }).process?.env ?? {};
    this.#http = new Transport((url ?? env.RAM_URL ?? "").trim(), (key ?? env.RAM_API_KEY ?? "").trim(), patienceMs);
    this.#computer = computerId ?? env.RAM_COMPUTER;
  }

  /** Calls any route, such as request("GET", "/api/credits"). */
  async request<T>(method: string, path: `/${string}`, call?: Call): Promise<T> {
    if (!path.startsWith("/")) throw new TypeError("the path must begin with /");
    return this.#http.json(method.toUpperCase(), path, call);
  }

  /** Starts a run, and waits for it as `wait` does. */
  async run(options: t.RunOptions, waiting?: WaitOptions): Promise<t.Run> {
    return this.wait((await this.start(options)).id, waiting);
  }

  /** Starts a run and returns at once. Give an idempotency_key of your own to be safe across your program's restarts. */
  async start(options: t.RunOptions): Promise<t.Run> {
    return this.#run("POST", [], { body: keyed(await this.#filled(options)) });
  }

  /** Returns a run as it stands. */
  get(runId: string): Promise<t.Run> {
    return this.#run("GET", [runId]);
  }

  /** Follows a run and its continuations, and returns the last once it has ended or, with no `onPause`, paused. */
  async wait(runId: string, { onPause, signal }: WaitOptions = {}): Promise<t.Run> {
    for (let told = ""; ; ) {
      const run = await this.#run("GET", [runId], { query: { wait: pollSeconds }, signal });
      const paused = run.status === "waiting_for_input";
      if (run.continued_by) {
        runId = run.continued_by;
      } else if (ended.includes(run.status) || run.preparation.state === "unknown" || (paused && !onPause)) {
        return run;
      } else if (paused && told !== runId) {
        told = runId;
        await onPause?.(run, await this.pause(runId));
      } else if (paused) {
        await this.#awaitPerson(run, signal);
      }
    }
  }

  async #awaitPerson(run: t.Run, signal?: AbortSignal): Promise<void> {
    try {
      if (run.required_action?.ready && metByAPerson.includes(run.required_action.type)) {
        await this.resume(run.id);
        return;
      }
    } catch (error) {
      if (!(error instanceof RamtrailError && notYet.includes(error.code))) throw error;
    }
    // Storing a credential is no event of the run, so this wait is short.
    await this.#http.json("GET", route("runs", run.id, "events"), { query: { after: run.last_event_id, wait: 2 }, signal });
  }

  /** Yields each of a run's events as it happens, once and in order, until it ends or is continued. */
  async *events(runId: string, { after = 0, signal }: { after?: number; signal?: AbortSignal } = {}): AsyncGenerator<t.Event> {
    for (;;) {
      const page = await this.#http.json<t.EventPage>("GET", route("runs", runId, "events"), { query: { after, wait: pollSeconds }, signal });
      yield* page.events;
      if (page.ended) return;
      after = page.next_after;
    }
  }

  /** Says what a paused run needs, with the link at which a person can give it. */
  async pause(runId: string): Promise<t.Intervention> {
    return this.#http.json("GET", route("runs", runId, "intervention-descriptor"));
  }

  /** Continues a paused or ended run, and returns the new run that goes on from it. */
  resume(runId: string, options: t.ContinueRequest = {}): Promise<t.Run> {
    return this.#run("POST", [runId, "continue"], { body: keyed(options) });
  }

  /** Asks a run to stop. Nothing that it has done is undone. */
  cancel(runId: string): Promise<t.Run> {
    return this.#run("POST", [runId, "cancel"], { repeatable: true });
  }

  /** Lists the writes that a run and its predecessors sent, or were kept from sending. */
  async effects(runId: string): Promise<t.Effect[]> {
    return (await this.#http.json<t.EffectList>("GET", route("runs", runId, "effects"))).effects;
  }

  /** Lists the screenshots and downloads of a run and its predecessors. */
  async artifacts(runId: string): Promise<t.Artifact[]> {
    return (await this.#http.json<t.ArtifactList>("GET", route("runs", runId, "artifacts"))).artifacts;
  }

  /** Returns the bytes of an artifact. */
  async download(artifactId: string): Promise<Uint8Array> {
    return this.#http.send("GET", route("artifacts", artifactId));
  }

  /** Stores a file, for a run to attach or a batch to read. */
  async upload(name: string, data: Blob | Uint8Array | string): Promise<t.File> {
    const body = new FormData();
    body.set("file", new Blob([data as BlobPart]), name);
    return (await this.#http.json<t.FileAnswer>("POST", route("files"), { body, repeatable: true })).file;
  }

  /** Saves steps, or { from_run: runId }, as the next version of a recipe. Run it with { recipe: name }. */
  async saveRecipe(name: string, recipe: t.RecipeRequest): Promise<t.SavedRecipe> {
    return this.#http.json("PUT", route("recipes", name), { body: recipe });
  }

  /** Returns a saved recipe. */
  async recipe(name: string): Promise<t.SavedRecipe> {
    return this.#http.json("GET", route("recipes", name));
  }

  /** Starts a run for each of `rows`, or for each row of the file `file_id`. */
  async startBatch(run: t.RunOptions, options: Omit<t.BatchOptions, "dry_run">): Promise<t.Batch> {
    return this.#batch("POST", [], { body: keyed({ ...options, run: await this.#filled(run) }) });
  }

  /** Checks a batch and returns its rows as they were understood. Nothing starts. */
  async previewBatch(run: t.RunOptions, options: t.BatchOptions): Promise<t.BatchPreview> {
    const body = keyed({ ...options, run: await this.#filled(run), dry_run: true });
    return (await this.#http.json<Required<t.BatchAnswer>>("POST", route("batches"), { body })).preview;
  }

  /** Returns a batch once it has ended, or can go no further without a person. */
  async waitBatch(batchId: string, { signal }: { signal?: AbortSignal } = {}): Promise<t.Batch> {
    for (;;) {
      const batch = await this.#batch("GET", [batchId], { query: { wait: pollSeconds }, signal });
      if (batch.status !== "running" && batch.counts.running === 0) return batch;
    }
  }

  /** Yields a batch's rows with what came of each, in the order of the input. */
  async *batchRows(batchId: string, { state }: { state?: t.RowState } = {}): AsyncGenerator<t.BatchRow> {
    let before: string | null = null;
    do {
      const page: t.RowList = await this.#http.json("GET", route("batches", batchId, "rows"), { query: { state, before } });
      yield* page.rows;
      before = page.next_before;
    } while (before);
  }

  /** Runs again the failed rows that sent nothing. */
  retryBatch(batchId: string): Promise<t.Batch> {
    return this.#batch("POST", [batchId, "retry"]);
  }

  /** Stops a batch. What its rows have sent is not undone. */
  cancelBatch(batchId: string): Promise<t.Batch> {
    return this.#batch("POST", [batchId, "cancel"], { repeatable: true });
  }

  /** Returns the secret that verifyWebhook takes. */
  async webhookSecret(): Promise<string> {
    return (await this.#http.json<t.WebhookSecret>("GET", route("webhook-secret"))).secret;
  }

  async #run(method: string, path: string[], call?: Call): Promise<t.Run> {
    return (await this.#http.json<t.RunAnswer>(method, route("runs", ...path), call)).run;
  }

  async #batch(method: string, path: string[], call?: Call): Promise<t.Batch> {
    return (await this.#http.json<Required<t.BatchAnswer>>(method, route("batches", ...path), call)).batch;
  }

  async #filled(options: t.RunOptions): Promise<t.RunOptions> {
    const runtime = options.runtime ?? (options.steps || options.recipe || options.record ? "script" : "agent");
    return { ...options, runtime, computer_id: options.computer_id || (await this.#onlyComputer()) };
  }

  async #onlyComputer(): Promise<string> {
    if (this.#computer) return this.#computer;
    const { computers } = await this.#http.json<t.ComputerList>("GET", route("computers"));
    if (computers.length !== 1) throw new TypeError(`the account has ${String(computers.length)} computers; give computer_id, or set RAM_COMPUTER`);
    return (this.#computer = computers[0].id);
  }
}
