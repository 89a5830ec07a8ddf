// What an extract and an extract_table read.
import { Refusal } from "../dom/bridge.js";
import { CONTROLS, isDisabled, isOperable, kindOf, valueOf } from "../dom/controls.js";
import { captionOf, nameOf } from "../dom/names.js";
import { recall, remember } from "../dom/refs.js";
import { holdsSecret } from "../dom/secrets.js";
import { ANY_TABLE, cellText, readTable, tableAround } from "../dom/tables.js";
import { childrenOf, climb, isShown, queryDeep, tidy } from "../dom/tree.js";
import { pagerTarget, targetOf } from "../locate/lasting.js";
import { matchesOf } from "../locate/locate.js";
import { paint } from "../observe/settle.js";

const LONGEST_CUE = 40;
const LONGEST_SCROLLING = 20000;

/** @param {Element} el */
function shownWords(el) {
  return tidy(["text", "select"].includes(kindOf(el)) ? valueOf(el) : (el instanceof HTMLElement && el.innerText) || el.textContent);
}

/** @param {string} wanted Finds the innermost elements that show a text. */
function showing(wanted) {
  const dense = wanted.replace(/\s/g, "");
  /** @type {Element[]} */
  const found = [];
  /** @param {Element} el @returns {string} */
  const visit = (el) => {
    if (el.matches("head, script, style, noscript, template") || holdsSecret(el)) return "";
    const before = found.length;
    const text = el.matches("input, textarea, select") ? valueOf(el).replace(/\s/g, "") :
      Array.from(childrenOf(el), (node) => (node instanceof Element ? visit(node) : node instanceof Text ? tidy(node.data).replaceAll(" ", "") : "")).join("");
    if (found.length === before && text.includes(dense) && isShown(el) && shownWords(el).includes(wanted)) found.push(el);
    return text;
  };
  if (document.documentElement) visit(document.documentElement);
  return found;
}

/** @param {string} whole @param {string} value Gives the words on each side of a value that stands alone in a text. Numbers there would change with it. */
function wordsAround(whole, value) {
  for (let at = whole.indexOf(value); at >= 0; at = whole.indexOf(value, at + 1)) {
    const [head, tail] = [whole.slice(0, at), whole.slice(at + value.length)];
    if (/[\p{L}\p{N}]$|\d[.,]$/u.test(head) && /^[\p{L}\p{N}]/u.test(value) && !/\p{Lo}$/u.test(head)) continue;
    if (/^([\p{L}\p{N}]|[.,]\d)/u.test(tail) && /[\p{L}\p{N}]$/u.test(value) && !/^\p{Lo}/u.test(tail)) continue;
    const after = head.match(/\D*$/)?.[0].slice(-LONGEST_CUE) ?? "";
    const before = tail.match(/^\D*/)?.[0].slice(0, LONGEST_CUE) ?? "";
    return { after: after.trim() || after, before: before.trim() || before };
  }
  return undefined;
}

/** @param {string} value Lists the elements that show a value, each with the words around it there. */
export function placesOf(value) {
  return showing(value).flatMap((el) => {
    const around = wordsAround(shownWords(el), value);
    return around ? [{ el, around }] : [];
  });
}

/** @param {Element} table Reads its rows. A grid that draws only those in view is scrolled through. */
async function allRows(table) {
  const { headers, rows } = readTable(table);
  /** @param {import("../dom/tables.js").TableRow} row A cell that spans columns counts in the first. */
  const texts = ({ cells }) => headers.map((_, i) => {
    const cell = cells[i];
    return cell && cell !== cells[i - 1] ? cellText(cell) : "";
  });
  const stated = Number(table.ariaRowCount ?? table.querySelector("[aria-rowcount]")?.ariaRowCount);
  const pane = rows[0]?.el.ariaRowIndex && (stated < 0 || stated > rows.length + 1) &&
    climb(rows[0].el, (each) => each.scrollHeight > each.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(each).overflowY));
  if (!pane) return { headers, rows: rows.map(texts), stated };
  /** @type {Map<number, string[]>} */
  const byIndex = new Map();
  const until = performance.now() + LONGEST_SCROLLING;
  for (let top = 0; top < pane.scrollHeight; top += Math.max(pane.clientHeight * 0.8, 10)) {
    if (performance.now() > until) throw new Refusal("too_large", `has too many rows to scroll through; ${byIndex.size} were seen`);
    pane.scrollTo({ top, behavior: "instant" });
    await paint(3);
    for (const row of readTable(table).rows) byIndex.set(Number(row.el.ariaRowIndex), texts(row));
  }
  return { headers, rows: [...byIndex].sort(([a], [b]) => a - b).map(([, cells]) => cells), stated };
}

