// What Linux tells of the processes that the benchmark started.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const REST = 40;
const LONGEST_REST = 1500;

/** @param {string} pid @param {string} file Gives "" for a process that has ended or is somebody else's. */
function read(pid, file) {
  try {
    return fs.readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    return "";
  }
}

/** @param {number} root Lists a process and all that descend from it, each with the clock ticks that it has used. */
function family(root) {
  const all = fs.readdirSync("/proc").filter((name) => /^\d+$/.test(name)).map((pid) => {
    const fields = read(pid, "stat").replace(/^.*\) /s, "").split(" ");
    return { pid, parent: fields[1], ticks: Number(fields[11]) + Number(fields[12]) };
  });
  const members = all.filter(({ pid }) => pid === String(root));
  for (const member of members) members.push(...all.filter(({ parent }) => parent === member.pid));
  return members;
}

/** @param {number} root Sums the proportional set sizes, in which shared memory counts once. */
export function megabytes(root) {
  return family(root).reduce((sum, { pid }) => sum + Number(read(pid, "smaps_rollup").match(/^Pss:\s+(\d+)/m)?.[1] ?? 0), 0) / 1024;
}

/** Waits until what one tool does after its answer can no longer slow the next. */
export async function quiet() {
  const used = () => family(process.pid).slice(1).reduce((sum, { ticks }) => sum + ticks, 0);
  for (let waited = 0, before = -1, now; waited < LONGEST_REST && (now = used()) !== before; waited += REST) {
    before = now;
    await sleep(REST);
  }
}
