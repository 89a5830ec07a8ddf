// The measured works. The tools take turns at each sample, so that noise hits all alike.
import { quiet } from "./processes.js";
import { FIELDS } from "./site.js";

/**
 * @typedef {import("./tool.js").Tool} Tool
 *
 * @typedef {object} Work
 * @property {string} name
 * @property {number} [target] the most that our time may be of the faster peer's
 * @property {number} [mostBytes] the size that our answer must stay under
 * @property {number} share of the samples, for a work that takes the peers seconds
 * @property {string} [page] opened once, before the samples
 * @property {(tool: Tool) => Promise<unknown>} [before] done before each sample, untimed
 * @property {(tool: Tool, seen: string, turn: number) => () => Promise<string>} aim gives what is timed
 * @property {(turn: number) => string[]} shows what the observation must then hold
 * @property {(tool: Tool) => Promise<unknown>} [after]
 *
 * @typedef {{median: number, least: number, p90: number, bytes: number}} Timing
 */

/** @param {string} site @returns {Work[]} */
export function works(site) {
  /** @type {Pick<Work, "aim" | "shows" | "after">} */
  const opening = { aim: (tool) => () => tool.open(`${site}/form`), shows: () => ["Clicks 0.", ...FIELDS], after: (tool) => tool.close() };
  /** @type {Pick<Work, "aim" | "shows">} */
  const clicking = { aim: (tool, seen) => tool.click.bind(tool, tool.find(seen, "Clicks")), shows: (turn) => [`Clicks ${turn + 1}.`] };
  /** @param {number} turn */
  const values = (turn) => FIELDS.map((_, i) => `v${turn}x${i}`);
  return [
    { name: "New session and open a form", target: 0.5, share: 0.4, ...opening },
    { name: "The same, straight after another", share: 0.2, ...opening, before: (tool) => tool.open(`${site}/form`).then(tool.close) },
    { name: "Observe a form", target: 0.45, share: 1, page: `${site}/form`, aim: (tool) => tool.observe, shows: () => FIELDS },
    { name: "Click", target: 0.5, share: 1, page: `${site}/form`, ...clicking },
    {
      name: "Fill ten fields", target: 0.65, share: 1, page: `${site}/form`, shows: values,
      aim: (tool, seen, turn) => tool.fill.bind(tool, values(turn).map((value, i) => [tool.find(seen, FIELDS[i]), value])),
    },
    { name: "Click on a 5,000-row page", target: 0.1, mostBytes: 16_000, share: 0.2, page: `${site}/rows`, ...clicking },
  ];
}

/** @param {number[]} times @param {string} seen @returns {Timing} */
function summarise(times, seen) {
  const sorted = times.toSorted((a, b) => a - b);
  const n = sorted.length;
  return { median: (sorted[n >> 1] + sorted[(n - 1) >> 1]) / 2, least: sorted[0], p90: sorted[Math.ceil(0.9 * n) - 1], bytes: Buffer.byteLength(seen) };
}

/** @param {Work} work @param {Tool[]} tools @param {number} samples @returns {Promise<Record<string, Timing>>} */
export async function measure(work, tools, samples) {
  const lanes = [];
  for (const tool of tools) lanes.push({ tool, seen: work.page ? await tool.open(work.page) : "", times: /** @type {number[]} */ ([]) });
  // Turn 0 warms up.
  for (let turn = 0; turn <= samples; turn++) {
    for (let i = 0; i < lanes.length; i++) {
      const lane = lanes[(turn + i) % lanes.length];
      await quiet();
      await work.before?.(lane.tool);
      const timed = work.aim(lane.tool, lane.seen, turn);
      const start = performance.now();
      lane.seen = await timed();
      if (turn > 0) lane.times.push(performance.now() - start);
      const missing = work.shows(turn).find((words) => !lane.seen.includes(words));
      if (missing) throw new Error(`${work.name}: ${lane.tool.name} does not show "${missing}" in ${lane.seen.slice(0, 600)}`);
      await work.after?.(lane.tool);
    }
  }
  if (work.page) for (const tool of tools) await tool.close();
  return Object.fromEntries(lanes.map(({ tool, times, seen }) => [tool.name, summarise(times, seen)]));
}
