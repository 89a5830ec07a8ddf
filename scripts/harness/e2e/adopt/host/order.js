// An MCP host on the TypeScript SDK. It starts an order, follows it, meets a pause and continues it.
// Usage: node order.js http|stdio links|plain ADDRESS, with RAM_URL, RAM_API_KEY, BINARY and SITE.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const [transport, pauses, address] = process.argv.slice(2);
const { RAM_URL, RAM_API_KEY, BINARY, SITE } = process.env;

const client = new Client({ name: "test-host", version: "1" }, { capabilities: pauses === "links" ? { elicitation: { url: {} } } : {} });
// The SDK also reports its own closing, and progress that it reads together with the result.
client.onerror = (error) => /AbortError|progress notification for an unknown token/.test(error.message) || console.error(error);
/** @type {string[]} */
const offered = [];
if (pauses === "links") {
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
    offered.push(params.url);
    return { action: "accept" };
  });
}
await client.connect(
  transport === "http"
    ? new StreamableHTTPClientTransport(new URL("/mcp", RAM_URL), { requestInit: { headers: { Authorization: `Bearer ${RAM_API_KEY}` } } })
    : new StdioClientTransport({ command: BINARY, args: ["mcp"], env: { RAM_URL, RAM_API_KEY } }),
);

/** @type {string[]} */
const progress = [];

/**
 * Calls a tool. The SDK checks its answer against the tool's output schema.
 * @param {string} name
 * @param {object} args
 */
async function call(name, args = {}) {
  const result = await client.callTool({ name, arguments: args }, undefined, { timeout: 120_000, onprogress: (p) => progress.push(p.message) });
  assert.ok(!result.isError, JSON.stringify(result));
  assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
  return { ...result.structuredContent, content: result.content };
}

/** @param {string} run_id */
async function follow(run_id) {
  for (;;) {
    const answer = await call("run_get", { run_id, wait: 30 });
    if (answer.run.result) return answer;
  }
}

const { tools } = await client.listTools();
assert.equal(tools.length, 31);
assert.match(client.getInstructions(), /run_start/);

const computer_id = (await call("computers_list")).computers[0].id;
assert.equal((await call("computer_status", { computer_id })).brain.configured, true);

const request = {
  runtime: "agent",
  computer_id,
  idempotency_key: "order",
  prompt: `Order tea to ${address}`,
  start_url: SITE,
  allow_mutations: true,
  policy: { authorize: ["purchase"] },
};
const run_id = (await call("run_start", request)).run.id;
const again = await call("run_start", request);
assert.deepEqual([again.run.id, again.duplicate], [run_id, true]);

const paused = await follow(run_id);
const link = `${RAM_URL}/console/runs/${run_id}/intervention`;
assert.equal(paused.run.required_action.type, "takeover");
assert.ok(paused.content[1].text.includes(link));
assert.equal(paused.pause.url, link, "a host that reads only structuredContent has the link too");
assert.deepEqual(offered, pauses === "links" ? [link] : []);
assert.equal((await call("run_intervention", { run_id })).url, link);
assert.equal((await call("run_get", { run_id })).run.status, "waiting_for_input", "accepting a link must not continue the run");

const next = (await call("run_continue", { run_id, idempotency_key: "go-on" })).run.id;
const { run } = await follow(next);
assert.deepEqual([run.status, run.result.outcome, run.previous_run_id], ["completed", "success", run_id]);
assert.ok(progress.length > 0, "waiting reports progress");

const { events } = await call("run_events", { run_id: next, limit: 1000 });
assert.deepEqual(
  events.map((event) => event.id),
  Array.from({ length: run.last_event_id }, (_, i) => i + 1),
);
assert.deepEqual((await call("run_effects", { run_id: next })).effects.map((effect) => effect.state), ["answered"]);
assert.ok((await call("run_recipe", { run_id: next })).steps.length > 0);
assert.equal((await call("runs_list")).runs.length, 2);
assert.equal((await call("run_cancel", { run_id: next })).run.status, "completed");
assert.match((await call("run_viewer", { run_id: next })).url, /viewer$/);
await call("run_artifacts", { run_id: next });

const { page } = await call("browser", { action: "open", url: `${SITE}/hello`, request_id: "open-hello" });
assert.equal(page.controls[0].label, "Report");
await call("browser", { action: "close", page_id: page.page_id, request_id: "close-hello" });

const refused = await client.callTool({ name: "run_continue", arguments: { run_id, idempotency_key: "twice" } });
assert.ok(refused.isError);
const { code, continued_by } = JSON.parse(refused.content[0].text);
assert.deepEqual([code, continued_by], ["already_continued", next]);

await client.close();
