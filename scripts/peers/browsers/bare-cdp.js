// The limit: the fewest DevTools commands that do each job. It checks no
// target, waits for nothing to settle, and reads no frames or shadow roots.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { Calls, SWITCHES } from "./tool.js";

// Runs in the page, and stops where ramtrail does: at 40 controls and 8,000 characters.
function glance() {
  const controls = [];
  let text = "";
  const nodes = document.createTreeWalker(document.body, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  while ((controls.length < 40 || text.length < 8000) && nodes.nextNode()) {
    const node = /** @type {HTMLInputElement | Text} */ (nodes.currentNode);
    if (node instanceof Text) text += node.data;
    else if (controls.length < 40 && node.matches("a, button, input")) {
      const { x, y, width, height } = node.getBoundingClientRect();
      controls.push({ id: [x + width / 2, y + height / 2].join(), label: (node.labels?.[0] ?? node).textContent?.trim(), value: node.value });
    }
  }
  return JSON.stringify({ text, controls });
}

/** @param {import("./tool.js").Setup} setup @returns {Promise<import("./tool.js").Tool>} */
export async function bareCDP({ chromium, folder }) {
  const switches = [...SWITCHES, "--headless", "--remote-debugging-pipe", "--no-startup-window", "--disable-gpu-compositing"];
  const child = spawn(chromium, switches, { cwd: folder, stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
  const [commands, replies] = /** @type {import("node:stream").Duplex[]} */ (child.stdio.slice(3));
  const calls = new Calls(child, (message) => commands.write(JSON.stringify(message) + "\0"));
  const events = new EventEmitter();
  let unread = "";
  replies.setEncoding("utf8").on("data", (chunk) => {
    const messages = (unread + chunk).split("\0");
    unread = messages.pop() ?? "";
    for (const message of messages.map((each) => JSON.parse(each))) {
      if (message.id) calls.receive(message);
      else events.emit(message.method);
    }
  });

  /** @type {{browserContextId: string, sessionId: string} | undefined} */
  let session;
  /** @param {string} method @param {object} [params] */
  const send = (method, params) => calls.send({ method, params, sessionId: method.startsWith("Target.") ? undefined : session?.sessionId });
  /** @param {string} expression */
  const evaluate = async (expression) => (await send("Runtime.evaluate", { expression })).result.value;
  const observe = () => evaluate(`(${glance})()`);

  async function newSession() {
    const { browserContextId } = await send("Target.createBrowserContext");
    const { targetId } = await send("Target.createTarget", { url: "about:blank", browserContextId });
    const { sessionId } = await send("Target.attachToTarget", { targetId, flatten: true });
    return { browserContextId, sessionId };
  }

  return {
    name: "bare CDP",
    async open(url) {
      session ??= await newSession();
      await send("Page.enable");
      await Promise.all([once(events, "Page.domContentEventFired"), send("Page.navigate", { url })]);
      return observe();
    },
    observe,
    find: (seen, label) => JSON.parse(seen).controls.find((/** @type {{label: string}} */ each) => each.label.startsWith(label)).id,
    async click(id) {
      const [x, y] = id.split(",").map(Number);
      await Promise.all(["mousePressed", "mouseReleased"].map((type) => send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1 })));
      return observe();
    },
    async fill(fields) {
      for (const [id, text] of fields) {
        await evaluate(`{ const field = document.elementFromPoint(${id}); field.focus(); field.select(); }`);
        await send("Input.insertText", { text });
      }
      return observe();
    },
    async close() {
      if (session) await send("Target.disposeBrowserContext", { browserContextId: session.browserContextId });
      session = undefined;
    },
    stop() {
      commands.end();
      return calls.ended;
    },
  };
}
