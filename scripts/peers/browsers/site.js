// The pages that every tool is measured on, served on loopback.
import { once } from "node:events";
import http from "node:http";

export const FIELDS = Array.from({ length: 10 }, (_, i) => `Field ${i}`);
const ROWS = 5000;

const counter = `<!doctype html><title>Bench</title>
<button type=button onclick="this.textContent = 'Clicks ' + (window.n = (window.n ?? 0) + 1) + '.'">Clicks 0.</button>`;
const form = `${counter}<form>${FIELDS.map((label, i) => `<p><label>${label} <input name=f${i}></label>`).join("")}</form>`;
const rows = Array.from({ length: ROWS }, (_, i) => `<tr><td><a href="/item/${i}">Item ${i}</a><td>Row text ${i}`);

/** @type {Record<string, string>} */
const PAGES = {
  "/form": form,
  "/rows": `${counter}<table>${rows.join("")}</table>`,
  "/crowd": `${form}<output id=news></output>
<button onclick="fetch('/meet?' + document.forms[0].f0.value).then((r) => r.text()).then((text) => news.value = text)">Meet</button>`,
};

/** @typedef {Awaited<ReturnType<typeof serveSite>>} Site */

export async function serveSite() {
  /** @type {(name: string, response: http.ServerResponse) => void} */
  let arrive = () => {};
  const server = http.createServer((request, response) => {
    const { pathname, search } = new URL(request.url ?? "", "http://site");
    if (pathname === "/meet") return arrive(search.slice(1), response);
    response.writeHead(pathname in PAGES ? 200 : 404, { "content-type": "text/html" }).end(PAGES[pathname]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
  return {
    host,
    url: `http://${host}`,

    /**
     * Holds the pages that ask to meet until so many have, which shows that they are open at once.
     * @param {number} size
     * @returns {Promise<() => void>} what lets them go on
     */
    gather: (size) => new Promise((resolve) => {
      /** @type {Map<string, http.ServerResponse>} */
      const waiting = new Map();
      arrive = (name, response) => {
        if (waiting.set(name, response).size === size) resolve(() => waiting.forEach((each, who) => each.end(`Met ${who}.`)));
      };
    }),

    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
