// A client whose types are generated from the gateway's own OpenAPI document.
// It orders from a shop by script, follows the run, and prints what it read.
import createClient from "openapi-fetch";
import type { components, paths } from "./api.js";

type Schemas = components["schemas"];

const [baseUrl, script] = process.argv.slice(2);
const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${process.env.RAM_API_KEY}` } });

async function call<T>(request: Promise<{ data?: T; error?: Schemas["Failure"] }>): Promise<T> {
  const { data, error } = await request;
  if (data === undefined) throw new Error(`${error?.code}: ${error?.error}`);
  return data;
}

const { computers } = await call(api.GET("/api/computers"));
const { start_url, steps, variables, policy }: Schemas["RunRequest"] = JSON.parse(script);
const created = await call(api.POST("/api/runs", {
  params: { header: { "Idempotency-Key": "generated-client" } },
  body: { runtime: "script", computer_id: computers[0].id, allow_mutations: true, start_url, steps, variables, policy },
}));

const path = { id: created.run.id };
let run = created.run;
while (run.result === null) {
  ({ run } = await call(api.GET("/api/runs/{id}", { params: { path, query: { wait: 30 } } })));
}
const page = await call(api.GET("/api/runs/{id}/events", { params: { path, query: { after: run.last_event_id - 1 } } }));
if (typeof page === "string") throw new Error("a stream came, though none was asked for");
const { effects } = await call(api.GET("/api/runs/{id}/effects", { params: { path } }));
const browser = await call(api.POST("/api/browser", { body: { mode: "agent", action: "sessions" } }));
const { error } = await api.GET("/api/runs/{id}", { params: { path: { id: "absent" } } });

// @ts-expect-error The document knows no such runtime, so neither do the types.
const wrong: Schemas["Runtime"] = "guess";
void wrong;

console.log(JSON.stringify({ run, last_event: page.events[0].type, effects, sessions: browser.sessions, missing: error?.code }));
