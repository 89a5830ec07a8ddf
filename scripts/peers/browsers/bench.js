// Measures ramtrail beside agent-browser, playwright-mcp and bare CDP, in one
// run and on one Chromium. Run it with `make bench-browser`; it needs Linux.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { agentBrowser } from "./agent-browser.js";
import { bareCDP } from "./bare-cdp.js";
import { crowd } from "./crowd.js";
import { playwrightMCP } from "./playwright-mcp.js";
import { ramtrail, serve } from "./ramtrail.js";
import { serveSite } from "./site.js";
import { measure, works } from "./works.js";

const PEERS = ["agent-browser", "playwright-mcp"];
const COLUMNS = ["ramtrail", ...PEERS, "bare CDP"];

const { values: flags } = parseArgs({
  options: {
    binary: { type: "string", default: "bin/ramtrail" },
    json: { type: "string", default: "bin/bench/browser.json" },
    samples: { type: "string", default: "30" },
    only: { type: "string", default: "" },
  },
});
if (!/^[1-9]\d*$/.test(flags.samples)) throw new Error(`--samples takes a whole number above 0, not "${flags.samples}"`);

/** @param {string} name */
const chosen = (name) => name.toLowerCase().includes(flags.only.toLowerCase());

/** @param {import("./works.js").Work} work @param {import("./tool.js").Tool[]} tools */
async function compare(work, tools) {
  const samples = Math.ceil(work.share * Number(flags.samples));
  const timings = await measure(work, tools, samples);
  const ratio = timings.ramtrail.median / Math.min(...PEERS.map((peer) => timings[peer].median));
  const met = work.target && ratio <= work.target && timings.ramtrail.bytes < (work.mostBytes ?? Infinity);
  const verdict = work.target ? `${work.target}, ${met ? "met" : "MISSED"}` : "";
  printRow(work.name, ...COLUMNS.map((tool) => timings[tool].median.toFixed(1)), ratio.toFixed(2), verdict);
  if (work.mostBytes) printRow("  bytes in its observation", ...COLUMNS.map((tool) => String(timings[tool].bytes)));
  const values = Object.fromEntries(COLUMNS.map((tool) => [tool, timings[tool].median]));
  return { work: work.name, unit: "ms", values, samples, ratio, target: work.target, met, milliseconds: timings };
}

/** @param {string} name @param {string[]} cells */
function printRow(name, ...cells) {
  console.log((name.padEnd(32) + cells.map((cell, i) => cell.padStart(i < COLUMNS.length ? COLUMNS[i].length + 2 : 12)).join("")).trimEnd());
}

const chromium = execFileSync("which", [process.env.RAM_CHROMIUM || "chromium-headless-shell"], { encoding: "utf8" }).trim();
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "ramtrail-bench-"));
const setup = () => ({ chromium, folder: fs.mkdtempSync(scratch + path.sep) });
const site = await serveSite();
/** @type {{stop: () => Promise<unknown>}[]} */
const running = [];
const stopAll = () => Promise.allSettled(running.splice(0).map((each) => each.stop()));

/** @template {{stop: () => Promise<unknown>}} T @param {T} started */
function keep(started) {
  running.push(started);
  return started;
}

try {
  const version = execFileSync(chromium, ["--version"], { encoding: "utf8", stdio: "pipe" }).trim();
  console.log(`${version} on ${os.availableParallelism()} cores of ${os.cpus()[0].model}, load ${os.loadavg()[0].toFixed(1)}\n`);
  const tools = [keep(ramtrail(await serve(flags.binary, setup(), site.host)))];
  for (const start of [agentBrowser, playwrightMCP, bareCDP]) tools.push(keep(await start(setup())));
  printRow("Median, in ms", ...COLUMNS, "Ratio", "Target");
  const rows = [];
  for (const work of works(site.url).filter(({ name }) => chosen(name))) rows.push(await compare(work, tools));
  console.log("\nThe ratio is ramtrail's time over the faster peer's. The peers return the whole page; ramtrail and bare CDP cut it.");
  await stopAll();

  // A new server has no freed memory to reuse.
  const many = chosen("runs at once") ? await crowd(keep(await serve(flags.binary, setup(), site.host)), site) : undefined;
  if (many) {
    console.log(`${many.runs} runs at once finished in ${many.seconds.toFixed(1)} s, at ${many.megabytes_each.toFixed(1)} MB for each extra ` +
      `session (target under ${many.target}, ${many.met ? "met" : "MISSED"}).`);
  }
  fs.mkdirSync(path.dirname(flags.json), { recursive: true });
  fs.writeFileSync(flags.json, JSON.stringify(rows, null, 2) + "\n");
  console.log(`Wrote ${flags.json}`);
} finally {
  await stopAll();
  site.close();
  fs.rmSync(scratch, { recursive: true, force: true });
}
