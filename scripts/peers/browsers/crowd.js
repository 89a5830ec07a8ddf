// Twenty browser runs at once, and the memory that each extra session takes.
import { randomUUID } from "node:crypto";
import { megabytes, quiet } from "./processes.js";

const RUNS = 20;
const MOST_MEGABYTES = 40;

/** @param {import("./ramtrail.js").Server} server @param {string} site @param {string} computer */
async function run({ request, client }, site, computer) {
  const name = randomUUID();
  const steps = [
    { action: "navigate", url: `${site}/crowd` },
    { action: "fill", label: "Field 0", value: name },
    { action: "click", role: "button", name: "Meet" },
    { action: "wait", text: `Met ${name}.`, timeout_ms: 25000 },
  ];
  let { run } = JSON.parse(await request("/api/runs", client.keys.runner, { runtime: "script", computer_id: computer, idempotency_key: name, steps }));
  while (!run.result?.outcome) ({ run } = JSON.parse(await request(`/api/runs/${run.id}?wait=60`, client.keys.runner)));
  if (run.result.outcome !== "success") throw new Error(`a run of the crowd did not succeed: ${JSON.stringify(run)}`);
}

/** @param {import("./ramtrail.js").Server} server @param {import("./site.js").Site} site @param {string[]} computers */
async function meet(server, site, computers) {
  await quiet();
  const start = performance.now();
  const gathered = site.gather(computers.length);
  const runs = Promise.all(computers.map((computer) => run(server, site.url, computer)));
  const weighed = gathered.then(async (release) => {
    const arrival = performance.now();
    await quiet();
    const memory = megabytes(server.pid);
    release();
    return { memory, held: performance.now() - arrival };
  });
  const [{ memory, held }] = await Promise.all([weighed, runs]);
  return { memory, seconds: (performance.now() - start - held) / 1000 };
}

/** @param {import("./ramtrail.js").Server} server @param {import("./site.js").Site} site */
export async function crowd(server, site) {
  const { account_id: account, keys } = server.client;
  const computers = [];
  for (let i = 0; i < RUNS; i++) {
    computers.push(JSON.parse(await server.request(`/api/admin/accounts/${account}/computers`, keys.admin, { label: `Computer ${i}` })).computer.id);
  }
  const alone = await meet(server, site, computers.slice(0, 1));
  const together = await meet(server, site, computers);
  const each = (together.memory - alone.memory) / (RUNS - 1);
  return {
    runs: RUNS, seconds: together.seconds, megabytes_with_one: alone.memory, megabytes_with_all: together.memory,
    megabytes_each: each, target: MOST_MEGABYTES, met: each < MOST_MEGABYTES,
  };
}
