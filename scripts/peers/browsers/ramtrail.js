// The built binary with its default settings, through its HTTP API.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import path from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

async function freeAddress() {
  const probe = net.createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = /** @type {net.AddressInfo} */ (probe.address());
  await once(probe.close(), "close");
  return `127.0.0.1:${port}`;
}

/** @typedef {Awaited<ReturnType<typeof serve>>} Server */

/** @param {string} binary @param {import("./tool.js").Setup} setup @param {string} site the host that its browser may reach */
export async function serve(binary, { chromium, folder }, site) {
  const address = await freeAddress();
  const data = path.join(folder, "data");
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("RAM_")));
  const env = { ...inherited, RAM_DATA: data, RAM_LISTEN: address, RAM_CHROMIUM: chromium, RAM_EGRESS_ALLOW: site };
  const child = spawn(binary, ["serve"], { env, stdio: ["ignore", "ignore", "pipe"] });
  const [log, ended] = [text(child.stderr), once(child, "exit")];
  const agent = new http.Agent({ keepAlive: true });

  /** @param {string} route @param {string} key @param {object} [body] Gives the answer's text, and fails unless it is a success. */
  async function request(route, key, body) {
    const headers = { "authorization": `Bearer ${key}`, "content-type": "application/json" };
    const sent = http.request(`http://${address}${route}`, { agent, headers, method: body ? "POST" : "GET" }).end(JSON.stringify(body));
    const [response] = await once(sent, "response");
    const answer = await text(response);
    if (response.statusCode >= 300) throw new Error(`${route} answered ${response.statusCode}: ${answer.slice(0, 600)}`);
    return answer;
  }

  while (!(await request("/readyz", "").then(() => true, () => false))) {
    if (child.exitCode !== null) throw new Error(`ramtrail did not start: ${await log}`);
    await sleep(50);
  }
  /** @type {{account_id: string, keys: {admin: string, runner: string}}} */
  const client = JSON.parse(fs.readFileSync(path.join(data, "client.json"), "utf8"));
  return {
    pid: /** @type {number} */ (child.pid),
    client,
    request,
    stop() {
      agent.destroy();
      child.kill();
      return ended;
    },
  };
}

/** @param {Server} server @returns {import("./tool.js").Tool} */
export function ramtrail(server) {
  /** @type {{page_id: string, controls: {id: string, label: string}[]} | undefined} */
  let page;

  /** @param {string} action @param {object} [more] */
  async function act(action, more) {
    const id = action === "snapshot" ? undefined : randomUUID();
    const body = { mode: "agent", action, request_id: id, page_id: action === "open" ? undefined : page?.page_id, ...more };
    const seen = await server.request("/api/browser", server.client.keys.runner, body);
    const answer = JSON.parse(seen);
    if (!answer.action_ok) throw new Error(seen.slice(0, 600));
    page = answer.page;
    return seen;
  }

  return {
    name: "ramtrail",
    open: (url) => act("open", { url }),
    observe: () => act("snapshot"),
    find: (_, label) => page?.controls.find((each) => each.label.startsWith(label))?.id ?? "",
    click: (id) => act("click", { target_id: id }),
    fill: (fields) => act("fill_form", { fields: Object.fromEntries(fields) }),
    close: () => act("close"),
    stop: server.stop,
  };
}
