// What a page says of a deal: its address, its heading and its amounts. A person's yes is bound to them.
import { timeless } from "../dom/refs.js";
import { isShown, tidy } from "../dom/tree.js";
import { isArmed } from "../observe/settle.js";

const CURRENCY = String.raw`\p{Sc}|\b(?:USD|EUR|GBP|CHF|BRL|CAD|AUD|NZD|JPY|CNY|INR|MXN|SEK|NOK|DKK|PLN|CZK|BTC|kr|euros?|dollars?)\b|zł|Kč|[元円]`;
const AMOUNT = new RegExp(String.raw`(?:${CURRENCY}) ?-?\d|\d ?(?:${CURRENCY})|\b(?:total|price|amount)\b\D{0,20}\d+[.,]\d\d\b`, "iu");
const MOST_AMOUNT_LINES = 2000;
const LONGEST_AMOUNT_LINE = 400;
const SUMMARY_DELAY = 50;

/** @type {MutationObserver | undefined} */
let summaryWatcher;

function pageSummary() {
  const lines = (document.body?.innerText ?? "").split("\n").map(tidy).filter(Boolean);
  const amounts = lines.flatMap((line, i) => {
    const at = line.search(AMOUNT);
    if (at < 0) return [];
    // A bare sum takes its meaning from the line above it.
    const bare = i > 0 && !/\p{L}{4}/u.test(line) && !AMOUNT.test(lines[i - 1]);
    const from = Math.max(0, at - LONGEST_AMOUNT_LINE / 2);
    return [timeless(bare ? `${lines[i - 1].slice(-LONGEST_AMOUNT_LINE / 4)} ${line}` : line.slice(from, from + LONGEST_AMOUNT_LINE))];
  });
  const heading = Array.from(document.querySelectorAll("h1")).find(isShown)?.innerText;
  return { url: location.href, heading: timeless(tidy(heading ?? "")), amounts: amounts.slice(0, MOST_AMOUNT_LINES) };
}

/** @param {number} action Gives the summary, and reports each change of it until another action begins. */
export function watchSummary(action) {
  const first = pageSummary();
  let reported = JSON.stringify(first);
  let due = false;
  summaryWatcher?.disconnect();
  summaryWatcher = new MutationObserver((_, watcher) => {
    if (!isArmed(action)) return watcher.disconnect();
    if (due) return;
    due = true;
    setTimeout(() => {
      due = false;
      const now = JSON.stringify(pageSummary());
      if (now !== reported) ramtrailSummary((reported = now));
    }, SUMMARY_DELAY);
  });
  summaryWatcher.observe(document, { subtree: true, childList: true, characterData: true });
  return first;
}
