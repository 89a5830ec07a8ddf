// agent-browser through its native command, with an action and its snapshot in one batch.
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { findRef, SWITCHES } from "./tool.js";

/** @param {import("./tool.js").Setup} setup @returns {Promise<import("./tool.js").Tool>} */
export async function agentBrowser({ chromium, folder }) {
  const program = path.join(import.meta.dirname, `node_modules/agent-browser/bin/agent-browser-linux-${process.arch}`);
  fs.chmodSync(program, 0o755);
  let session = 0;
  let open = false;

  /** @param {string[]} args */
  async function run(...args) {
    const env = {
      PATH: process.env.PATH, HOME: folder, AGENT_BROWSER_SESSION: `s${session}`, AGENT_BROWSER_EXECUTABLE_PATH: chromium,
      AGENT_BROWSER_IDLE_TIMEOUT_MS: "60000", AGENT_BROWSER_ARGS: SWITCHES.join("\n"),
    };
    open = true;
    return (await promisify(execFile)(program, args, { cwd: folder, env, maxBuffer: 1 << 26 })).stdout;
  }

  /** @param {string[]} commands */
  const act = (...commands) => run("batch", "--bail", ...commands, "snapshot");

  async function close() {
    if (open) await run("close");
    open = false;
    session++;
  }

  return {
    name: "agent-browser",
    open: (url) => act(`open ${url}`),
    observe: () => run("snapshot"),
    find: findRef,
    click: (ref) => act(`click @${ref}`),
    fill: (fields) => act(...fields.map(([ref, text]) => `fill @${ref} ${text}`)),
    close,
    stop: close,
  };
}
