// What the benchmark asks of a browser tool, and what the tools' adapters share.
import { once } from "node:events";

/**
 * Each method but close and stop gives the observation that follows it, as the tool sends it.
 * @typedef {object} Tool
 * @property {string} name
 * @property {(url: string) => Promise<string>} open starts a session if there is none
 * @property {() => Promise<string>} observe
 * @property {(seen: string, label: string) => string} find gives the id of a control in an observation
 * @property {(id: string) => Promise<string>} click
 * @property {(fields: string[][]) => Promise<string>} fill takes pairs of id and text
 * @property {() => Promise<unknown>} close ends the session
 * @property {() => Promise<unknown>} stop
 *
 * @typedef {{chromium: string, folder: string}} Setup
 */

/** These keep a peer's Chromium from calling anything but the benchmark's own pages. */
export const SWITCHES = [
  "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic", "--no-first-run",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

/** @param {string} seen @param {string} label Reads a control's reference from an accessibility snapshot. */
export function findRef(seen, label) {
  const [, ref] = seen.match(new RegExp(`"${label}[^"]*"[^\\n]*?ref=(\\w+)`)) ?? [];
  if (!ref) throw new Error(`no control "${label}" in ${seen.slice(0, 600)}`);
  return ref;
}

/** Pairs replies with the calls that were sent to a child process, and fails them all if it ends. */
export class Calls {
  /** @type {Map<number, (reply: any) => void>} */
  #waiting = new Map();
  #sent = 0;

  /** @param {import("node:child_process").ChildProcess} child @param {(message: object) => void} write */
  constructor(child, write) {
    this.write = write;
    this.ended = once(child, "exit");
    this.ended.then(() => this.#waiting.forEach((answer) => answer({ error: "the process ended" })));
  }

  /** @param {object} message @returns {Promise<any>} */
  async send(message) {
    const id = ++this.#sent;
    const reply = await new Promise((resolve) => {
      this.#waiting.set(id, resolve);
      this.write({ ...message, id });
    });
    this.#waiting.delete(id);
    if (reply.error) throw new Error(JSON.stringify(reply.error));
    return reply.result;
  }

  /** @param {{id: number}} reply */
  receive(reply) {
    this.#waiting.get(reply.id)?.(reply);
  }
}
