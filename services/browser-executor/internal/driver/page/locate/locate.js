// The four forms of locator, narrowed by a row and checked by a caption. All of them see through shadow roots.
import { Refusal, takeNodes } from "../dom/bridge.js";
import { isOperable } from "../dom/controls.js";
import { captionOf, FIELDS, labelOf, nameBeforeCount, nameOf, roleOf, roleSelector } from "../dom/names.js";
import { childrenOf, encloses, queryDeep, tidy } from "../dom/tree.js";
import { cardAround, cardSays, columnOf, isCardRow, LIST_ITEMS, piecesOf, tableRows } from "./rows.js";
import { signInPart } from "./signin.js";

/**
 * @typedef {object} Locator
 * @property {string} [selector]
 * @property {string} [role]
 * @property {string} [name]
 * @property {string} [label]
 * @property {string} [text]
 * @property {boolean} [exact]
 * @property {import("./rows.js").Row} [row]
 * @property {string} [column]
 * @property {string} [caption]
 * @property {Locator[]} [or]
 * @property {boolean} [handed] Playwright has resolved the selector and left the elements for us
 */

/** @param {string} wanted @param {boolean} [exact] @returns {(text: string) => boolean} */
function matcher(wanted, exact) {
  const clean = tidy(wanted).normalize();
  const lower = clean.toLowerCase();
  return exact ? (text) => tidy(text).normalize() === clean : (text) => tidy(text).normalize().toLowerCase().includes(lower);
}

/** @param {string} selector Takes CSS, with " >> " between scopes and :has-text("…") at the end of each. @param {Element} [scope] */
function bySelector(selector, scope) {
  if (selector.startsWith("sign-in=")) return signInPart(selector.slice("sign-in=".length));
  /** @type {(Document | Element)[]} */
  let found = [scope ?? document];
  for (const step of selector.split(" >> ")) {
    const [, css = step, words] = step.match(/^(.+):has-text\(("(?:[^"\\]|\\.)*")\)$/) ?? [];
    try {
      const holds = matcher(words ? JSON.parse(words) : "");
      found = step === "nth=0" ? found.slice(0, 1) :
        [...new Set(found.flatMap((each) => queryDeep(css, each)))].filter((el) => !words || holds(el.textContent ?? ""));
    } catch {
      throw new Refusal("foreign_selector", "is not CSS");
    }
  }
  return /** @type {Element[]} */ (found);
}

/** @param {(text: string) => boolean} matches Finds the innermost elements whose text matches. @param {Element} [scope] */
function byText(matches, scope = document.documentElement) {
  /** @type {Element[]} */
  const found = [];
  /** @param {Element} el @returns {string} */
  const read = (el) => {
    if (el.matches("head, script, style, noscript, template")) return "";
    const before = found.length;
    let text = el.matches("input[type=submit], input[type=button]") ? /** @type {HTMLInputElement} */ (el).value : "";
    for (const node of childrenOf(el)) text += node instanceof Element ? read(node) : node instanceof Text ? node.data : "";
    if (found.length === before && matches(text)) found.push(el);
    return text;
  };
  if (scope) read(scope);
  return found;
}

/** @param {(text: string) => boolean} matches @param {Element} [scope] */
function byLabel(matches, scope) {
  const labelled = queryDeep(`${FIELDS}, button, output, [aria-label], [aria-labelledby]`, scope).filter((el) => matches(labelOf(el)));
  return labelled.length ? labelled : queryDeep(`${FIELDS}, [contenteditable]`, scope).filter((el) => matches(captionOf(el)));
}

/** @param {Locator} way @param {Element} [scope] */
function byForm({ selector, role, name, label, text, exact, handed }, scope) {
  if (handed) return takeNodes("found").filter((node) => node instanceof Element).filter((el) => !scope || encloses(scope, el));
  if (selector) return bySelector(selector, scope);
  if (label) return byLabel(matcher(label, exact), scope);
  if (!role) return byText(matcher(text ?? "", exact), scope);
  const [wanted, named] = [role.trim().toLowerCase(), matcher(name ?? "", exact)];
  const ofRole = queryDeep(roleSelector(wanted), scope).filter((el) => roleOf(el).toLowerCase() === wanted);
  const found = name ? ofRole.filter((el) => named(nameOf(el))) : ofRole;
  return found.length ? found : ofRole.filter((el) => named(nameBeforeCount(el)));
}

/** @param {Element[]} found Keeps those that show, if any do. */
function preferShown(found) {
  const shown = found.length > 1 ? found.filter(isOperable) : found;
  return shown.length ? shown : found;
}

/** @param {Locator} locator @param {Element} [scope] @param {(el: Element) => boolean} [fits] Gives the matches of the first way that has any. */
export function byWays(locator, scope, fits = () => true) {
  // A selector says nothing of what it finds, so one that stands in for a name must find that name.
  const named = locator.exact ? locator.name || locator.label || locator.text : "";
  for (const way of [locator, ...(locator.or ?? [])]) {
    const caption = locator.caption || (way !== locator && way.selector && named);
    const reads = matcher(caption || "", true);
    let found;
    try {
      found = byForm(way, scope);
    } catch (error) {
      if (way === locator || !(error instanceof Refusal)) throw error;
      continue;
    }
    found = found.filter((el) => (!caption || reads(captionOf(el))) && fits(el));
    if (found.length) return preferShown(found);
  }
  return [];
}

/** @param {Locator} locator */
function hasForm({ selector, role, label, text, handed }) {
  return Boolean(selector || role || label || text || handed);
}

/** @param {Locator} locator @param {import("./rows.js").Row} row @returns {{records: number, found: Element[]}} */
function inRow(locator, row) {
  const rows = tableRows(row);
  if (rows.length || !isCardRow(row)) {
    const found = rows.flatMap(({ el, cells, headers }) => {
      const scopes = locator.column ? [cells[columnOf(headers, locator.column)]] : [el, ...new Set(cells.filter((cell) => cell && !encloses(el, cell)))];
      const present = scopes.filter((scope) => scope !== undefined);
      return hasForm(locator) ? present.flatMap((scope) => byWays(locator, scope)) : present.slice(0, 1);
    });
    return { records: rows.length, found };
  }
  const [first] = Object.values(row);
  const found = hasForm(locator) ? byWays(locator, undefined, (el) => cardSays(cardAround(el), row)) :
    queryDeep(LIST_ITEMS).filter((el) => isOperable(el) && cardSays(el, row));
  const present = found.length > 0 || byText(matcher(first)).some((el) => isOperable(el) && piecesOf(el).includes(tidy(first).normalize()));
  return { records: Number(present), found };
}

/** @param {Locator} locator Lists the matches: those that show, if any do. */
export function matchesOf(locator) {
  return locator.row ? inRow(locator, locator.row).found : byWays(locator);
}

/** @param {Locator} locator */
export function locate(locator) {
  const { records, found } = locator.row ? inRow(locator, locator.row) : { records: 1, found: byWays(locator) };
  if (records === 0) throw new Refusal("row_not_found", "matches nothing: the page has no such row");
  if (records > 1) throw new Refusal("target_ambiguous", `matches ${records} rows`);
  if (found.length === 0) throw new Refusal("target_not_found", "matches nothing on the page");
  if (found.length > 1) {
    const some = found.slice(0, 3).map((el) => `<${el.localName}> "${captionOf(el)}"`).join(", ");
    throw new Refusal("target_ambiguous", `matches ${found.length} elements, such as ${some}`);
  }
  return found[0];
}
