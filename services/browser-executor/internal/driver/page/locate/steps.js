// The calls behind a script's expect, its lists, and the row that a repair is kept to.
import { Refusal } from "../dom/bridge.js";
import { isChecked, isDisabled, isOperable, kindOf, valueOf } from "../dom/controls.js";
import { recall } from "../dom/refs.js";
import { holdsSecret } from "../dom/secrets.js";
import { cellText } from "../dom/tables.js";
import { isShown, queryDeep, tidy } from "../dom/tree.js";
import { matchesOf } from "./locate.js";
import { denseText, isInRow } from "./rows.js";
import { entriesOf, partText, traceData } from "./trace.js";

/** @typedef {import("./locate.js").Locator} Locator */

const COMPLAINTS = "[role=alert], [class*=error i], [id*=error i], [class*=danger i], [class*=invalid-feedback i]";
const STATUS_LINES = "[role=status], [class*=alert i], [class*=warning i], [class*=notice i], [class*=message i], [class*=toast i], [id*=message i]";
const LONGEST_SITE_MESSAGE = 300;
const DONE_WORD = /\b(\p{L}{3,}ed|sent|paid|done|complete|success\p{L}*)\b/iu;
const DENIAL = /(\b(not|never|cannot|nothing|unable|failed)|n['’]t|^\W*no|(^|\s)0)\s[^.!]*$/i;

/** @param {string} text Says whether the page has words of success only in sentences that deny them, such as "could not be saved" or "0 rows updated". */
function isOnlyDenied(text) {
  const wanted = tidy(text).toLowerCase();
  const lines = DONE_WORD.test(wanted) ? (document.body?.innerText ?? "").split(/[\n\t]/).map((line) => tidy(line).toLowerCase()).filter((line) => line.includes(wanted)) : [];
  return lines.length > 0 && lines.every((line) => DENIAL.test(line.slice(0, line.indexOf(wanted))));
}

/** @param {string} text @param {boolean} [exact] Looks for words across elements. Exact ones are a whole line, or a sentence that begins one. */
function pageSays(text, exact) {
  const wanted = denseText(text).toLowerCase();
  const lines = (document.body?.innerText ?? "").split(/[\n\t]/).map((line) => denseText(line).toLowerCase());
  const sentence = /[.!。]$/.test(wanted);
  return lines.some((line) => (exact ? line === wanted || (sentence && line.startsWith(wanted) && !/^\d/.test(line.slice(wanted.length))) : line.includes(wanted)));
}

/** @param {Element} el */
function shownValue(el) {
  const kind = kindOf(el);
  return kind === "check" ? String(isChecked(el)) : tidy(["text", "select", "file"].includes(kind) ? valueOf(el) : cellText(el));
}

export const stepCalls = {
  traceData,

  /** @param {Locator & {state: string, value?: string}} expected Says how the page differs from it, or gives "". */
  differs(expected) {
    const { state, value } = expected;
    const found = matchesOf(expected);
    const plain = expected.text && !expected.row && !expected.caption;
    const visible = found.some(isOperable) || Boolean(plain && pageSays(expected.text ?? "", expected.exact));
    if (state === "hidden" || state === "detached") return (state === "hidden" ? visible : found.length > 0) ? "is still there" : "";
    if (state === "attached" ? found.length === 0 : !visible) return "is not on the page";
    if (plain && state === "visible" && isOnlyDenied(expected.text ?? "")) return "is there only in a sentence that denies it";
    if (value === undefined && (state === "visible" || state === "attached")) return "";
    const el = found.length === 1 ? found[0] : undefined;
    if (!el) return `matches ${found.length} elements`;
    const is = { enabled: !isDisabled(el), disabled: isDisabled(el), checked: isChecked(el), unchecked: !isChecked(el) }[state] ?? true;
    if (!is) return `is not ${state}`;
    if (value === undefined || shownValue(el).normalize() === tidy(value).normalize()) return "";
    return holdsSecret(el) ? "holds another value" : `reads "${shownValue(el).slice(0, LONGEST_SITE_MESSAGE)}"`;
  },

  /** Gives what the page most likely says of something that went wrong. */
  siteMessage() {
    const said = [COMPLAINTS, STATUS_LINES].map((selector) => queryDeep(selector).filter((el) => !el.matches("html, body, input") && isShown(el))
      .map((el) => cellText(el, false)).filter((text) => text && text.length <= LONGEST_SITE_MESSAGE)).find((texts) => texts.length);
    const main = document.querySelector("main, [role=main]") ?? document.body;
    return tidy(said ? said.filter((text, i) => !said.slice(0, i).some((outer) => outer.includes(text))).join(" ") : main instanceof HTMLElement ? main.innerText : "")
      .slice(0, 2 * LONGEST_SITE_MESSAGE);
  },

  /** @param {{ref: number, each: string, columns?: Record<string, string>}} arg */
  readEach({ ref, each, columns }) {
    let entries;
    try {
      entries = entriesOf(recall(ref), each);
      for (const selector of Object.values(columns ?? {})) document.querySelector(selector);
    } catch (error) {
      throw error instanceof Refusal ? error : new Refusal("invalid_request", "has an each or a column that is not CSS");
    }
    if (!columns) return entries.map((entry) => cellText(entry));
    const lost = entries.length > 0 && Object.keys(columns).find((name) => entries.every((entry) => partText(entry, columns[name]) === undefined));
    if (lost) throw new Refusal("target_not_found", `has no entry with the column "${lost}"`);
    return entries.map((entry) => Object.fromEntries(Object.entries(columns).map(([name, selector]) => [name, partText(entry, selector) ?? ""])));
  },

  /** @param {{ref: number, row: import("./rows.js").Row}} arg */
  checkRow({ ref, row }) {
    if (!isInRow(recall(ref), row)) throw new Refusal("row_not_found", `is not in the row ${JSON.stringify(row)}`);
  },
};
