// Keeps a page current. An element with data-next names the address of the page's next version, which the server may
// hold back until there is news. From that version, data-live elements replace their namesakes and data-append
// elements add their children. Every page works without this script; it just stands still.

const shortestPause = 150;
const pauseAfterFailure = 3000;
const day = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });

/** Puts a page's times into the reader's zone. @param {Document} page */
function localise(page) {
  for (const time of page.querySelectorAll("time")) {
    time.textContent = (time.hasAttribute("data-clock") ? clock : day).format(new Date(time.dateTime));
    time.title = time.dateTime;
  }
}

/** Replaces what a region shows, but keeps what the person has typed and where they are. @param {Element} region @param {Element} fresh */
function renew(region, fresh) {
  for (const name of ["data-next", "data-pause"]) {
    const value = fresh.getAttribute(name);
    if (value === null) region.removeAttribute(name);
    else region.setAttribute(name, value);
  }
  if (region.innerHTML === fresh.innerHTML) return;
  /** @returns {NodeListOf<HTMLInputElement>} */
  const fields = () => region.querySelectorAll("textarea, input:not([type=hidden])");
  /** @returns {HTMLElement[]} */
  const stops = () => Array.from(region.querySelectorAll("a, button, textarea, input"));
  /** @param {Element | null} stop */
  const nameOf = (stop) => stop?.getAttribute("href") ?? stop?.getAttribute("name") ?? stop?.textContent;
  const typed = new Map(Array.from(fields(), (field) => [field.name, field.value]));
  const focused = region.contains(document.activeElement) ? nameOf(document.activeElement) : undefined;
  region.replaceChildren(...fresh.childNodes);
  for (const field of fields()) field.value = typed.get(field.name) ?? field.value;
  if (focused) stops().find((stop) => nameOf(stop) === focused)?.focus({ preventScroll: true });
}

/** @param {string} address @returns {Promise<boolean>} whether there is any point in asking again */
async function update(address) {
  const answer = await fetch(address);
  if (answer.redirected || (answer.status >= 400 && answer.status < 500)) {
    // The person is signed out, or the thing is gone. The page itself says which.
    location.replace(new URL(address, location.href).pathname);
    return false;
  }
  if (!answer.ok) throw new Error(answer.statusText);
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  localise(page);
  document.title = page.title;
  for (const fresh of page.querySelectorAll("[data-live], [data-append]")) {
    const region = document.getElementById(fresh.id);
    if (region && fresh.hasAttribute("data-append")) region.append(...fresh.children);
    else if (region) renew(region, fresh);
  }
  return true;
}

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

async function follow() {
  for (let lead; (lead = document.querySelector("[data-next]")); ) {
    await pause(Number(lead.getAttribute("data-pause") ?? shortestPause));
    // A browser has only six connections to a host, so a tab in the background holds none.
    if (document.hidden) await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
    try {
      if (!(await update(lead.getAttribute("data-next") ?? ""))) return;
    } catch {
      await pause(pauseAfterFailure);
    }
  }
}

document.addEventListener("submit", (event) => {
  const question = /** @type {HTMLFormElement} */ (event.target).dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
localise(document);
follow();
