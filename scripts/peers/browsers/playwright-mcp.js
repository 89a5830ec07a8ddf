// playwright-mcp over stdio, with its fixed wait after each action turned off.
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { Calls, findRef, SWITCHES } from "./tool.js";

/** @param {import("./tool.js").Setup} setup @returns {Promise<import("./tool.js").Tool>} */
export async function playwrightMCP({ chromium, folder }) {
  const config = path.join(folder, "mcp.json");
  const launchOptions = { executablePath: chromium, headless: true, args: SWITCHES, chromiumSandbox: !SWITCHES.includes("--no-sandbox") };
  fs.writeFileSync(config, JSON.stringify({
    browser: { browserName: "chromium", isolated: true, launchOptions },
    timeouts: { action: 30000, settle: 0 },
  }));
  const program = path.join(import.meta.dirname, "node_modules/@playwright/mcp/cli.js");
  const child = spawn(process.execPath, [program, "--config", config], { cwd: folder, stdio: ["pipe", "pipe", "inherit"] });
  const calls = new Calls(child, (message) => child.stdin.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n"));
  readline.createInterface({ input: child.stdout }).on("line", (line) => calls.receive(JSON.parse(line)));
  await calls.send({ method: "initialize", params: { protocolVersion: "2025-03-26", capabilities: {}, clientInfo: { name: "bench", version: "1" } } });
  calls.write({ method: "notifications/initialized" });

  /** @param {string} name @param {object} [args] @returns {Promise<string>} */
  async function call(name, args = {}) {
    const result = await calls.send({ method: "tools/call", params: { name, arguments: args } });
    const text = result.content.map((/** @type {{text: string}} */ part) => part.text).join("");
    if (result.isError) throw new Error(text);
    return text;
  }

  /** @param {string} name @param {object} args An action that links to its snapshot is not asked for a second one. */
  async function act(name, args) {
    const [, file] = (await call(name, args)).match(/\[Snapshot\]\((.+?)\)/) ?? [];
    return file ? fs.readFileSync(path.resolve(folder, file), "utf8") : call("browser_snapshot");
  }

  return {
    name: "playwright-mcp",
    open: (url) => act("browser_navigate", { url }),
    observe: () => call("browser_snapshot"),
    find: findRef,
    click: (target) => act("browser_click", { target }),
    fill: (fields) => act("browser_fill_form", { fields: fields.map(([target, value]) => ({ target, value, name: target, type: "textbox" })) }),
    close: () => call("browser_close"),
    stop() {
      child.stdin.end();
      return calls.ended;
    },
  };
}
