// Keeps a page current. An element with data-next names the address of the page's next version, which the server may
// hold back until there is news. From that version, data-live elements bring their namesakes up to date, and
// data-append elements add their children. Every page works without this script; it just stands still.

import { morph } from "./morph.js";

const shortestPause = 150;
const pauseAfterFailure = 2000;
/** The server holds an answer back for less than this. */
const longestSilence = 40_000;
const day = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });

/** Puts a page's times into the reader's zone. @param {Document} page */
function localise(page) {
  for (const time of page.querySelectorAll("time")) {
    time.textContent = (time.hasAttribute("data-clock") ? clock : day).format(new Date(time.dateTime));
    time.title = time.dateTime;
  }
}

/** Says why the page may be out of date, or with no words that it is current. @param {string} words */
function warn(words) {
  const place = document.getElementById("connection");
  if (!place || place.textContent === words) return;
  document.body.classList.toggle("stale", words !== "");
  place.replaceChildren(...(words ? [Object.assign(document.createElement("p"), { className: "note bad", textContent: words })] : []));
}

/** @param {string} address @returns {Promise<boolean>} whether there is any point in asking again */
async function update(address) {
  const headers = document.body.classList.contains("stale") ? { Prefer: "wait=0" } : undefined;
  const answer = await fetch(address, { headers, signal: AbortSignal.timeout(longestSilence) });
  if (answer.status >= 500) throw new Error(answer.statusText);
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  if (page.body.dataset.person !== document.body.dataset.person) {
    warn(page.body.dataset.person ? "This browser has been signed in as someone else. Reload the page." : "You have been signed out. Reload the page to sign in again.");
    return false;
  }
  if (answer.redirected || !answer.ok) {
    // The thing has moved on, or is gone. The page itself says which.
    location.replace(answer.redirected ? answer.url : new URL(address, location.href).pathname);
    return false;
  }
  warn("");
  localise(page);
  document.title = page.title;
  for (const fresh of page.querySelectorAll("[data-live], [data-append]")) {
    const region = document.getElementById(fresh.id);
    if (region && fresh.hasAttribute("data-append")) region.append(...fresh.children);
    else if (region) morph(region, fresh);
  }
  return true;
}

/** Waits this long, or until the person comes back to the page. @param {number} milliseconds */
function pause(milliseconds) {
  const over = new AbortController();
  return new Promise((resolve) => {
    setTimeout(resolve, milliseconds);
    for (const event of ["focus", "pageshow"]) addEventListener(event, resolve, { signal: over.signal });
  }).finally(() => over.abort());
}

async function follow() {
  for (let lead; (lead = document.querySelector("[data-next]")); ) {
    await pause(Number(lead.getAttribute("data-pause") ?? shortestPause));
    // A browser has only six connections to a host, so a tab in the background holds none.
    if (document.hidden) await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
    try {
      if (!(await update(lead.getAttribute("data-next") ?? ""))) return;
    } catch {
      // Leaving the page breaks its request too.
      await pause(shortestPause);
      if (!leaving) warn("The connection to the server is lost, so this page may be out of date. Trying again…");
      await pause(pauseAfterFailure);
    }
  }
}

let leaving = false;
addEventListener("pagehide", () => (leaving = true));
addEventListener("pageshow", () => (leaving = false));
const menu = document.getElementById("menu");
menu?.scrollTo({ left: (menu.querySelector("a[aria-current]")?.getBoundingClientRect().left ?? 0) - innerWidth / 3 });
localise(document);
follow();
