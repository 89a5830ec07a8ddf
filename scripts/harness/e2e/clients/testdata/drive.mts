// Uses the installed package as a program would. It prints "approve RUN" for a person, and reads a webhook from its input.
import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { type BrowserAction, Client, InvalidWebhookError, verifyWebhook } from "ramtrail";

async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

const { SITE = "", GOAL, HOOK, NOWHERE } = process.env;
const client = new Client();

const paused = await client.run({ prompt: GOAL, start_url: SITE, allow_mutations: true, webhook_url: HOOK });
assert.equal(paused.required_action?.type, "approval");
await assert.rejects(client.resume(paused.id), { code: "requirement_unmet" });
await assert.rejects(client.wait(paused.id, { onPause: () => {}, signal: AbortSignal.timeout(100) }), { name: "TimeoutError" });

const run = await client.wait(paused.id, { onPause: (waiting, pause) => console.log("approve", waiting.id, pause.url) });
assert.deepEqual([run.result?.outcome, run.root_run_id], ["success", paused.id]);
assert.deepEqual(
  (await all(client.events(run.id, { after: 1 }))).map((event) => event.id),
  Array.from({ length: run.last_event_id - 1 }, (_, i) => i + 2),
);
assert.equal((await client.effects(run.id)).filter((effect) => effect.state === "answered").length, 1);
const [picture] = await client.artifacts(run.id);
assert.equal((await client.download(picture.id)).length, picture.size);

const secret = await client.webhookSecret();
const hook = (await json(process.stdin)) as { headers: Record<string, string>; stale: Record<string, string>; body: string };
assert.match((await verifyWebhook(secret, hook.headers, Buffer.from(hook.body))).event.type, /^run\./);
await assert.rejects(verifyWebhook(secret, new Headers(hook.headers), hook.body + " "), InvalidWebhookError);
await assert.rejects(verifyWebhook(secret, hook.stale, hook.body), /five minutes/);

assert.equal((await client.saveRecipe("order", { from_run: run.id })).version, 1);
const steps: BrowserAction[] = [
  { action: "navigate", url: SITE + "/teas/{{tea}}" },
  { action: "extract", selector: "h1", as: "name" },
];
await client.saveRecipe("look", { steps, variables: { tea: "assam" } });
assert.equal((await client.recipe("look")).steps.length, steps.length);
const file = await client.upload("teas März.csv", "Tea\nassam\njasmine\n");
assert.equal((await client.previewBatch({ recipe: "look" }, { file_id: file.id })).total, 2);
const batch = await client.waitBatch((await client.startBatch({ recipe: "look" }, { file_id: file.id, key: "Tea" })).id);
const rows = await all(client.batchRows(batch.id));
assert.deepEqual(
  rows.map((row) => [row.key, (row.data as { name: string }).name.toLowerCase().includes(row.key)]),
  [
    ["assam", true],
    ["jasmine", true],
  ],
);

await assert.rejects(client.get("../computers"), { status: 404 });
await assert.rejects(new Client({ url: NOWHERE }).get("run"), { code: "no_answer" });