/** @param {Element} el A pager's last page marks its Next in many ways. */
function turnsPage(el) {
  const off = (/** @type {Element | null} */ each) => /(^|[\s_-])(disabled|inactive)(\s|$)/i.test(each?.getAttribute("class") ?? "");
  return isOperable(el) && !isDisabled(el) && !off(el) && !off(el.parentElement) && getComputedStyle(el).pointerEvents !== "none";
}

/** @param {Element | undefined} el */
function pagerOf(el) {
  return el && { ref: remember(el), target: pagerTarget(el), caption: captionOf(el), tag: el.localName, usable: turnsPage(el) };
}

export const extractCalls = {
  /** @param {string} text Finds where the page shows a value, and how to find it again when it is another. */
  findValue(text) {
    const value = tidy(text);
    const places = placesOf(value);
    const best = places.find(({ el }) => shownWords(el) === value) ?? places[0];
    return best && { ref: remember(best.el), text: value, target: { ...targetOf(best.el, { value }), ...best.around } };
  },

  /** @param {{text: string, exact: boolean}} arg Counts the elements that show a text, or that it names or fills. */
  countWords({ text, exact }) {
    const wanted = tidy(text).toLowerCase();
    /** @param {string} words */
    const fits = (words) => (exact ? tidy(words) === tidy(text) : tidy(words).toLowerCase().includes(wanted));
    const named = queryDeep("input, textarea, [aria-label], [aria-labelledby], [title], [alt], [placeholder]")
      .filter((el) => fits(nameOf(el)) || (kindOf(el) === "text" && !holdsSecret(el) && fits(valueOf(el))));
    const found = [...matchesOf({ text, exact }), ...named];
    return { attached: found.length, visible: found.filter(isOperable).length };
  },

  /** @param {{ref: number}} arg */
  async tableAt({ ref }) {
    const table = tableAround(recall(ref, true));
    if (!table) throw new Refusal("target_not_found", "is no table, and is in none");
    if (!isShown(table)) throw new Refusal("target_blocked", "is not visible");
    const alike = tablesWith(readTable(table).headers);
    return { target: targetOf(table), place: Math.max(alike.indexOf(table), 0), ...(await allRows(table)) };
  },

  /** @param {{headers: string[], place: number}} arg Finds a table again on its next page. */
  async tableLike({ headers, place }) {
    const table = tablesWith(headers)[place];
    return table && allRows(table);
  },

  /** @param {{ref: number}} arg */
  pagerAt: ({ ref }) => pagerOf(recall(ref)),

  /** @param {import("../locate/locate.js").Locator} locator A table often has the same pager above and below it. */
  pagerBy(locator) {
    const found = matchesOf(locator);
    if (new Set(found.map(captionOf)).size > 1) throw new Refusal("target_ambiguous", `matches ${found.length} different elements`);
    return pagerOf(found.find(turnsPage) ?? found[0]);
  },

  /** @param {{caption: string, tag: string, ref: number, same: boolean}} arg Finds the control that turned the last page, or its like in a new document. */
  pagerLike({ caption, tag, ref, same }) {
    const alike = queryDeep(CSS.escape(tag)).filter((el) => captionOf(el) === caption && isOperable(el));
    const inner = alike.filter((el) => el.matches(CONTROLS) || !alike.some((other) => other !== el && el.contains(other)));
    return pagerOf((same && inner.find((el) => remember(el) === ref)) || inner[0]);
  },
};

/** @param {string[]} headers */
function tablesWith(headers) {
  const tables = new Set(queryDeep(ANY_TABLE).filter(isShown).map(tableAround));
  return [...tables].filter((table) => table !== undefined).filter((table) => readTable(table).headers.join("\0") === headers.join("\0"));
}
